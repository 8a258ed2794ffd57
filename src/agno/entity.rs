//! What a server offers: its agents, teams and workflows, and how they are set up.

use serde::{Deserialize, Serialize};

use super::reply::filled;
use crate::json::{Fields, Json, JsonBuf, parse_as};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Agent,
    Team,
    Workflow,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Agent, Self::Team, Self::Workflow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Team => "team",
            Self::Workflow => "workflow",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub(super) fn id_and_name_keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Agent => ("agent_id", "agent_name"),
            Self::Team => ("team_id", "team_name"),
            Self::Workflow => ("workflow_id", "workflow_name"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EntityRef {
    pub kind: Kind,
    /// Empty where only the kind is known, as in the session lists of Agno 2.
    pub id: String,
}

impl EntityRef {
    /// The first of `kinds` that has its id in `fields`.
    pub(super) fn among(fields: &Fields, kinds: [Kind; 3]) -> Option<Self> {
        kinds.into_iter().find_map(|kind| Some(Self { kind, id: fields.get(kind.id_and_name_keys().0).some_text()? }))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub key: EntityRef,
    pub name: String,
    pub role: Option<String>,
    pub description: Option<String>,
    pub model: Option<String>,
    pub mode: Option<String>,
    pub db_id: Option<String>,
    pub tools: Vec<String>,
    pub members: Vec<Entity>,
    pub knowledge: Option<KnowledgePlace>,
    pub has_memory: bool,
    pub instructions: String,
    /// Its messages must be JSON of this schema.
    pub input_schema: Option<JsonBuf>,
    /// It is made anew for each request, from the run option `factory_input`.
    pub is_factory: bool,
    pub factory_schema: Option<JsonBuf>,
    /// A system message of its own takes the place of its instructions.
    pub has_own_system_message: bool,
    /// It lives in the server's database, not in its code.
    pub is_stored: bool,
    /// A stored one that cannot run until it is published.
    pub is_draft: bool,
    pub version: Option<u64>,
    /// It passes its messages to an agent on another server.
    pub is_a2a: bool,
    pub outage: Option<Outage>,
}

/// Why it cannot run, or runs without some of its tools. Only the management API adds this.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Outage {
    pub stops: bool,
    pub reason: String,
}

/// All that the server says of an entity's knowledge base is where its documents are listed.
#[derive(Clone, Debug, PartialEq)]
pub struct KnowledgePlace {
    db_id: String,
    table: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct KnowledgeReply {
    pub name: String,
    db_id: String,
    knowledge_table: String,
    table: String,
}

impl KnowledgeReply {
    pub fn place(&self) -> Option<KnowledgePlace> {
        let table = filled([self.knowledge_table.clone(), self.table.clone()])?;
        Some(KnowledgePlace { db_id: self.db_id.clone(), table })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EntityReply {
    id: String,
    name: String,
    role: String,
    description: String,
    mode: String,
    db_id: String,
    model: ModelReply,
    tools: ToolsReply,
    /// Only a team has the key.
    members: Option<Vec<EntityReply>>,
    knowledge: KnowledgeReply,
    memory: Option<JsonBuf>,
    system_message: PromptReply,
    input_schema: Option<JsonBuf>,
    is_factory: bool,
    factory_input_schema: Option<JsonBuf>,
    is_component: bool,
    stage: String,
    current_version: Option<u64>,
    runlane_outage: Option<Outage>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelReply {
    model: String,
    id: String,
    name: String,
    provider: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolsReply {
    tools: Vec<ToolReply>,
}

/// A provider's own tool has only a type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolReply {
    name: String,
    r#type: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PromptReply {
    instructions: JsonBuf,
    system_message: Option<JsonBuf>,
    build_context: Option<bool>,
}

impl EntityReply {
    fn into_entity(self, kind: Kind) -> Option<Entity> {
        let id = filled([self.id, self.name.clone()])?;
        let member = |member: Self| {
            let kind = if member.members.is_some() { Kind::Team } else { Kind::Agent };
            member.into_entity(kind)
        };
        let prompt = self.system_message;
        Some(Entity {
            name: filled([self.name]).unwrap_or_else(|| id.clone()),
            key: EntityRef { kind, id },
            role: filled([self.role]),
            description: filled([self.description]),
            model: filled([self.model.model, self.model.id, self.model.name]),
            mode: filled([self.mode]),
            db_id: filled([self.db_id]),
            tools: self.tools.tools.into_iter().filter_map(|tool| filled([tool.name, tool.r#type])).collect(),
            members: self.members.into_iter().flatten().filter_map(member).collect(),
            knowledge: self.knowledge.place(),
            has_memory: self.memory.is_some(),
            instructions: lines(prompt.instructions.json()),
            input_schema: self.input_schema.filter(|_| !self.is_factory),
            is_factory: self.is_factory,
            factory_schema: self.factory_input_schema,
            has_own_system_message: prompt.system_message.is_some() || prompt.build_context == Some(false),
            is_stored: self.is_component,
            is_draft: self.stage == "draft",
            version: self.current_version,
            is_a2a: self.model.provider == "A2A",
            outage: self.runlane_outage,
        })
    }
}

impl Entity {
    /// `None` unless `body` is a list.
    pub fn parse_list(kind: Kind, body: &str) -> Option<Vec<Self>> {
        Some(parse_as::<Vec<EntityReply>>(body)?.into_iter().filter_map(|one| one.into_entity(kind)).collect())
    }

    pub fn parse(kind: Kind, body: &str) -> Option<Self> {
        parse_as::<EntityReply>(body)?.into_entity(kind)
    }

    /// Whether a system prompt could have been made from today's instructions.
    pub fn could_have_written(&self, system_prompt: &str) -> bool {
        // The server fills in what is in braces.
        let mut fixed_lines = self.instructions.lines().filter(|line| !line.contains('{'));
        self.has_own_system_message || fixed_lines.all(|line| system_prompt.contains(line.trim()))
    }

    /// Without those that Agno adds for its settings.
    pub fn own_tools(&self) -> Vec<String> {
        self.tools.iter().filter(|name| !is_built_in_tool(name)).cloned().collect()
    }

    /// This entity or one of its members, at any depth.
    pub fn find(&self, id: &str) -> Option<&Self> {
        if self.key.id == id { Some(self) } else { self.members.iter().find_map(|member| member.find(id)) }
    }
}

pub(super) fn is_built_in_tool(name: &str) -> bool {
    const BUILT_IN: &str = "search_knowledge_base add_to_knowledge get_chat_history search_chat_history \
        get_tool_call_history update_user_memory search_past_sessions read_past_session delegate_task_to_member \
        delegate_task_to_members get_member_information create_task update_task_status list_tasks add_task_note \
        execute_task execute_tasks_parallel mark_all_complete";
    BUILT_IN.split(' ').any(|built_in| built_in == name)
}

/// Instructions are a text or a list of texts.
pub(super) fn lines(value: Json) -> String {
    if value.is_container() { value.texts().join("\n") } else { value.text() }
}
