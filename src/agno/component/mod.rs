//! Agents and teams that are stored in the server's database. AgentOS calls them components.

mod blueprint;
mod duplicate;
mod pick;

pub use blueprint::{Blueprint, DEFAULT_MEMORY, TEAM_MODES};
pub use pick::{Caution, Pick};

use super::entity::EntityRef;
use super::routes::{Body, Call, Method, call, get, json};
use super::stored::time;
use crate::json::{Fields, Json, JsonBuf};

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

/// What the server says of a component apart from its versions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    pub current: Option<u64>,
    pub changed_at: Option<f64>,
    /// AgentOS keeps what is deleted, and its id with it.
    pub is_deleted: bool,
}

impl Detail {
    pub fn call(id: &str) -> Call {
        get(&["components", id], &[("include_deleted", Some("true"))])
    }

    pub fn parse(body: &str) -> Option<Self> {
        let fields = Fields::parse(body)?;
        Some(Self {
            current: fields.get("current_version").count(),
            changed_at: time(fields.get("updated_at")).or(time(fields.get("created_at"))),
            is_deleted: fields.get("deleted_at").present().is_some(),
        })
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
        Some(Self::read(key, &Fields::parse(body)?))
    }

    fn read(key: &EntityRef, fields: &Fields) -> Self {
        Self {
            number: fields.get("version").count().unwrap_or(0),
            is_draft: fields.text("stage") == "draft",
            created_at: fields.get("created_at").number().unwrap_or(0.0) * 1000.0,
            blueprint: Blueprint::read(key.clone(), fields.get("config")),
        }
    }

    /// The latest first.
    pub fn parse_list(key: &EntityRef, body: &str) -> Option<Vec<Self>> {
        let mut versions: Vec<_> =
            Json::parse_items(body)?.into_iter().map(|item| Self::read(key, &item.fields())).collect();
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
