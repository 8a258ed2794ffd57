//! What `/config`, `/info` and `/health` say of a server.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::entity::{KnowledgePlace, KnowledgeReply};
use super::stored::time;
use crate::json::JsonBuf;

/// Agno 2 has no such route.
#[derive(Deserialize)]
pub struct Info {
    pub agno_version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Pulse {
    instantiated_at: JsonBuf,
}

impl Pulse {
    /// When the server's process started.
    pub fn started_at(&self) -> Option<f64> {
        time(self.instantiated_at.json())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ServerConfig {
    pub databases: Vec<String>,
    queue: Queue,
    /// By entity id.
    manifest: BTreeMap<String, Manifest>,
    chat: Chat,
    knowledge: Knowledge,
}

/// How the operator presents an entity to people.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub description: String,
    pub labels: Vec<String>,
    quick_prompts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Queue {
    durable: bool,
    queue_per_session: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Chat {
    quick_prompts: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Knowledge {
    knowledge_instances: Vec<KnowledgeReply>,
}

impl ServerConfig {
    /// Its queue holds a session's next run back for as long as an earlier one is paused.
    pub fn waits_for_pauses(&self) -> bool {
        self.queue.durable && self.queue.queue_per_session
    }

    pub fn prompts(&self, entity_id: &str) -> Vec<String> {
        match self.manifest(entity_id).quick_prompts {
            prompts if prompts.is_empty() => self.chat.quick_prompts.get(entity_id).cloned().unwrap_or_default(),
            prompts => prompts,
        }
    }

    pub fn manifest(&self, entity_id: &str) -> Manifest {
        self.manifest.get(entity_id).cloned().unwrap_or_default()
    }

    /// `None` unless exactly one base is in that place.
    pub fn knowledge_name(&self, place: &KnowledgePlace) -> Option<String> {
        let mut there = self.knowledge.knowledge_instances.iter().filter(|base| base.place().as_ref() == Some(place));
        there.next().filter(|_| there.next().is_none()).map(|base| base.name.clone())
    }
}
