//! What `/config` says of a server.

use super::entity::KnowledgePlace;
use crate::json::Fields;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerConfig {
    pub databases: Vec<String>,
    /// Its queue holds a session's next run back for as long as an earlier one is paused.
    pub waits_for_pauses: bool,
    /// Suggested prompts by entity id.
    prompts: Vec<(String, Vec<String>)>,
    manifests: Vec<(String, Manifest)>,
    knowledge: Vec<(KnowledgePlace, String)>,
}

/// How the operator presents an entity to people.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    pub description: Option<String>,
    pub labels: Vec<String>,
}

impl ServerConfig {
    pub fn parse(body: &str) -> Self {
        let fields = Fields::parse(body).unwrap_or_default();
        let manifests = fields.get("manifest").fields();
        let chat = fields.get("chat").get("quick_prompts").fields();
        let prompts = manifests.iter().map(|(id, entry)| (id, entry.get("quick_prompts"))).chain(chat.iter());
        let manifest = |entry: Fields| Manifest {
            description: entry.get("description").some_text(),
            labels: entry.get("labels").texts(),
        };
        let bases = fields.get("knowledge").get("knowledge_instances").objects();
        Self {
            databases: fields.get("databases").texts(),
            waits_for_pauses: ["durable", "queue_per_session"].iter().all(|key| fields.get("queue").get(key).is_true()),
            prompts: prompts.map(|(id, list)| (id.to_owned(), list.texts())).collect(),
            manifests: manifests.iter().map(|(id, entry)| (id.to_owned(), manifest(entry.fields()))).collect(),
            knowledge: bases.filter_map(|base| Some((KnowledgePlace::read(&base)?, base.text("name")))).collect(),
        }
    }

    pub fn prompts(&self, entity_id: &str) -> Vec<String> {
        let found = self.prompts.iter().find(|(id, prompts)| id == entity_id && !prompts.is_empty());
        found.map(|(_, prompts)| prompts.clone()).unwrap_or_default()
    }

    pub fn manifest(&self, entity_id: &str) -> Manifest {
        self.manifests.iter().find(|(id, _)| id == entity_id).map(|(_, manifest)| manifest.clone()).unwrap_or_default()
    }

    /// `None` unless exactly one base is in that place.
    pub fn knowledge_name(&self, place: &KnowledgePlace) -> Option<String> {
        let mut there = self.knowledge.iter().filter(|(other, _)| other == place);
        there.next().filter(|_| there.next().is_none()).map(|(_, name)| name.clone())
    }
}
