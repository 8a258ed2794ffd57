//! Regenerating the last answer, and forking the session.

use std::rc::Rc;

use leptos::prelude::*;

use super::Session;
use super::follow::{Delivery, Opening, Purpose};
use crate::agno::component::Detail;
use crate::agno::entity::Entity;
use crate::agno::error::ApiError;
use crate::agno::routes::{self, SessionRef};
use crate::agno::session::parse_session_id;
use crate::agno::stored::{StoredRun, SystemPrompt};
use crate::browser::ids::uuid;
use crate::model::TurnId;

impl Session {
    pub async fn regenerate(self: &Rc<Self>, old: TurnId) {
        let outcome = self.try_to_regenerate(old).await;
        self.problem.set(outcome.err());
    }

    async fn try_to_regenerate(self: &Rc<Self>, old: TurnId) -> Result<(), String> {
        let not_done = |error: ApiError| format!("Not regenerated. {error}");
        let options = self.options_for(&self.live.peek()[old].needs)?;
        let run_id = self.live.peek().root(old).wire_id.clone();
        let read = |body: &str| Some((StoredRun::parse(body)?, SystemPrompt::parse(body)));
        let (source, system_prompt) = self.client.read(&self.target().run(&run_id), read).await.map_err(not_done)?;
        if source.is_forgotten != self.live.peek()[old].is_forgotten || self.is_busy() {
            self.reload();
            return Err("Not regenerated: this session has moved on meanwhile.".into());
        }
        if self.has_changed_since(system_prompt, &source).await.map_err(not_done)? {
            return Err(format!(
                "The {} has changed since this answer, and AgentOS regenerates with the old instructions. Use Rerun with tools.",
                self.entity().kind.name()
            ));
        }
        if self.is_busy() {
            return Err("Not regenerated: a run is going on in this session.".into());
        }
        let turn =
            self.live.update(|conversation| conversation.begin_regeneration(old, source, self.client.clock.now()));
        let call = self.target().regenerate(&run_id, &options);
        let delivery =
            self.launch(turn, Some(old), Opening { call, key: uuid(), purpose: Purpose::Regeneration }).await;
        if delivery != Delivery::Accepted {
            self.live.update(|conversation| conversation.remove_turn(turn));
        }
        match delivery {
            Delivery::Refused(why) => Err(format!("Not regenerated. {why}")),
            Delivery::Unknown(why) => Err(format!("It is not known whether the regeneration began. {why}")),
            Delivery::Accepted | Delivery::Overtaken | Delivery::Withdrawn => Ok(()),
        }
    }

    /// Whether the entity would now be told something else than it was for `run`.
    async fn has_changed_since(&self, told: Option<SystemPrompt>, run: &StoredRun) -> Result<bool, ApiError> {
        let key = self.entity();
        let entity = self.client.read(&routes::entity(&key), |body| Entity::parse(key.kind, body)).await?;
        if !entity.could_have_written(told.as_ref().map_or("", |told| &told.text)) {
            return Ok(true);
        }
        if !entity.is_stored {
            return Ok(false);
        }
        // Instructions that were only shortened are all still in the old prompt.
        let told_at = told.and_then(|told| told.written_at).or(run.started_at);
        match self.client.read(&Detail::call(&key.id), |body| Detail::parse(body)?.changed_at).await {
            Ok(changed_at) => Ok(told_at.is_some_and(|told_at| changed_at > told_at)),
            Err(error) if error.is_refusal() => Ok(false),
            Err(error) => Err(error),
        }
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
