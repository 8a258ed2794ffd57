//! The management API that `runlane.mount(agent_os, manage=True)` adds: MCP servers and remote agents.

mod pasted;
mod remote;
mod server;
mod trial;

pub use pasted::{PasteRefusal, Pasted, PastedEntry};
pub use remote::{Remote, Remotes};
pub use server::{Server, SignIn, finish_sign_in};
pub use trial::{ToolOutcome, call_tool};

use serde::Deserialize;

use super::reply::filled;
use super::routes::{Body, Call, Method, call, get, json};
use crate::json::{Fields, Json, JsonBuf, parse_as};

pub const PREFIX: &str = "/runlane/";
/// Carries the token that stands in for a key. A refusal for want of it names the header as its field.
pub const TOKEN_HEADER: &str = "runlane-token";
/// The field that a refusal names when the form was filled in before someone else's edit.
pub const EDITION: &str = "edition";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Health {
    Connected,
    #[default]
    Disconnected,
    Failed(String),
}

/// What servers and remote agents have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ManagedState {
    collection: &'static str,
    key: String,
    /// `None` saves over any edit that was made meanwhile.
    pub edition: Option<u64>,
    pub is_enabled: bool,
    pub health: Health,
    pub users: Vec<User>,
}

/// An agent, team or workflow that depends on something.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct User {
    pub name: String,
    /// The members by way of which it does, outermost first.
    pub through: Vec<String>,
    /// Without it, it cannot run. Otherwise it only loses tools.
    pub stops: bool,
}

/// Who depends on something, or would lose tools by an edit of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Impact {
    pub users: Vec<User>,
    /// Why the edited server would have no tools at all.
    pub error: Option<String>,
}

/// The keys that a server and a remote agent share.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StateReply {
    id: String,
    name: String,
    edition: Option<u64>,
    enabled: bool,
    status: String,
    error: String,
    users: Vec<User>,
}

/// The management token in a link that the server printed, or by itself.
pub fn parse_token(pasted: &str) -> String {
    let token = pasted.rsplit("manage=").next().unwrap_or_default();
    let is_part = |c: &char| c.is_ascii_alphanumeric();
    token.chars().skip_while(|c| !is_part(c)).take_while(is_part).collect()
}

impl Health {
    /// From the reply to a test.
    pub fn parse(body: &str) -> Option<Self> {
        parse_as(body).map(|reply: StateReply| Self::of(&reply.status, reply.error))
    }

    fn of(status: &str, error: String) -> Self {
        match status {
            "connected" => Self::Connected,
            "error" => Self::Failed(error),
            _ => Self::Disconnected,
        }
    }
}

impl User {
    /// Asks who has this stored agent or team as a member.
    pub fn of_stored(id: &str) -> Call {
        get(&["runlane", "stored", id], &[])
    }
}

/// Unlike AgentOS's own route, this one deletes a former member of a team.
pub fn delete_stored(id: &str) -> Call {
    call(Method::Delete, &["runlane", "stored", id], Body::None)
}

impl ManagedState {
    fn read(collection: &'static str, listed: Json) -> Self {
        let reply: StateReply = listed.read().unwrap_or_default();
        Self {
            collection,
            key: filled([reply.id, reply.name]).unwrap_or_default(),
            edition: reply.edition,
            is_enabled: reply.enabled,
            health: Health::of(&reply.status, reply.error),
            users: reply.users,
        }
    }

    /// It has not been saved yet.
    pub fn is_new(&self) -> bool {
        self.key.is_empty()
    }

    /// The list that it is in.
    pub fn list(&self) -> Call {
        get(&["runlane", self.collection], &[])
    }

    /// Its users, from the reply to `list`.
    pub fn parse_users(&self, body: &str) -> Option<Vec<User>> {
        let listed = Fields::parse(body)?.get(self.collection).present()?.items();
        let own = listed.into_iter().map(|one| Self::read(self.collection, one)).find(|one| one.key == self.key);
        Some(own.map(|own| own.users).unwrap_or_default())
    }

    pub fn test(&self) -> Call {
        self.post("test", &[])
    }

    pub fn enable(&self, is_enabled: bool) -> Call {
        call(Method::Patch, &["runlane", self.collection, &self.key], json(&[("enabled", JsonBuf::of(&is_enabled))]))
    }

    pub fn delete(&self) -> Call {
        call(Method::Delete, &["runlane", self.collection, &self.key], Body::None)
    }

    fn post(&self, action: &str, body: &[(&str, JsonBuf)]) -> Call {
        call(Method::Post, &["runlane", self.collection, &self.key, action], json(body))
    }

    /// Only what the form changed, so that an edit of another field, made meanwhile, stays.
    fn changes(&self, before: Vec<FormField>, mut after: Vec<FormField>) -> Vec<FormField> {
        after.retain(|field| !before.contains(field));
        after.push((EDITION, JsonBuf::of(&self.edition)));
        after
    }

    fn patch(&self, changes: &[FormField]) -> Call {
        call(Method::Patch, &["runlane", self.collection, &self.key], json(changes))
    }
}

type FormField = (&'static str, JsonBuf);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_found_as_people_paste_it() {
        for pasted in
            ["ab12", " \"ab12\"\n", "http://localhost:7777/ui/?page=agents#manage=ab12.", "#manage=ab12\u{200b}"]
        {
            assert_eq!(parse_token(pasted), "ab12");
        }
    }
}
