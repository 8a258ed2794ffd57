//! Having the last answer written again, from the same tool results.

use super::follow::{Opening, Purpose};
use super::{Clock, Delivery, Host, Network, Runner};
use crate::agno::component::Detail;
use crate::agno::entity::Entity;
use crate::agno::error::ApiError;
use crate::agno::options::RunOptions;
use crate::agno::routes;
use crate::agno::stored::{StoredRun, SystemPrompt};
use crate::json::parse_as;
use crate::model::TurnId;

#[derive(Clone, Debug, PartialEq)]
pub enum NotRegenerated {
    /// The session has gone on elsewhere.
    MovedOn,
    /// AgentOS would use the instructions that the entity had then.
    EntityChanged,
    Busy,
    Undelivered(Delivery),
}

impl<H: Host> Runner<H> {
    pub async fn regenerate(&self, old: TurnId, options: &RunOptions) -> Result<(), NotRegenerated> {
        let host = &self.0;
        let refused = |error| NotRegenerated::Undelivered(Delivery::Refused(error));
        let run_id = host.conversation().root(old).wire_id.clone();
        let read = |body: &str| Some((StoredRun::parse(body)?, SystemPrompt::parse(body)));
        let (source, system_prompt) = host.io().read(&host.target().run(&run_id), read).await.map_err(refused)?;
        if source.is_forgotten != host.conversation()[old].is_forgotten || self.is_busy() {
            return Err(NotRegenerated::MovedOn);
        }
        if self.has_changed_since(system_prompt, &source).await.map_err(refused)? {
            return Err(NotRegenerated::EntityChanged);
        }
        if self.is_busy() {
            return Err(NotRegenerated::Busy);
        }
        let turn = host.change(|conversation| conversation.begin_regeneration(old, source, host.io().now()));
        let call = host.target().regenerate(&run_id, options);
        let opening = Opening { call, key: host.io().new_id(), purpose: Purpose::Regeneration };
        let delivery = self.launch(turn, Some(old), opening).await;
        if delivery != Delivery::Accepted {
            host.change(|conversation| conversation.remove_turn(turn));
        }
        match delivery {
            Delivery::Accepted | Delivery::Overtaken | Delivery::Withdrawn => Ok(()),
            other => Err(NotRegenerated::Undelivered(other)),
        }
    }

    /// Whether the entity would now be told something else than it was for `run`.
    async fn has_changed_since(&self, told: Option<SystemPrompt>, run: &StoredRun) -> Result<bool, ApiError> {
        let key = self.0.target().entity;
        let entity = self.0.io().read(&routes::entity(&key), |body| Entity::parse(key.kind, body)).await?;
        if !entity.could_have_written(told.as_ref().map_or("", |told| &told.text)) {
            return Ok(true);
        }
        if !entity.is_stored {
            return Ok(false);
        }
        // Instructions that were only shortened are all still in the old prompt.
        let told_at = told.and_then(|told| told.written_at).or(run.started_at);
        match self.0.io().read(&Detail::call(&key.id), |body| parse_as::<Detail>(body)?.changed_at()).await {
            Ok(changed_at) => Ok(told_at.is_some_and(|told_at| changed_at > told_at)),
            Err(error) if error.is_refusal() => Ok(false),
            Err(error) => Err(error),
        }
    }
}
