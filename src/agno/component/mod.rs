//! Agents and teams that are stored in the server's database. AgentOS calls them components.

mod blueprint;
mod duplicate;
mod pick;

pub use blueprint::{Blueprint, DEFAULT_MEMORY, Flaw, TEAM_MODES};
pub use duplicate::Loss;
pub use pick::{Caution, Pick};

use serde::Deserialize;

use super::entity::EntityRef;
use super::routes::{Body, Call, Method, call, get, json};
use super::stored::time;
use crate::json::{JsonBuf, parse_as};

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub number: u64,
    pub is_draft: bool,
    /// Milliseconds.
    pub created_at: f64,
    pub blueprint: Blueprint,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// The latest first.
    pub versions: Vec<Version>,
    /// `None` until one is published.
    pub current: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VersionReply {
    version: u64,
    stage: String,
    /// Seconds.
    created_at: f64,
    config: JsonBuf,
}

/// What the server says of a component apart from its versions.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub current_version: Option<u64>,
    created_at: JsonBuf,
    updated_at: JsonBuf,
    deleted_at: Option<JsonBuf>,
}

impl Detail {
    pub fn call(id: &str) -> Call {
        get(&["components", id], &[("include_deleted", Some("true"))])
    }

    pub fn changed_at(&self) -> Option<f64> {
        time(self.updated_at.json()).or(time(self.created_at.json()))
    }

    /// AgentOS keeps what is deleted, and its id with it.
    pub fn is_deleted(&self) -> bool {
        self.deleted_at.is_some()
    }
}

pub fn delete(id: &str) -> Call {
    call(Method::Delete, &["components", id], Body::None)
}

pub fn restore(id: &str) -> Call {
    call(Method::Post, &["components", id, "restore"], Body::None)
}

impl History {
    /// The version that runs, or else the latest draft.
    pub fn shown(&self) -> Option<&Version> {
        self.versions.iter().find(|version| Some(version.number) == self.current).or(self.versions.first())
    }
}

impl Version {
    pub fn list(id: &str) -> Call {
        get(&["components", id, "configs"], &[])
    }

    pub fn current(id: &str) -> Call {
        get(&["components", id, "configs", "current"], &[])
    }

    pub fn parse(key: &EntityRef, body: &str) -> Option<Self> {
        Some(Self::of(key, parse_as(body)?))
    }

    fn of(key: &EntityRef, reply: VersionReply) -> Self {
        Self {
            number: reply.version,
            is_draft: reply.stage == "draft",
            created_at: reply.created_at * 1000.0,
            blueprint: Blueprint::read(key.clone(), reply.config.json()),
        }
    }

    /// The latest first.
    pub fn parse_list(key: &EntityRef, body: &str) -> Option<Vec<Self>> {
        let mut versions: Vec<_> = parse_as::<Vec<_>>(body)?.into_iter().map(|reply| Self::of(key, reply)).collect();
        if versions.first().map(|first| first.number) < versions.last().map(|last| last.number) {
            versions.reverse();
        }
        Some(versions)
    }

    pub fn make_current(&self) -> Call {
        let path = ["components", &self.blueprint.key.id, "configs", &self.number.to_string(), "set-current"];
        match self.is_draft {
            true => call(Method::Patch, &path[..4], json(&[("stage", JsonBuf::of("published"))])),
            false => call(Method::Post, &path, Body::None),
        }
    }
}
