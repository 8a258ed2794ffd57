//! Regenerating the last answer, and forking the session.

use std::rc::Rc;

use leptos::prelude::*;

use super::Session;
use super::send::explain;
use crate::agno::routes::SessionRef;
use crate::agno::session::SessionReply;
use crate::json::parse_as;
use crate::model::TurnId;
use crate::runner::NotRegenerated;
use crate::words::t;

impl Session {
    pub async fn regenerate(self: &Rc<Self>, old: TurnId) {
        let outcome = self.try_to_regenerate(old).await;
        self.problem.set(outcome.err());
    }

    async fn try_to_regenerate(self: &Rc<Self>, old: TurnId) -> Result<(), String> {
        let options = self.options_for(&self.live.peek()[old].needs)?;
        let Err(why) = self.runner().regenerate(old, &options).await else { return Ok(()) };
        Err(match why {
            NotRegenerated::MovedOn => {
                self.reload();
                t!(sending.not_regenerated_moved_on).into()
            }
            NotRegenerated::EntityChanged => t!(sending.entity_changed, kind = self.entity().kind.word()),
            NotRegenerated::Busy => t!(sending.not_regenerated_busy).into(),
            NotRegenerated::Undelivered(delivery) => {
                explain(&delivery, t!(sending.not_regenerated), t!(sending.regeneration_in_doubt)).unwrap_or_default()
            }
        })
    }

    /// Copies the session on the server, and opens the copy.
    pub async fn fork(&self) {
        let target = self.target();
        let name = self.describe().await.map(|entry| t!(sending.name_of_fork, name = entry.name));
        match self
            .client
            .read(&target.fork(self.owner().as_deref()), |body| parse_as::<SessionReply>(body)?.into_id())
            .await
        {
            Ok(id) => {
                if let Some(name) = name {
                    let _ = self.client.perform(&SessionRef { id: id.clone(), ..target.clone() }.rename(&name)).await;
                }
                if self.is_current() {
                    self.app.go(untrack(|| self.app.route_to(Some(target.entity), Some(id))));
                }
            }
            Err(error) => self.problem.set(Some(error.explain(t!(sending.not_forked), t!(sending.maybe_not_forked)))),
        }
        self.app.list.refresh();
        self.tell_other_tabs();
    }
}
