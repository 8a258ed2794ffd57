//! What a server offers: its agents, teams and workflows, and how they are set up.

use serde::{Deserialize, Serialize};

use crate::json::{Fields, Json, JsonBuf};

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
}

/// All that the server says of an entity's knowledge base is where its documents are listed.
#[derive(Clone, Debug, PartialEq)]
pub struct KnowledgePlace {
    db_id: String,
    table: String,
}

impl KnowledgePlace {
    pub(super) fn read(fields: &Fields) -> Option<Self> {
        Some(Self { db_id: fields.text("db_id"), table: fields.first_text(&["knowledge_table", "table"])? })
    }
}

impl Entity {
    const MAX_DEPTH: usize = 32;

    /// `None` unless `body` is a list.
    pub fn parse_list(kind: Kind, body: &str) -> Option<Vec<Self>> {
        Some(Json::parse_items(body)?.into_iter().filter_map(|item| Self::read(kind, &item.fields(), 0)).collect())
    }

    pub fn parse(kind: Kind, body: &str) -> Option<Self> {
        Self::read(kind, &Fields::parse(body)?, 0)
    }

    /// Whether a system prompt could have been made from today's instructions.
    pub fn could_have_written(&self, system_prompt: &str) -> bool {
        // The server fills in what is in braces.
        let mut fixed_lines = self.instructions.lines().filter(|line| !line.contains('{'));
        self.has_own_system_message || fixed_lines.all(|line| system_prompt.contains(line.trim()))
    }

    fn read(kind: Kind, fields: &Fields, depth: usize) -> Option<Self> {
        let id = fields.first_text(&["id", "name"])?;
        let members = fields.get("members").objects().filter(|_| depth < Self::MAX_DEPTH).filter_map(|member| {
            let kind = if member.get("members").present().is_some() { Kind::Team } else { Kind::Agent };
            Self::read(kind, &member, depth + 1)
        });
        let is_factory = fields.get("is_factory").is_true();
        let prompt = fields.get("system_message").fields();
        Some(Self {
            name: fields.get("name").some_text().unwrap_or_else(|| id.clone()),
            key: EntityRef { kind, id },
            role: fields.get("role").some_text(),
            description: fields.get("description").some_text(),
            model: fields.get("model").fields().first_text(&["model", "id", "name"]),
            mode: fields.get("mode").some_text(),
            db_id: fields.get("db_id").some_text(),
            tools: fields
                .get("tools")
                .get("tools")
                .objects()
                .filter_map(|tool| tool.first_text(&["name", "type"]))
                .collect(),
            members: members.collect(),
            knowledge: KnowledgePlace::read(&fields.get("knowledge").fields()),
            has_memory: fields.get("memory").present().is_some(),
            instructions: lines(prompt.get("instructions")),
            input_schema: fields.get("input_schema").present().filter(|_| !is_factory).map(JsonBuf::from),
            is_factory,
            factory_schema: fields.get("factory_input_schema").present().map(JsonBuf::from),
            has_own_system_message: prompt.get("system_message").present().is_some()
                || prompt.get("build_context").flag() == Some(false),
            is_stored: fields.get("is_component").is_true(),
            is_draft: fields.text("stage") == "draft",
            version: fields.get("current_version").count(),
            is_a2a: fields.get("model").get("provider").text() == "A2A",
        })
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

/// The steps of a workflow's detail, each with how deep it lies.
pub fn parse_steps(body: &str) -> Option<Vec<(usize, String)>> {
    let mut steps = Vec::new();
    let mut pending = vec![(0, Fields::parse(body)?)];
    while let Some((depth, step)) = pending.pop() {
        let runner = ["agent", "team"].iter().find_map(|key| step.get(key).get("name").some_text());
        let kind = Some(step.text("type").to_lowercase()).filter(|kind| kind != "step");
        let about = runner.or(kind).map(|about| format!(" · {about}")).unwrap_or_default();
        steps.extend((depth > 0).then(|| (depth - 1, step.text("name") + &about)));
        let inner: Vec<_> = ["steps", "else_steps", "choices"].iter().flat_map(|key| step.get(key).objects()).collect();
        pending.extend(inner.into_iter().rev().filter(|_| depth < Entity::MAX_DEPTH).map(|step| (depth + 1, step)));
    }
    Some(steps)
}

/// The version that `/info` reports. Agno 2 has no such route.
pub fn parse_version(info: &str) -> Option<String> {
    Fields::parse(info)?.get("agno_version").some_text()
}

/// When the server's process started, from `/health`.
pub fn parse_start_time(health: &str) -> Option<f64> {
    super::stored::time(Fields::parse(health)?.get("instantiated_at"))
}
