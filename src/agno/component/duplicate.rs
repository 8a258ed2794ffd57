//! A blueprint from an agent or team that is defined in code, as far as the server describes it.

use super::blueprint::{Blueprint, DEFAULT_MEMORY};
use super::pick::Pick;
use crate::agno::config::ServerConfig;
use crate::agno::entity::{Entity, EntityRef, is_built_in_tool};
use crate::agno::registry::{Registry, Toolkit};
use crate::json::{Fields, Json, JsonBuf};

/// The groups in which the server describes settings, under the keys that a config has for them.
const GROUPS: [&str; 8] = [
    "sessions",
    "knowledge",
    "memory",
    "default_tools",
    "system_message",
    "extra_messages",
    "response_settings",
    "tools",
];
/// In those groups, these are not settings, or cannot be stored as they are described.
const NOT_SETTINGS: &str = "session_table db_id knowledge_table memory_table model metadata tools \
    output_schema_name parser_model additional_input description";

/// Something of the original that its copy lacks.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    /// Its model, instructions and tools, which are on another server.
    Remote,
    /// The same, which are made for each message.
    Factory,
    UnregisteredModel(String),
    UnregisteredMember(String),
    UnregisteredSchema(String),
    UnregisteredTool(String),
    /// Several toolkits have a tool of this name.
    AmbiguousTool(String),
    Knowledge,
    MemoryManager,
    ReasoningModel,
    ParserModel,
    Examples,
    Introduction,
    /// What the server never describes, such as guardrails.
    Undescribed,
}

impl Blueprint {
    /// From the reply to `routes::entity`, with each thing that is left out.
    pub fn from_code(
        key: &EntityRef,
        body: &str,
        registry: &Registry,
        server: &ServerConfig,
    ) -> Option<(Self, Vec<Loss>)> {
        let entity = Entity::parse(key.kind, body)?;
        let fields = Fields::parse(body)?;
        let mut lost = Vec::new();
        let mut config = settings(&fields, registry, &mut lost);
        if let Some(id) = entity.db_id.as_ref().or(server.databases.first()) {
            config.push(("db".into(), JsonBuf::record(&[("id", JsonBuf::of(id))])));
        }
        let config = JsonBuf::object(config.iter().map(|(key, value)| (key.as_str(), value.json())));
        let mut blueprint = Self::read(key.clone(), config.json());
        blueprint.name = entity.name.clone();

        if entity.is_a2a || entity.is_factory {
            return Some((blueprint, vec![if entity.is_a2a { Loss::Remote } else { Loss::Factory }]));
        }
        let provider = fields.get("model").get("provider").text();
        let known = registry.models.iter().filter(|model| Some(&model.id) == entity.model.as_ref());
        match known.max_by_key(|model| provider.starts_with(&model.provider)) {
            Some(model) => blueprint.model = model.clone(),
            None => lost.extend(entity.model.clone().map(Loss::UnregisteredModel)),
        }
        blueprint.tools = tools(&entity, fields.get("tools").get("tools"), registry, &mut lost);
        for member in &entity.members {
            match registry.members.contains(&member.key.id) {
                true => blueprint.members.push(Pick::of_member(&member.key)),
                false => lost.push(Loss::UnregisteredMember(member.name.clone())),
            }
        }
        if let Some(knowledge) = &entity.knowledge {
            match server.knowledge_name(knowledge).filter(|name| registry.knowledge.contains(name)) {
                Some(name) => blueprint.knowledge = name,
                None => lost.push(Loss::Knowledge),
            }
        }
        if entity.has_memory {
            blueprint.memory = DEFAULT_MEMORY.into();
            lost.push(Loss::MemoryManager);
        }
        lost.push(Loss::Undescribed);
        Some((blueprint, lost))
    }
}

fn settings(fields: &Fields, registry: &Registry, lost: &mut Vec<Loss>) -> Vec<(String, JsonBuf)> {
    let mut config = Vec::new();
    for group in GROUPS {
        for (key, value) in fields.get(group).fields().iter() {
            if !NOT_SETTINGS.split(' ').any(|other| other == key) {
                config.push((key.to_owned(), value.into()));
            }
        }
    }
    for key in ["description", "role", "mode", "metadata", "input_schema"] {
        config.extend(fields.get(key).present().map(|value| (key.to_owned(), value.into())));
    }
    let response = fields.get("response_settings");
    match response.get("output_schema_name").some_text() {
        Some(name) if registry.schemas.contains(&name) => config.push(("output_schema".into(), JsonBuf::of(&name))),
        Some(name) => lost.push(Loss::UnregisteredSchema(name)),
        None => {}
    }
    let unstorable = [
        (Loss::ReasoningModel, fields.get("reasoning").get("reasoning_model")),
        (Loss::ParserModel, response.get("parser_model")),
        (Loss::Examples, fields.get("extra_messages").get("additional_input")),
        (Loss::Introduction, fields.get("introduction")),
    ];
    lost.extend(unstorable.iter().filter(|(_, value)| value.present().is_some()).map(|(what, _)| what.clone()));
    config
}

fn tools(entity: &Entity, described: Json, registry: &Registry, lost: &mut Vec<Loss>) -> Vec<Pick> {
    // The description names no toolkits, so a tool is taken from the one that has most in common with the entity.
    let shared = |toolkit: &Toolkit| toolkit.tools.iter().filter(|tool| entity.tools.contains(&tool.name)).count();
    let likeness = |toolkit: &Toolkit| (shared(toolkit) == toolkit.tools.len(), shared(toolkit));
    let mut picks = Vec::new();
    for tool in described.objects() {
        let name = tool.first_text(&["name", "type"]).unwrap_or_default();
        let offers: Vec<_> = registry
            .toolkits
            .iter()
            .filter_map(|toolkit| Some((toolkit, toolkit.tools.iter().find(|spec| spec.name == name)?)))
            .collect();
        let best = offers.iter().map(|(toolkit, _)| likeness(toolkit)).max();
        let mut likeliest = offers.iter().filter(|(toolkit, _)| Some(likeness(toolkit)) == best);
        match likeliest.next() {
            Some((toolkit, _)) if likeliest.any(|(other, _)| other.name != toolkit.name) => {
                lost.push(Loss::AmbiguousTool(name));
            }
            Some((toolkit, spec)) => {
                let pick = Pick::of_tool(toolkit, spec);
                // With the safeguards that this entity has for it.
                let toolkit = (!toolkit.name.is_empty()).then(|| ("toolkit", JsonBuf::of(&toolkit.name)));
                picks.push(Pick { entry: tool.with(toolkit.as_slice()), ..pick });
            }
            None if is_built_in_tool(&name) => {}
            None => lost.push(Loss::UnregisteredTool(name)),
        }
    }
    picks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agno::entity::Kind;

    #[test]
    fn what_the_registry_lacks_is_named_and_the_rest_is_carried_over() {
        let registry = Registry::of_json(
            r#"[{"type": "model", "name": "m", "metadata": {"provider": "P"}}, {"type": "tool", "name": "echo"}]"#,
        );
        let body = r#"{"id": "a", "name": "A", "model": {"model": "m", "provider": "P"},
            "tools": {"tools": [{"name": "echo"}, {"name": "secret"}, {"name": "get_chat_history"}]},
            "sessions": {"session_table": "t", "add_history_to_context": true, "num_history_runs": 7},
            "system_message": {"instructions": ["Be brief"]}, "response_settings": {"output_schema_name": "Out"}}"#;
        let key = EntityRef { kind: Kind::Agent, id: "a".into() };
        let (copy, lost) = Blueprint::from_code(&key, body, &registry, &ServerConfig::default()).unwrap();
        assert_eq!((copy.model.id.as_str(), copy.instructions.as_str(), copy.history_turns), ("m", "Be brief", 7));
        assert_eq!(copy.tools.iter().map(|tool| &tool.id).collect::<Vec<_>>(), ["echo"]);
        let expected =
            [Loss::UnregisteredSchema("Out".into()), Loss::UnregisteredTool("secret".into()), Loss::Undescribed];
        assert_eq!(lost, expected);
    }
}
