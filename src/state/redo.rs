//! Regenerating the last answer, and forking the session.

use std::rc::Rc;

use leptos::prelude::*;

use super::Session;
use super::send::explain;
use crate::agno::routes::SessionRef;
use crate::agno::session::parse_session_id;
use crate::model::TurnId;
use crate::runner::NotRegenerated;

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
                "Not regenerated: this session has moved on meanwhile.".into()
            }
            NotRegenerated::EntityChanged => format!(
                "The {} has changed since this answer, and AgentOS regenerates with the old instructions. Use Rerun with tools.",
                self.entity().kind.name()
            ),
            NotRegenerated::Busy => "Not regenerated: a run is going on in this session.".into(),
            NotRegenerated::Undelivered(delivery) => {
                explain(&delivery, "Not regenerated", "the regeneration began").unwrap_or_default()
            }
        })
    }

    /// Copies the session on the server, and opens the copy.
    pub async fn fork(&self) {
        let target = self.target();
        let name = self.describe().await.map(|entry| format!("{} (fork)", entry.name));
        match self.client.read(&target.fork(self.owner().as_deref()), parse_session_id).await {
            Ok(id) => {
                if let Some(name) = name {
                    let _ = self.client.perform(&SessionRef { id: id.clone(), ..target.clone() }.rename(&name)).await;
                }
                if self.is_current() {
                    self.app.go(untrack(|| self.app.route_to(Some(target.entity), Some(id))));
                }
            }
            Err(error) => self.problem.set(Some(error.explain("forked"))),
        }
        self.app.list.refresh();
        self.tell_other_tabs();
    }
}
