//! The events of a run. Agents, teams and workflows share one set: their prefixes end here.

use super::entity::{EntityRef, Kind};
use super::media::Media;
use super::pause::{Decision, Pause};
use super::source::Evidence;
use super::step::{StepEvent, StepFailure};
use super::tool::ToolCall;
use super::voice::Spoken;
use crate::json::{Fields, Json, JsonBuf, Shape};
use crate::phrase::Phrase;

/// With this in its provider's data, the management API marks a remote agent's corrected answer.
pub(super) const REPLACES_TEXT: &str = "replaces_text";

#[derive(Clone, Debug)]
pub struct Event {
    pub origin: Origin,
    /// Its number in a stream that can be resumed.
    pub index: Option<u64>,
    /// The server's clock, in milliseconds but only as exact as a second.
    pub created_at: Option<f64>,
    pub kind: EventKind,
}

/// The run that an event belongs to. An empty `run_id` means the run that the user started.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub run_id: String,
    pub parent_run_id: Option<String>,
    pub step_id: Option<String>,
    pub entity: Option<EntityRef>,
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub enum EventKind {
    Started {
        model: Option<String>,
    },
    Continued,
    ModelStarted {
        model: Option<String>,
    },
    ModelCompleted(Metrics),
    Delta {
        reasoning: String,
        output: Output,
    },
    /// A remote agent has put this in the place of all that it said.
    Replaced(String),
    ReasoningStep {
        title: String,
        text: String,
    },
    ToolStarted(ToolCall),
    ToolCompleted {
        call: ToolCall,
        media: Vec<Media>,
    },
    ToolFailed {
        call: ToolCall,
        error: String,
    },
    ToolProgress {
        call_id: String,
        report: JsonBuf,
    },
    /// An event of the user's own, from a tool or from a step.
    Reported {
        call_id: String,
        step_id: String,
        report: JsonBuf,
    },
    Tasks(Vec<Task>),
    /// It may have rewritten the answer.
    PostHookRan,
    /// Questions that the user might ask next.
    Followups(Vec<String>),
    Step(StepEvent),
    /// A workflow stopped at a step. What it asks comes with `Paused`, or only in history.
    StepPaused {
        step_name: String,
        /// The step has done its work, and its output is to be judged.
        is_review: bool,
    },
    /// All that a workflow's own agent said, some of it after the workflow had completed.
    WorkflowAgentSaid(String),
    Paused(Pause),
    /// Not sent by the server: read from the answer to a pause.
    Decided(Decision),
    Completed(Box<Outcome>),
    Failed(String),
    Cancelled(Output),
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub text: String,
    pub structured: Option<JsonBuf>,
    pub media: Vec<Media>,
    pub evidence: Vec<Evidence>,
    pub spoken: Option<Spoken>,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub output: Output,
    pub metrics: Metrics,
    /// The model that was used last, which may be a fallback.
    pub model: Option<String>,
    pub failed_steps: Vec<StepFailure>,
    /// The complete runs of a team's members, unread: only history needs them.
    pub members: JsonBuf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics {
    pub seconds: Option<f64>,
    pub first_token_seconds: Option<f64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub total_tokens: Option<u64>,
    pub cost: Option<f64>,
}

/// An entry on the list of a team in tasks mode. An update leaves out what did not change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Task {
    pub id: String,
    pub title: Option<String>,
    pub assignee: Option<String>,
    pub status: Option<TaskStatus>,
    pub dependencies: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaskStatus {
    Pending,
    Blocked,
    InProgress,
    Completed,
    Failed,
    Cancelled,
}

impl Event {
    pub fn read(name: &str, fields: &Fields) -> Self {
        // A workflow's own agent speaks for it, and has no run in history.
        let is_workflows_own = fields.get("workflow_agent").is_true() || name == "WorkflowAgentCompleted";
        Self {
            origin: if is_workflows_own { Origin::default() } else { Origin::read(fields) },
            index: fields.get("event_index").count(),
            created_at: fields.get("created_at").number().map(|seconds| seconds * 1000.0),
            kind: EventKind::read(name.strip_prefix("Team").unwrap_or(name), fields),
        }
    }

    pub fn new(origin: Origin, kind: EventKind) -> Self {
        Self { origin, index: None, created_at: None, kind }
    }
}

impl Origin {
    pub(super) fn read(fields: &Fields) -> Self {
        let entity = EntityRef::among(fields, Kind::ALL);
        Self {
            run_id: fields.text("run_id"),
            parent_run_id: fields.get("parent_run_id").some_text(),
            // A nested workflow names only the step around it.
            step_id: fields.first_text(&["step_id", "parent_step_id"]),
            name: entity.as_ref().and_then(|entity| fields.get(entity.kind.id_and_name_keys().1).some_text()),
            entity,
        }
    }
}

impl EventKind {
    fn read(name: &str, fields: &Fields) -> Self {
        let call = || ToolCall::read(&fields.get("tool").fields());
        let done = |call| Self::ToolCompleted { call, media: Vec::new() };
        let model = || fields.get("model").some_text();
        match name {
            "RunContent" if fields.get("model_provider_data").get(REPLACES_TEXT).is_true() => {
                Self::Replaced(fields.text("content"))
            }
            "RunContent" | "ReasoningContentDelta" => {
                let mut output = Output::read(fields);
                if let Some(spoken) = &mut output.spoken {
                    // An agent sends what is new, and a team all that it has said.
                    spoken.is_whole = fields.text("event").starts_with("Team");
                }
                Self::Delta { reasoning: fields.text("reasoning_content"), output }
            }
            "RunStarted" | "WorkflowStarted" | "WorkflowAgentStarted" => Self::Started { model: model() },
            "WorkflowAgentCompleted" => Self::WorkflowAgentSaid(fields.text("content")),
            "RunContinued" | "StepContinued" | "StepExecutorContinued" => Self::Continued,
            "ModelRequestStarted" => Self::ModelStarted { model: model() },
            "ModelRequestCompleted" => Self::ModelCompleted(Metrics::read(fields)),
            "ReasoningStep" => {
                let step = fields.get("content").fields();
                let text = step.first_text(&["reasoning", "result", "action"]);
                Self::ReasoningStep { title: step.text("title"), text: text.unwrap_or_else(|| fields.text("content")) }
            }
            "ToolCallStarted" => Self::ToolStarted(call()),
            "ToolCallCompleted" => Self::ToolCompleted { call: call(), media: Media::all_in(fields) },
            "ToolCallError" => Self::ToolFailed { call: call(), error: fields.get("error").display() },
            "PostHookCompleted" => Self::PostHookRan,
            "FollowupsCompleted" => Self::Followups(fields.get("followups").texts()),
            // Work that the server does for a run takes time and has a result, as a tool does.
            "MemoryUpdateStarted" => Self::ToolStarted(chore(Phrase::UpdateMemory, fields, "")),
            "MemoryUpdateCompleted" => done(chore(Phrase::UpdateMemory, fields, "memories")),
            "SessionSummaryStarted" => Self::ToolStarted(chore(Phrase::SummariseSession, fields, "")),
            "SessionSummaryCompleted" => done(chore(Phrase::SummariseSession, fields, "session_summary")),
            "CompactionStarted" => Self::ToolStarted(chore(Phrase::CompactHistory, fields, "")),
            "CompactionCompleted" => {
                done(ToolCall { result: Some(own_fields(fields)), ..chore(Phrase::CompactHistory, fields, "") })
            }
            "CompressionStarted" => Self::ToolStarted(chore(Phrase::CompressResults, fields, "")),
            "CompressionCompleted" => {
                done(ToolCall { result: Some(own_fields(fields)), ..chore(Phrase::CompressResults, fields, "") })
            }
            "ToolCallUpdated" => {
                Self::ToolProgress { call_id: call().id, report: fields.get("tool").get("progress").into() }
            }
            "CustomEvent" | "StepProgress" => Self::Reported {
                call_id: fields.text("tool_call_id"),
                step_id: fields.text("step_id"),
                report: own_fields(fields),
            },
            "TaskCreated" | "TaskUpdated" => Self::Tasks(vec![Task::read(fields)]),
            "TaskStateUpdated" => Self::Tasks(fields.get("tasks").objects().map(|task| Task::read(&task)).collect()),
            "RunPaused" | "WorkflowPaused" => Self::Paused(Pause::read(fields)),
            "StepPaused" | "RouterPaused" | "ConditionPaused" | "StepExecutorPaused" | "StepOutputReview" => {
                Self::StepPaused { step_name: fields.text("step_name"), is_review: name == "StepOutputReview" }
            }
            "RunCompleted" | "WorkflowCompleted" => Self::Completed(Box::new(Outcome::read(fields))),
            "RunError" | "WorkflowError" => {
                let message = fields.get("error").present().unwrap_or(fields.get("content")).display();
                Self::Failed(message)
            }
            "RunCancelled" | "WorkflowCancelled" => Self::Cancelled(Output::read(fields).without_notice()),
            _ => StepEvent::read(name, fields).map_or(Self::Other, Self::Step),
        }
    }
}

fn chore(name: Phrase, fields: &Fields, result_key: &str) -> ToolCall {
    let result = fields.get(result_key).present().map(JsonBuf::from);
    ToolCall {
        id: name.text(),
        name: name.text(),
        args: Json::EMPTY.into(),
        result,
        is_chore: true,
        ..ToolCall::default()
    }
}

/// What a tool put in its event, without the fields that every event has.
fn own_fields(fields: &Fields) -> JsonBuf {
    const COMMON: &str = "created_at event event_index agent_id agent_name team_id team_name workflow_id \
        workflow_name run_id parent_run_id workflow_run_id session_id step_id step_name step_index nested_depth \
        tool_call_id parent_step_id";
    JsonBuf::object(fields.iter().filter(|(key, _)| !COMMON.split(' ').any(|common| common == *key)))
}

impl Output {
    pub(super) fn read(fields: &Fields) -> Self {
        let content = fields.get("content");
        Self {
            text: if content.is_container() { String::new() } else { content.display() },
            structured: content.is_container().then(|| content.into()),
            media: Media::all_in(fields),
            evidence: Evidence::all_in(fields),
            spoken: Spoken::read(fields.get("response_audio")),
        }
    }

    /// The server puts a notice where a run that was cancelled or paused had no text.
    pub fn without_notice(mut self) -> Self {
        const STARTS: [&str; 4] =
            ["Operation cancelled by user", "Workflow cancelled", "I have tools to execute", "Team run paused"];
        let is_cancel_notice = self.text.starts_with("Run ") && self.text.ends_with(" was cancelled");
        let is_member_notice = self.text.starts_with("Member '") && self.text.contains("requires human input");
        if is_cancel_notice || is_member_notice || STARTS.iter().any(|start| self.text.starts_with(start)) {
            self.text.clear();
        }
        self
    }
}

impl Outcome {
    pub(super) fn read(fields: &Fields) -> Self {
        let members = fields.get("member_responses");
        let metrics = fields.get("metrics").fields();
        Self {
            output: Output::read(fields),
            metrics: Metrics::read(&metrics),
            model: metrics.get("details").get("model").items().pop().and_then(|model| model.get("id").some_text()),
            failed_steps: StepFailure::all_in(fields.get("step_results")),
            members: if members.shape() == Shape::Array { members.into() } else { JsonBuf::default() },
        }
    }
}

impl Metrics {
    /// With the tokens and cost of both put together by `join`.
    pub fn joined(self, other: Self, join: fn(f64, f64) -> f64) -> Self {
        let both = |one: Option<f64>, other: Option<f64>| one.into_iter().chain(other).reduce(join);
        let tokens = |one: Option<u64>, other: Option<u64>| {
            both(one.map(|count| count as f64), other.map(|count| count as f64)).map(|count| count as u64)
        };
        Self {
            input_tokens: tokens(self.input_tokens, other.input_tokens),
            output_tokens: tokens(self.output_tokens, other.output_tokens),
            total_tokens: tokens(self.total_tokens, other.total_tokens),
            cost: both(self.cost, other.cost),
            ..self
        }
    }

    pub(super) fn read(fields: &Fields) -> Self {
        Self {
            seconds: fields.get("duration").number(),
            first_token_seconds: fields.get("time_to_first_token").number(),
            input_tokens: fields.get("input_tokens").count(),
            output_tokens: fields.get("output_tokens").count(),
            total_tokens: fields.get("total_tokens").count(),
            cost: fields.get("cost").number(),
        }
    }
}

impl Task {
    fn read(fields: &Fields) -> Self {
        Self {
            id: fields.first_text(&["task_id", "id"]).unwrap_or_default(),
            title: fields.get("title").some_text(),
            assignee: fields.get("assignee").some_text(),
            status: match fields.text("status").as_str() {
                "pending" => Some(TaskStatus::Pending),
                "blocked" => Some(TaskStatus::Blocked),
                "in_progress" => Some(TaskStatus::InProgress),
                "completed" => Some(TaskStatus::Completed),
                "failed" => Some(TaskStatus::Failed),
                "cancelled" => Some(TaskStatus::Cancelled),
                _ => None,
            },
            dependencies: fields.get("dependencies").texts(),
        }
    }
}
