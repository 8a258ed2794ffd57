//! Entries of the session list.

use serde::{Deserialize, Serialize};

use super::entity::{EntityRef, Kind};
use super::reply::filled;
use crate::json::{Fields, Json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionEntry {
    pub id: String,
    pub name: String,
    pub entity: EntityRef,
    /// The kind that it is stored under. A workflow's session can be filed as an agent's.
    pub filed_as: Kind,
    pub db_id: Option<String>,
    /// ISO 8601.
    pub updated_at: String,
    /// The server takes runs in the session only under this id.
    #[serde(default)]
    pub user_id: Option<String>,
}

/// One list on the server. Each database has its own, and on Agno 2 so has each kind.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionQuery {
    pub kind: Option<Kind>,
    pub entity_id: Option<String>,
    pub db_id: Option<String>,
    pub name: Option<String>,
}

/// A session as the list, its detail and the reply to a fork have it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SessionReply {
    session_id: String,
    session_name: String,
    session_type: String,
    agent_id: String,
    team_id: String,
    workflow_id: String,
    user_id: String,
    created_at: String,
    updated_at: String,
}

impl SessionQuery {
    pub fn entry(&self, reply: SessionReply) -> Option<SessionEntry> {
        let asked_for =
            EntityRef { kind: self.kind.unwrap_or_default(), id: self.entity_id.clone().unwrap_or_default() };
        reply.into_entry(asked_for, self.db_id.clone())
    }
}

impl SessionReply {
    pub fn into_id(self) -> Option<String> {
        filled([self.session_id])
    }

    pub fn into_entry(self, asked_for: EntityRef, db_id: Option<String>) -> Option<SessionEntry> {
        // A session whose first run has not ended is named after that run's whole input.
        let input = Fields::parse(&self.session_name).and_then(|input| input.get("input_content").present());
        let owners = [(Kind::Workflow, self.workflow_id), (Kind::Team, self.team_id), (Kind::Agent, self.agent_id)];
        let owner = owners.into_iter().find(|(_, id)| !id.is_empty());
        Some(SessionEntry {
            id: filled([self.session_id])?,
            name: input.map(Json::display).unwrap_or(self.session_name),
            filed_as: Kind::named(&self.session_type).unwrap_or(asked_for.kind),
            entity: owner.map_or(asked_for, |(kind, id)| EntityRef { kind, id }),
            db_id,
            updated_at: filled([self.updated_at, self.created_at]).unwrap_or_default(),
            user_id: filled([self.user_id]),
        })
    }
}
