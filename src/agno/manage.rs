//! The management API that `runlane.mount(agent_os, manage=True)` adds: MCP servers and remote agents.

use super::registry::ToolSpec;
use super::routes::{Body, Call, Method, call, get, json};
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Health {
    Connected,
    #[default]
    Disconnected,
    Failed(String),
}

/// What servers and remote agents have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    collection: &'static str,
    key: String,
    pub is_enabled: bool,
    pub health: Health,
    pub used_by: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Server {
    pub name: String,
    /// Declared in the operator's Python, so not to be edited here.
    pub is_in_code: bool,
    pub transport: String,
    /// A URL, or a command.
    pub address: String,
    pub timeout_seconds: String,
    /// The values are never sent back, so here each is empty, which means unchanged.
    pub headers: Vec<(String, String)>,
    pub tools: Vec<ToolSpec>,
    pub standing: Standing,
}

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
    pub standing: Standing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remotes {
    pub agents: Vec<Remote>,
    /// The variables that the operator allows as a remote agent's token.
    pub auth_env: Vec<String>,
}

pub fn servers() -> Call {
    get(&["runlane", "servers"], &[])
}

pub fn remotes() -> Call {
    get(&["runlane", "agents"], &[])
}

impl Health {
    /// From the reply to a test.
    pub fn parse(body: &str) -> Option<Self> {
        Fields::parse(body).map(|fields| Self::read(&fields))
    }

    fn read(fields: &Fields) -> Self {
        match fields.text("status").as_str() {
            "connected" => Self::Connected,
            "error" => Self::Failed(fields.text("error")),
            _ => Self::Disconnected,
        }
    }
}

impl Standing {
    fn read(collection: &'static str, key: String, fields: &Fields) -> Self {
        let (is_enabled, used_by) = (fields.get("enabled").is_true(), fields.get("used_by").texts());
        Self { collection, key, is_enabled, health: Health::read(fields), used_by }
    }

    /// It has not been saved yet.
    pub fn is_new(&self) -> bool {
        self.key.is_empty()
    }

    pub fn test(&self) -> Call {
        call(Method::Post, &["runlane", self.collection, &self.key, "test"], Body::None)
    }

    pub fn enable(&self, is_enabled: bool) -> Call {
        call(Method::Patch, &["runlane", self.collection, &self.key], json(&[("enabled", JsonBuf::of(&is_enabled))]))
    }

    pub fn delete(&self) -> Call {
        call(Method::Delete, &["runlane", self.collection, &self.key], Body::None)
    }

    fn save(&self, collection: &str, key: (&'static str, &str), mut fields: Vec<(&str, JsonBuf)>) -> Call {
        fields.push(("enabled", JsonBuf::of(&self.is_enabled)));
        if self.is_new() {
            fields.push((key.0, JsonBuf::of(key.1.trim())));
            call(Method::Post, &["runlane", collection], json(&fields))
        } else {
            call(Method::Patch, &["runlane", collection, &self.key], json(&fields))
        }
    }
}

impl Server {
    pub fn parse_list(body: &str) -> Option<Vec<Self>> {
        let read = |fields: Fields| Self {
            name: fields.text("name"),
            is_in_code: fields.text("source") == "code",
            transport: fields.text("transport"),
            address: fields.text("address"),
            timeout_seconds: fields.get("timeout_seconds").display(),
            headers: fields.get("header_names").texts().into_iter().map(|name| (name, String::new())).collect(),
            tools: fields.get("tools").items().into_iter().map(ToolSpec::read).collect(),
            standing: Standing::read("servers", fields.text("name"), &fields),
        };
        Some(Fields::parse(body)?.get("servers").present()?.objects().map(read).collect())
    }

    pub fn save(&self) -> Call {
        let filled = self.headers.iter().filter(|(name, value)| !name.trim().is_empty() || !value.is_empty());
        let value = |value: &str| JsonBuf::of(&Some(value).filter(|value| !value.is_empty()));
        let headers: Vec<_> = filled.map(|(name, typed)| (name.trim(), value(typed.trim()))).collect();
        let mut fields = vec![("url", JsonBuf::of(&self.address)), ("headers", JsonBuf::record(&headers))];
        // What is no number goes as text, for the server to refuse beside its field.
        let timeout = Some(self.timeout_seconds.trim()).filter(|typed| !typed.is_empty());
        fields.extend(timeout.map(|typed| ("timeout_seconds", JsonBuf::parse(typed).unwrap_or(JsonBuf::of(typed)))));
        self.standing.save("servers", ("name", &self.name), fields)
    }
}

impl Remotes {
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
            standing: Standing::read("agents", fields.text("id"), &fields),
        }
    }

    /// Its tags and aliases, to search in.
    pub fn labels(&self) -> String {
        [self.tags.join(" "), self.aliases.join(" ")].join(" ")
    }

    fn whereabouts(&self) -> Vec<(&'static str, JsonBuf)> {
        let texts = [("base_url", &self.base_url), ("card_url", &self.card_url), ("auth_env", &self.auth_env)];
        texts.map(|(key, text)| (key, JsonBuf::of(text))).into()
    }

    /// Has the server read the agent's card.
    pub fn card(&self) -> Call {
        call(Method::Post, &["runlane", "card"], json(&self.whereabouts()))
    }

    pub fn save(&self) -> Call {
        let mut fields = self.whereabouts();
        fields.extend([
            ("name", JsonBuf::of(&self.name)),
            ("description", JsonBuf::of(&self.description)),
            ("protocol", JsonBuf::of("a2a")),
            ("endpoint", JsonBuf::of(&self.endpoint)),
            ("tags", JsonBuf::of(&self.tags)),
            ("aliases", JsonBuf::of(&self.aliases)),
        ]);
        self.standing.save("agents", ("id", &self.id), fields)
    }
}
