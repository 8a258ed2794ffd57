//! A remote A2A agent, as the management API has it.

use super::{FormField, ManagedState};
use crate::agno::routes::{Call, Method, call, get, json};
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, Default, PartialEq)]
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
        let fields = Fields::parse(body)?;
        let agents = fields.get("agents").present()?.items().into_iter().map(Remote::read).collect();
        Some(Self { agents, auth_env: fields.get("auth_env").texts() })
    }
}

impl Remote {
    /// From the reply to `card`.
    pub fn parse(body: &str) -> Option<Self> {
        Json::parse(body).map(Self::read)
    }

    fn read(agent: Json) -> Self {
        let fields = agent.fields();
        Self {
            id: fields.text("id"),
            name: fields.text("name"),
            description: fields.text("description"),
            base_url: fields.text("base_url"),
            endpoint: fields.text("endpoint"),
            card_url: fields.text("card_url"),
            auth_env: fields.text("auth_env"),
            tags: fields.get("tags").texts(),
            aliases: fields.get("aliases").texts(),
            streams: fields.get("streams").is_true(),
            protocol_version: fields.text("protocol_version"),
            state: ManagedState::read("agents", fields.text("id"), &fields),
        }
    }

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
