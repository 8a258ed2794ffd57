//! The part of a config that the form edits.

use super::pick::{Caution, Pick};
use crate::agno::entity::{EntityRef, Kind, lines};
use crate::agno::registry::{Model, Registry};
use crate::agno::routes::{Call, Method, call, json};
use crate::agno::slug::is_valid_id;
use crate::json::{Fields, Json, JsonBuf};

pub const TEAM_MODES: [&str; 4] = ["coordinate", "route", "broadcast", "tasks"];
/// Stands for the memory manager that Agno makes when it is given none.
pub const DEFAULT_MEMORY: &str = "(default)";
const DEFAULT_HISTORY_TURNS: u64 = 3;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blueprint {
    pub key: EntityRef,
    pub name: String,
    pub description: String,
    pub instructions: String,
    pub model: Model,
    pub mode: String,
    pub tools: Vec<Pick>,
    pub members: Vec<Pick>,
    /// A knowledge base's name, or empty.
    pub knowledge: String,
    /// A memory manager's id, `DEFAULT_MEMORY`, or empty.
    pub memory: String,
    /// How many earlier turns the model sees.
    pub history_turns: u64,
    /// The whole config that it was read from. An edit keeps what the form does not show.
    base: JsonBuf,
}

/// What keeps a blueprint from running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    NoName,
    BadId,
    NoModel,
    NoProvider,
    NoMembers,
}

impl Blueprint {
    /// A new one remembers its conversation, in the database `db_id`.
    pub fn new(kind: Kind, db_id: Option<&String>) -> Self {
        let mut base = vec![("add_history_to_context", JsonBuf::of(&true))];
        base.extend(db_id.map(|id| ("db", JsonBuf::record(&[("id", JsonBuf::of(id))]))));
        Self::read(EntityRef { kind, id: String::new() }, JsonBuf::record(&base).json())
    }

    pub(super) fn read(key: EntityRef, config: Json) -> Self {
        let fields = config.fields();
        let model = fields.get("model").fields();
        let remembers = ["update_memory_on_run", "enable_agentic_memory"].iter().any(|key| fields.get(key).is_true());
        let manager = fields.get("memory_manager").fields().first_text(&["registry_id", "id", "name"]);
        let turns = fields.get("num_history_runs").count().unwrap_or(DEFAULT_HISTORY_TURNS);
        Self {
            key,
            name: fields.text("name"),
            description: fields.text("description"),
            instructions: lines(fields.get("instructions")),
            model: Model { id: model.text("id"), provider: model.text("provider") },
            mode: fields.get("mode").some_text().unwrap_or_else(|| TEAM_MODES[0].into()),
            tools: Pick::all_in(fields.get("tools"), "toolkit", &["name", "type"]),
            members: Pick::all_in(fields.get("members"), "type", &["agent_id", "team_id"]),
            knowledge: fields.get("knowledge").get("name").text(),
            memory: manager.or(remembers.then(|| DEFAULT_MEMORY.into())).unwrap_or_default(),
            history_turns: if fields.get("add_history_to_context").is_true() { turns } else { 0 },
            base: config.into(),
        }
    }

    /// As it was before the form changed it.
    fn before(&self) -> Self {
        Self::read(self.key.clone(), self.base.json())
    }

    /// Whether a member, or a step at any depth, is the one with this id.
    pub fn uses(&self, id: &str) -> bool {
        fn is_in(part: &Fields, id: &str, depth: usize) -> bool {
            let lists = ["members", "steps", "else_steps", "choices"];
            let mut inner = lists.iter().flat_map(|key| part.get(key).objects());
            depth < MAX_DEPTH
                && inner.any(|one| {
                    Kind::ALL.iter().any(|kind| one.text(kind.id_and_name_keys().0) == id) || is_in(&one, id, depth + 1)
                })
        }
        is_in(&self.base.json().fields(), id, 0)
    }

    /// Each with its field. AgentOS stores any config, and fails only when it runs.
    pub fn flaws(&self, is_new: bool) -> Vec<(&'static str, Flaw)> {
        let has_model = !self.model.id.trim().is_empty();
        let checks = [
            (self.name.trim().is_empty(), "name", Flaw::NoName),
            (is_new && !is_valid_id(&self.key.id), "id", Flaw::BadId),
            (!has_model, "model", Flaw::NoModel),
            (has_model && self.model.provider.trim().is_empty(), "model", Flaw::NoProvider),
            (self.key.kind == Kind::Team && self.members.is_empty(), "members", Flaw::NoMembers),
        ];
        checks.into_iter().filter(|check| check.0).map(|(_, field, flaw)| (field, flaw)).collect()
    }

    /// This edit, made to `newer` instead. With it come the fields that both have changed, and what `newer` has there.
    pub fn rebased(&self, newer: &Self) -> (Self, Vec<(&'static str, String)>) {
        let before = self.before();
        let mut merged = newer.clone();
        let mut clashes = Vec::new();
        macro_rules! keep_edit {
            ($field:ident, $described:expr) => {
                if self.$field != before.$field {
                    if newer.$field != before.$field && newer.$field != self.$field {
                        clashes.push((stringify!($field), $described));
                    }
                    merged.$field = self.$field.clone();
                }
            };
        }
        keep_edit!(name, newer.name.clone());
        keep_edit!(description, newer.description.clone());
        keep_edit!(instructions, newer.instructions.clone());
        keep_edit!(model, newer.model.id.clone());
        keep_edit!(mode, newer.mode.clone());
        keep_edit!(knowledge, newer.knowledge.clone());
        keep_edit!(memory, newer.memory.clone());
        keep_edit!(history_turns, newer.history_turns.to_string());
        merged.tools = merge_picks(&before.tools, &self.tools, &newer.tools);
        merged.members = merge_picks(&before.members, &self.members, &newer.members);
        (merged, clashes)
    }

    fn config(&self, registry: &Registry, caution: Caution) -> JsonBuf {
        let before = self.before();
        let reference = |key, name: &str| match name {
            "" | DEFAULT_MEMORY => JsonBuf::default(),
            name => JsonBuf::record(&[(key, JsonBuf::of(name))]),
        };
        let mut changes = vec![
            ("id", JsonBuf::of(&self.key.id)),
            ("name", JsonBuf::of(self.name.trim())),
            ("description", JsonBuf::of(&Some(self.description.trim()).filter(|text| !text.is_empty()))),
            ("tools", JsonBuf::array(self.tools.iter().map(|tool| tool.tool_entry(registry, caution)))),
        ];
        if self.instructions != before.instructions {
            changes.push(("instructions", JsonBuf::of(&self.instructions)));
        }
        if self.model != before.model {
            let model = [("id", JsonBuf::of(&self.model.id)), ("provider", JsonBuf::of(&self.model.provider))];
            changes.push(("model", JsonBuf::record(&model)));
        }
        if self.knowledge != before.knowledge {
            changes.push(("knowledge", reference("name", &self.knowledge)));
        }
        if self.memory != before.memory {
            changes.push(("memory_manager", reference("registry_id", &self.memory)));
        }
        if self.memory.is_empty() != before.memory.is_empty() {
            let remembers = JsonBuf::of(&!self.memory.is_empty());
            changes.push(("update_memory_on_run", remembers.clone()));
            changes.push(("add_memories_to_context", remembers));
            changes.push(("enable_agentic_memory", JsonBuf::of(&false)));
        }
        if self.history_turns != before.history_turns {
            changes.push(("add_history_to_context", JsonBuf::of(&(self.history_turns > 0))));
            changes.push(("num_history_runs", JsonBuf::of(&Some(self.history_turns).filter(|turns| *turns > 0))));
            changes.push(("num_history_messages", JsonBuf::default()));
        }
        if self.key.kind == Kind::Team {
            changes.push(("mode", JsonBuf::of(&self.mode)));
            changes.push(("members", JsonBuf::array(self.members.iter().map(|member| member.entry.clone()))));
        }
        self.base.json().fields().with(&changes)
    }

    pub fn create(&self, registry: &Registry, caution: Caution) -> Call {
        let body = [
            ("config", self.config(registry, caution)),
            ("stage", JsonBuf::of("published")),
            ("name", JsonBuf::of(self.name.trim())),
            ("component_id", JsonBuf::of(&self.key.id)),
            ("component_type", JsonBuf::of(self.key.kind.name())),
        ];
        call(Method::Post, &["components"], json(&body))
    }

    /// An edit is a new version. Agno 3 refuses it with 409 unless `latest` is still the latest.
    pub fn add_version(&self, latest: u64, registry: &Registry, caution: Caution) -> Call {
        let body = [
            ("config", self.config(registry, caution)),
            ("stage", JsonBuf::of("published")),
            ("guard", JsonBuf::record(&[("latest_version", JsonBuf::of(&latest))])),
        ];
        call(Method::Post, &["components", &self.key.id, "configs"], json(&body))
    }
}

/// `theirs`, with what `mine` has added to `before` and without what it has removed.
fn merge_picks(before: &[Pick], mine: &[Pick], theirs: &[Pick]) -> Vec<Pick> {
    let kept = theirs.iter().filter(|pick| mine.contains(pick) || !before.contains(pick));
    let added = mine.iter().filter(|pick| !before.contains(pick) && !theirs.contains(pick));
    kept.chain(added).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blueprint(config: &str) -> Blueprint {
        Blueprint::read(EntityRef { kind: Kind::Agent, id: "x".into() }, Json::parse(config).unwrap())
    }

    #[test]
    fn a_model_without_its_provider_is_told_so() {
        let flaws = blueprint(r#"{"name": "A", "model": {"id": "gpt-5"}}"#).flaws(true);
        assert_eq!(flaws, [("model", Flaw::NoProvider)]);
    }

    #[test]
    fn an_edit_keeps_what_the_form_does_not_show() {
        let config = r#"{"retries": 3, "instructions": ["a", "b"], "model": {"id": "m", "name": "M"},
            "tools": [{"name": "t", "strict": true}], "enable_agentic_memory": true, "num_history_messages": 5}"#;
        let mut edited = blueprint(config);
        edited.name = "New".into();
        let after = edited.config(&Registry::default(), Caution::Taken);
        for (key, value) in Json::parse(config).unwrap().fields().iter() {
            assert_eq!(after.json().get(key), value, "{key}");
        }
        assert_eq!(after.json().get("name").text(), "New");
    }

    #[test]
    fn an_edit_of_an_older_version_keeps_the_newer_ones_changes() {
        let mut mine = blueprint(r#"{"name": "A", "instructions": "old", "tools": [{"name": "a"}, {"name": "b"}]}"#);
        mine.instructions = "mine".into();
        mine.tools.remove(0);
        let newer = r#"{"name": "B", "retries": 2, "instructions": "theirs", "tools": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}"#;
        let (merged, clashes) = mine.rebased(&blueprint(newer));
        assert_eq!(clashes, [("instructions", "theirs".into())]);
        let config = merged.config(&Registry::default(), Caution::Taken);
        let value = |key| config.json().get(key).display();
        assert_eq!([value("name"), value("retries"), value("instructions")], ["B", "2", "mine"]);
        assert_eq!(merged.tools.iter().map(|tool| &tool.id).collect::<Vec<_>>(), ["b", "c"]);
    }

    #[test]
    fn a_member_is_found_in_nested_steps() {
        let flow = blueprint(r#"{"steps": [{"type": "Condition", "else_steps": [{"agent_id": "deep"}]}]}"#);
        assert!(flow.uses("deep") && !flow.uses("other"));
    }
}
