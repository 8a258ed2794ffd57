//! An MCP server, as the management API has it.

use serde::Deserialize;

use super::{FormField, ManagedState};
use crate::agno::registry::ToolSpec;
use crate::agno::routes::{Call, Method, call, get, json};
use crate::json::{JsonBuf, parse_as};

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
    /// The server cannot decrypt its secrets.
    pub is_locked: bool,
    pub sign_in: SignIn,
    pub tools: Vec<ToolSpec>,
    pub state: ManagedState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SignIn {
    Wanted,
    Done,
    #[default]
    #[serde(other)]
    NotAsked,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ServerReply {
    name: String,
    source: String,
    transport: String,
    address: String,
    timeout_seconds: Option<f64>,
    header_names: Vec<String>,
    locked: bool,
    sign_in: SignIn,
    tools: Vec<ToolSpec>,
}

impl Server {
    pub fn list() -> Call {
        get(&["runlane", "servers"], &[])
    }

    pub fn parse_list(body: &str) -> Option<Vec<Self>> {
        #[derive(Deserialize)]
        struct Listed {
            servers: Vec<JsonBuf>,
        }
        Some(parse_as::<Listed>(body)?.servers.iter().filter_map(Self::read).collect())
    }

    fn read(listed: &JsonBuf) -> Option<Self> {
        let reply: ServerReply = listed.json().read()?;
        Some(Self {
            name: reply.name,
            is_in_code: reply.source == "code",
            transport: reply.transport,
            address: reply.address,
            timeout_seconds: reply.timeout_seconds.map(|seconds| seconds.to_string()).unwrap_or_default(),
            headers: reply.header_names.into_iter().map(|name| (name, String::new())).collect(),
            is_locked: reply.locked,
            sign_in: reply.sign_in,
            tools: reply.tools,
            state: ManagedState::read("servers", listed.json()),
        })
    }

    fn filled_headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let trimmed = self.headers.iter().map(|(name, value)| (name.trim(), value.trim()));
        trimmed.filter(|(name, value)| !name.is_empty() || !value.is_empty())
    }

    /// As keys of one JSON object, the second would replace the first unseen.
    pub fn repeated_header(&self) -> Option<&str> {
        let names: Vec<_> = self.filled_headers().map(|(name, _)| name).collect();
        names.iter().enumerate().find(|(at, name)| names[..*at].contains(name)).map(|(_, name)| *name)
    }

    fn form(&self) -> Vec<FormField> {
        let value = |value: &str| JsonBuf::of(&Some(value).filter(|value| !value.is_empty()));
        let headers: Vec<_> = self.filled_headers().map(|(name, typed)| (name, value(typed))).collect();
        let mut fields = vec![
            ("url", JsonBuf::of(&self.address)),
            ("headers", JsonBuf::record(&headers)),
            ("enabled", JsonBuf::of(&self.state.is_enabled)),
        ];
        // What is no number goes as text, for the server to refuse beside its field.
        let timeout = Some(self.timeout_seconds.trim()).filter(|typed| !typed.is_empty());
        fields.extend(timeout.map(|typed| ("timeout_seconds", JsonBuf::parse(typed).unwrap_or(JsonBuf::of(typed)))));
        fields
    }

    fn changes_from(&self, before: &Self) -> Vec<FormField> {
        let mut unchanged = before.form();
        // Headers that are not named would be dropped in silence if the host changes.
        if self.address != before.address || self.is_locked {
            unchanged.retain(|(name, _)| *name != "headers");
        }
        self.state.changes(unchanged, self.form())
    }

    pub fn add(&self) -> Call {
        let mut fields = self.form();
        fields.push(("name", JsonBuf::of(self.name.trim())));
        call(Method::Post, &["runlane", "servers"], json(&fields))
    }

    pub fn save(&self, before: &Self) -> Call {
        self.state.patch(&self.changes_from(before))
    }

    /// Asks who would lose tools by this edit, and saves nothing. The reply is an `Impact`.
    pub fn try_edit(&self, before: &Self) -> Call {
        self.state.post("try", &self.changes_from(before))
    }

    /// The provider sends the browser back to `return_to`.
    pub fn start_sign_in(&self, return_to: &str) -> Call {
        self.state.post("sign-in", &[("return_to", JsonBuf::of(return_to))])
    }

    /// Where the user signs in. Any other kind of address could run in this page.
    pub fn parse_sign_in_address(body: &str) -> Option<String> {
        #[derive(Deserialize)]
        struct Started {
            url: String,
        }
        let address = parse_as::<Started>(body)?.url;
        ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme)).then_some(address)
    }

    pub fn sign_out(&self) -> Call {
        self.state.post("sign-out", &[])
    }
}

/// `query` is what the provider sent the browser back with.
pub fn finish_sign_in(query: &str) -> Call {
    let pairs: Vec<_> = form_urlencoded::parse(query.trim_start_matches('?').as_bytes()).collect();
    let answer: Vec<_> = pairs.iter().map(|(key, value)| (key.as_ref(), JsonBuf::of(value))).collect();
    call(Method::Post, &["runlane", "sign-in"], json(&answer))
}
