//! What a paused run asks, and how the answers go back.

mod decision;
mod field;
mod reply;

pub use decision::{Decision, Verdict};
pub use field::InputField;
pub use reply::{Answer, Reply};

use super::entity::{EntityRef, Kind};
use super::event::Output;
use super::tool::ToolCall;
use crate::json::{Fields, Json, JsonBuf};
use crate::phrase::Phrase;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pause {
    pub asks: Vec<Ask>,
    /// What the run wrote since it started or last went on.
    pub text: String,
    /// A workflow waits at this step, which failed. No route takes the decision that it waits for.
    pub failed_step: Option<String>,
    kind: Kind,
    /// The server wants its own objects back, whole, with the answers filled in.
    echo: JsonBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ask {
    pub subject: Subject,
    pub kind: AskKind,
    /// Tells it from all that the run asks before and after.
    id: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Tool { call: ToolCall, member: Option<String>, approval_id: Option<String> },
    Step { name: String, message: Option<String>, on_reject: OnReject },
}

/// What a workflow does when a step is rejected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnReject {
    GoOn,
    Retry,
    Cancel,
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
    /// The user must visit these, each an address and a reason.
    Links(Vec<(String, String)>),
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
            Kind::Team => {
                let requirements = fields.get("requirements");
                (requirements, Ask::of_requirements(requirements).into_iter().map(Ask::for_team).collect())
            }
            Kind::Workflow => {
                let all = fields.get("step_requirements");
                let mut earlier = all.items();
                let last = earlier.pop().unwrap_or(Json::NULL);
                (all, Ask::of_step(&last.fields(), earlier.len()))
            }
        };
        let failed_step = fields.get("paused_step_name").some_text().filter(|_| Vec::is_empty(&asks));
        Self { asks, text: Output::read(fields).without_notice().text, failed_step, kind, echo: echo.into() }
    }

    /// Equal for two readings of one pause, and different for the next pause of the same run.
    pub fn identity(&self) -> String {
        self.asks.iter().map(|ask| ask.id.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Ask {
    /// A team takes only the values that its model left open.
    fn for_team(mut self) -> Self {
        if let AskKind::Input(fields) = &mut self.kind {
            fields.iter_mut().for_each(|field| field.is_fixed = field.value.json().present().is_some());
        }
        self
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
            let mut fields = InputField::all_in(tool);
            // An MCP server's form marks what may be left out.
            if is_mid_call(tool) {
                fields.iter_mut().for_each(|field| _ = field.required.get_or_insert(true));
            }
            AskKind::Input(fields)
        } else if tool.get("requires_url_action").is_true() && tool.get("confirmed").flag().is_none() {
            let link = |link: Fields| (link.text("url"), link.text("message"));
            AskKind::Links(tool.get("url_requests").objects().map(link).collect())
        } else if tool.get("requires_confirmation").is_true() && tool.get("confirmed").flag().is_none() {
            AskKind::Confirm
        } else if tool.get("external_execution_required").is_true() {
            AskKind::External
        } else {
            return None;
        };
        let approval_id = tool.get("approval_id").some_text().filter(|_| tool.text("approval_type") == "required");
        let call = ToolCall::read(tool);
        // Some providers give each call the same id.
        let id = format!("{}#{}#{}#{}", call.id, call.name, tool.get("created_at").raw(), tool.text("pause_id"));
        Some(Self { subject: Subject::Tool { call, member, approval_id }, kind, id })
    }

    fn of_requirements(requirements: Json) -> Vec<Self> {
        let of_one = |one: Fields| Self::of_tool(&one.get("tool_execution").fields(), member_name(&one));
        requirements.objects().filter_map(of_one).collect()
    }

    /// `earlier` is how many times the workflow has asked before.
    fn of_step(step: &Fields, earlier: usize) -> Vec<Self> {
        let wants = |flag| step.get(flag).is_true();
        let kind = if wants("requires_executor_input") {
            return Self::of_requirements(step.get("executor_requirements"));
        } else if !Decision::of_item("step_requirements", step).is_empty() {
            return Vec::new();
        } else if wants("requires_route_selection") {
            AskKind::Questions(vec![Question {
                text: Phrase::WhichRoute.text(),
                multiple: wants("allow_multiple_selections"),
                options: step.get("available_choices").texts().into_iter().map(|choice| (choice, None)).collect(),
            }])
        } else if wants("requires_output_review") {
            AskKind::Review { output: output_of(step.get("step_output")) }
        } else if wants("requires_user_input") {
            AskKind::Input(InputField::all_in(step))
        } else if wants("requires_confirmation") {
            AskKind::Confirm
        } else {
            return Vec::new();
        };
        // One step can ask many times: before and after its work, in each round, and when it is tried again.
        let marks = ["id", "step_id", "retry_count", "requires_output_review"].map(|key| step.get(key).display());
        let id = format!("{earlier}#{}", marks.join("#"));
        let on_reject = match step.text("on_reject").as_str() {
            "cancel" => OnReject::Cancel,
            "retry" => OnReject::Retry,
            _ => OnReject::GoOn,
        };
        let subject = Subject::Step { name: step.text("step_name"), message: step_message(step), on_reject };
        vec![Self { subject, kind, id }]
    }
}

/// The tool has started, and asks from inside its work.
fn is_mid_call(tool: &Fields) -> bool {
    tool.get("pause_source").present().is_some()
}

/// The output of a container is a line about itself, and its last step has the content.
fn output_of(step_output: Json) -> String {
    let last = std::iter::successors(Some(step_output), |output| output.get("steps").items().pop()).take(32).last();
    last.unwrap_or(step_output).get("content").display()
}

fn member_name(requirement: &Fields) -> Option<String> {
    requirement.first_text(&["member_agent_name", "member_agent_id"])
}

fn step_message(step: &Fields) -> Option<String> {
    step.first_text(&["output_review_message", "user_input_message", "confirmation_message"])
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
