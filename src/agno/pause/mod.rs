//! What a paused run asks, and how the answers go back.

mod decision;
mod reply;

pub use decision::{Decision, Verdict};
pub use reply::{Answer, Reply};

use super::entity::{EntityRef, Kind};
use super::tool::ToolCall;
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pause {
    pub asks: Vec<Ask>,
    kind: Kind,
    /// The server wants its own objects back, whole, with the answers filled in.
    echo: JsonBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ask {
    pub subject: Subject,
    pub kind: AskKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Tool { call: ToolCall, member: Option<String>, approval_id: Option<String> },
    Step { id: String, name: String, message: Option<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum AskKind {
    Confirm,
    Input(Vec<InputField>),
    Questions(Vec<Question>),
    /// The user runs the tool and gives its result.
    External,
    Review {
        output: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputField {
    pub name: String,
    /// A Python name, such as `str` or `int`.
    pub type_name: String,
    pub description: Option<String>,
    pub required: bool,
    /// What the model filled in, or null.
    pub value: JsonBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub multiple: bool,
    /// Label and description.
    pub options: Vec<(String, Option<String>)>,
}

impl Pause {
    /// From a paused event or a stored run.
    pub(super) fn read(fields: &Fields) -> Self {
        let kind = EntityRef::among(fields, Kind::ALL).unwrap_or_default().kind;
        let (echo, asks) = match kind {
            Kind::Agent => {
                let tools = fields.get("tools");
                (tools, tools.objects().filter_map(|tool| Ask::of_tool(&tool, None)).collect())
            }
            Kind::Team => (fields.get("requirements"), Ask::of_requirements(fields.get("requirements"))),
            Kind::Workflow => {
                let open = fields.get("step_requirements").items().pop().unwrap_or(Json::NULL);
                (fields.get("step_requirements"), Ask::of_step(&open.fields()))
            }
        };
        Self { asks, kind, echo: echo.into() }
    }

    /// Equal for two readings of one pause, and different for the next pause of the same run.
    pub fn identity(&self) -> String {
        self.asks.iter().map(Ask::id).collect::<Vec<_>>().join(" ")
    }
}

impl Ask {
    fn id(&self) -> &str {
        match &self.subject {
            Subject::Tool { call, .. } => &call.id,
            Subject::Step { id, .. } => id,
        }
    }

    fn of_tool(tool: &Fields, member: Option<String>) -> Option<Self> {
        if tool.get("result").present().is_some() {
            return None;
        }
        let wants_input = tool.get("requires_user_input").is_true() && !tool.get("answered").is_true();
        let questions: Vec<_> = tool.get("user_feedback_schema").objects().map(|one| Question::read(&one)).collect();
        let kind = if wants_input && !questions.is_empty() {
            AskKind::Questions(questions)
        } else if wants_input {
            AskKind::Input(InputField::all_in(tool))
        } else if tool.get("requires_confirmation").is_true() && tool.get("confirmed").flag().is_none() {
            AskKind::Confirm
        } else if tool.get("external_execution_required").is_true() {
            AskKind::External
        } else {
            return None;
        };
        let approval_id = tool.get("approval_id").some_text().filter(|_| tool.text("approval_type") == "required");
        Some(Self { subject: Subject::Tool { call: ToolCall::read(tool), member, approval_id }, kind })
    }

    fn of_requirements(requirements: Json) -> Vec<Self> {
        let of_one = |one: Fields| Self::of_tool(&one.get("tool_execution").fields(), member_name(&one));
        requirements.objects().filter_map(of_one).collect()
    }

    fn of_step(step: &Fields) -> Vec<Self> {
        let wants = |flag| step.get(flag).is_true();
        let kind = if wants("requires_executor_input") {
            return Self::of_requirements(step.get("executor_requirements"));
        } else if wants("requires_route_selection") {
            AskKind::Questions(vec![Question {
                text: "Which route should the workflow take?".into(),
                multiple: wants("allow_multiple_selections"),
                options: step.get("available_choices").texts().into_iter().map(|choice| (choice, None)).collect(),
            }])
        } else if wants("requires_output_review") {
            AskKind::Review { output: step.get("step_output").get("content").display() }
        } else if wants("requires_user_input") {
            AskKind::Input(InputField::all_in(step))
        } else if wants("requires_confirmation") {
            AskKind::Confirm
        } else {
            return Vec::new();
        };
        // A step that is rejected and tried again asks again under the same id.
        let id = format!("{}#{}", step.text("step_id"), step.get("retry_count").raw());
        vec![Self { subject: Subject::Step { id, name: step.text("step_name"), message: step_message(step) }, kind }]
    }
}

fn member_name(requirement: &Fields) -> Option<String> {
    requirement.first_text(&["member_agent_name", "member_agent_id"])
}

fn step_message(step: &Fields) -> Option<String> {
    step.first_text(&["output_review_message", "user_input_message", "confirmation_message"])
}

impl InputField {
    fn all_in(holder: &Fields) -> Vec<Self> {
        let read = |field: Fields| Self {
            name: field.text("name"),
            type_name: field.get("field_type").some_text().unwrap_or_else(|| "str".into()),
            description: field.get("description").some_text(),
            required: field.get("required").flag().unwrap_or(true),
            value: field.get("value").into(),
        };
        holder.get("user_input_schema").objects().map(read).collect()
    }
}

impl Question {
    fn read(fields: &Fields) -> Self {
        let option = |option: Fields| (option.text("label"), option.get("description").some_text());
        Self {
            text: fields.text("question"),
            multiple: fields.get("multi_select").is_true(),
            options: fields.get("options").objects().map(option).collect(),
        }
    }
}
