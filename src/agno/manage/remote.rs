//! A remote A2A agent, as the management API has it.

use serde::Deserialize;

use super::{FormField, ManagedState};
use crate::agno::routes::{Call, Method, call, get, json};
use crate::json::{JsonBuf, parse_as};

/// The reply to `card` is one too.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Remote {
    pub id: String,
    pub name: String,
    pub description: String,
    pub base_url: String,
    pub endpoint: String,
    pub card_url: String,
    pub auth_env: String,
    pub tags: Vec<String>,
    pub aliases: Vec<String>,
    pub streams: bool,
    pub protocol_version: String,
    #[serde(skip)]
    pub state: ManagedState,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remotes {
    pub agents: Vec<Remote>,
    /// The variables that the operator allows as a remote agent's token.
    pub auth_env: Vec<String>,
}

impl Remotes {
    pub fn list() -> Call {
        get(&["runlane", "agents"], &[])
    }

    pub fn parse(body: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Listed {
            agents: Vec<JsonBuf>,
            #[serde(default)]
            auth_env: Vec<String>,
        }
        let Listed { agents, auth_env } = parse_as(body)?;
        let read =
            |one: &JsonBuf| Some(Remote { state: ManagedState::read("agents", one.json()), ..one.json().read()? });
        Some(Self { agents: agents.iter().filter_map(read).collect(), auth_env })
    }
}

impl Remote {
    fn whereabouts(&self) -> Vec<FormField> {
        let texts = [("base_url", &self.base_url), ("card_url", &self.card_url), ("auth_env", &self.auth_env)];
        texts.map(|(key, text)| (key, JsonBuf::of(text))).into()
    }

    /// Has the server read the agent's card.
    pub fn card(&self) -> Call {
        call(Method::Post, &["runlane", "card"], json(&self.whereabouts()))
    }

    fn form(&self) -> Vec<FormField> {
        let mut fields = self.whereabouts();
        fields.extend([
            ("id", JsonBuf::of(self.id.trim())),
            ("name", JsonBuf::of(&self.name)),
            ("description", JsonBuf::of(&self.description)),
            ("endpoint", JsonBuf::of(&self.endpoint)),
            ("tags", JsonBuf::of(&self.tags)),
            ("aliases", JsonBuf::of(&self.aliases)),
            ("enabled", JsonBuf::of(&self.state.is_enabled)),
        ]);
        fields
    }

    pub fn add(&self) -> Call {
        call(Method::Post, &["runlane", "agents"], json(&self.form()))
    }

    pub fn save(&self, before: &Self) -> Call {
        self.state.patch(&self.state.changes(before.form(), self.form()))
    }
}
