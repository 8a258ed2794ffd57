//! Agents and teams that are stored in the server's database. AgentOS calls them components.

use super::entity::{EntityRef, Kind, lines};
use super::registry::{Model, ToolSpec, Toolkit};
use super::routes::{Body, Call, Method, call, get, json};
use super::stored::time;
use crate::json::{Fields, Json, JsonBuf};

pub const TEAM_MODES: [&str; 4] = ["coordinate", "route", "broadcast", "tasks"];

/// The part of a config that the form edits.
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
    /// The whole config that it was read from. An edit keeps what the form does not show.
    base: JsonBuf,
}

/// A tool or a member, as a config lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// A toolkit's name, or a member's kind.
    pub group: String,
    pub id: String,
    entry: JsonBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub number: u64,
    pub is_draft: bool,
    /// Milliseconds.
    pub created_at: f64,
    pub blueprint: Blueprint,
}

impl Pick {
    pub fn of_tool(toolkit: &Toolkit, tool: &ToolSpec) -> Self {
        // Without `parameters`, AgentOS takes an entry for one of the model provider's own tools.
        let parameters = JsonBuf::from(tool.parameters.json().present().unwrap_or(Json::EMPTY));
        let mut entry = vec![("name", JsonBuf::of(&tool.name)), ("parameters", parameters)];
        entry.extend((!tool.description.is_empty()).then(|| ("description", JsonBuf::of(&tool.description))));
        entry.extend((!toolkit.name.is_empty()).then(|| ("toolkit", JsonBuf::of(&toolkit.name))));
        entry.extend(tool.pausing.iter().cloned());
        Self { group: toolkit.name.clone(), id: tool.name.clone(), entry: JsonBuf::record(&entry) }
    }

    pub fn of_member(member: &EntityRef) -> Self {
        let entry =
            [("type", JsonBuf::of(member.kind.name())), (member.kind.id_and_name_keys().0, JsonBuf::of(&member.id))];
        Self { group: member.kind.name().into(), id: member.id.clone(), entry: JsonBuf::record(&entry) }
    }

    pub fn is(&self, other: &Self) -> bool {
        (&self.group, &self.id) == (&other.group, &other.id)
    }

    fn all_in(list: Json, group: &str, ids: &[&str]) -> Vec<Self> {
        let read = |entry: Json| {
            let id = entry.fields().first_text(ids).unwrap_or_default();
            Self { group: entry.get(group).text(), id, entry: entry.into() }
        };
        list.items().into_iter().map(read).collect()
    }
}

impl Blueprint {
    /// A new one remembers its conversation, in the database `db_id`.
    pub fn new(kind: Kind, db_id: Option<&String>) -> Self {
        let mut base = vec![("add_history_to_context", JsonBuf::of(&true))];
        base.extend(db_id.map(|id| ("db", JsonBuf::record(&[("id", JsonBuf::of(id))]))));
        Self::read(EntityRef { kind, id: String::new() }, JsonBuf::record(&base).json())
    }

    fn read(key: EntityRef, config: Json) -> Self {
        let fields = config.fields();
        let model = fields.get("model").fields();
        Self {
            key,
            name: fields.text("name"),
            description: fields.text("description"),
            instructions: lines(fields.get("instructions")),
            model: Model { id: model.text("id"), provider: model.text("provider") },
            mode: fields.get("mode").some_text().unwrap_or_else(|| TEAM_MODES[0].into()),
            tools: Pick::all_in(fields.get("tools"), "toolkit", &["name", "type"]),
            members: Pick::all_in(fields.get("members"), "type", &["agent_id", "team_id"]),
            base: config.into(),
        }
    }

    /// AgentOS stores any config, and fails only when it runs. Each mistake has its field's name.
    pub fn mistakes(&self, is_new: bool) -> Vec<(String, String)> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let is_valid_id = !self.key.id.is_empty() && self.key.id.chars().all(is_plain);
        let checks = [
            (self.name.trim().is_empty(), "name", "Enter a name."),
            (is_new && !is_valid_id, "id", "Use letters, digits, hyphens and underscores."),
            (self.model.id.trim().is_empty(), "model", "Choose a model."),
            (
                !self.model.id.trim().is_empty() && self.model.provider.trim().is_empty(),
                "model",
                "Put its provider first, as in OpenAI:gpt-5.",
            ),
            (self.key.kind == Kind::Team && self.members.is_empty(), "members", "Choose at least one member."),
        ];
        checks.into_iter().filter(|check| check.0).map(|(_, field, why)| (field.into(), why.into())).collect()
    }

    fn config(&self) -> JsonBuf {
        let before = Self::read(self.key.clone(), self.base.json());
        let list = |picks: &[Pick]| JsonBuf::array(picks.iter().map(|pick| pick.entry.clone()));
        let mut changes = vec![
            ("id", JsonBuf::of(&self.key.id)),
            ("name", JsonBuf::of(self.name.trim())),
            ("description", JsonBuf::of(&Some(self.description.trim()).filter(|text| !text.is_empty()))),
            ("tools", list(&self.tools)),
        ];
        if self.instructions != before.instructions {
            changes.push(("instructions", JsonBuf::of(&self.instructions)));
        }
        if self.model != before.model {
            let model = [("id", JsonBuf::of(&self.model.id)), ("provider", JsonBuf::of(&self.model.provider))];
            changes.push(("model", JsonBuf::record(&model)));
        }
        if self.key.kind == Kind::Team {
            changes.extend([("mode", JsonBuf::of(&self.mode)), ("members", list(&self.members))]);
        }
        self.base.json().fields().with(&changes)
    }

    /// An edit is a new version.
    pub fn save(&self, is_new: bool) -> Call {
        let mut body = vec![("config", self.config()), ("stage", JsonBuf::of("published"))];
        if !is_new {
            return call(Method::Post, &["components", &self.key.id, "configs"], json(&body));
        }
        body.extend([
            ("name", JsonBuf::of(self.name.trim())),
            ("component_id", JsonBuf::of(&self.key.id)),
            ("component_type", JsonBuf::of(self.key.kind.name())),
        ]);
        call(Method::Post, &["components"], json(&body))
    }
}

/// An id for a name.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

pub fn versions(id: &str) -> Call {
    get(&["components", id, "configs"], &[])
}

pub fn detail(id: &str) -> Call {
    get(&["components", id], &[])
}

/// When it was last changed, from the reply to `detail`.
pub fn parse_change_time(body: &str) -> Option<f64> {
    let fields = Fields::parse(body)?;
    time(fields.get("updated_at")).or(time(fields.get("created_at")))
}

pub fn delete(id: &str) -> Call {
    call(Method::Delete, &["components", id], Body::None)
}

impl Version {
    /// The latest first.
    pub fn parse_list(key: &EntityRef, body: &str) -> Option<Vec<Self>> {
        let read = |fields: Fields| Self {
            number: fields.get("version").count().unwrap_or(0),
            is_draft: fields.text("stage") == "draft",
            created_at: fields.get("created_at").number().unwrap_or(0.0) * 1000.0,
            blueprint: Blueprint::read(key.clone(), fields.get("config")),
        };
        let mut versions: Vec<_> = Json::parse_items(body)?.into_iter().map(|item| read(item.fields())).collect();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_without_its_provider_is_told_so() {
        let config = Json::parse(r#"{"name": "A", "model": {"id": "gpt-5"}}"#).unwrap();
        let mistakes = Blueprint::read(EntityRef { kind: Kind::Agent, id: "x".into() }, config).mistakes(true);
        assert_eq!(mistakes, [("model".into(), "Put its provider first, as in OpenAI:gpt-5.".into())]);
    }

    #[test]
    fn an_edit_keeps_what_the_form_does_not_show() {
        let config = r#"{"retries": 3, "instructions": ["a", "b"], "model": {"id": "m", "name": "M"}, "tools": [{"name": "t", "strict": true}]}"#;
        let mut blueprint =
            Blueprint::read(EntityRef { kind: Kind::Agent, id: "x".into() }, Json::parse(config).unwrap());
        blueprint.name = "New".into();
        let (before, after) = (Json::parse(config).unwrap(), blueprint.config());
        for key in ["retries", "instructions", "model", "tools"] {
            assert_eq!(after.json().get(key), before.get(key), "{key}");
        }
        assert_eq!(after.json().get("name").text(), "New");
    }
}
