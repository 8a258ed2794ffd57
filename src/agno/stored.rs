//! Runs as the server stores them.

use std::time::UNIX_EPOCH;

use super::event::{Event, Metrics, Origin, Outcome};
use super::media::Media;
use super::pause::{Decision, Pause};
use super::tool::ToolCall;
use crate::json::{Fields, Json, JsonBuf, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoredStatus {
    Running,
    Paused,
    Completed,
    Cancelled,
    Failed,
    /// Replaced by a later run.
    Regenerated,
}

#[derive(Clone, Debug)]
pub struct StoredRun {
    pub origin: Origin,
    pub status: StoredStatus,
    pub prompt: String,
    regenerated_from: Option<String>,
    pub attachments: Vec<Media>,
    /// Milliseconds, as exact as a second.
    pub started_at: Option<f64>,
    /// One for each model call.
    pub replies: Vec<ModelReply>,
    pub outcome: Outcome,
    pub decisions: Vec<Decision>,
    pub pause: Pause,
    /// Those of the run and of its members, mostly without their text. Only top-level runs have any.
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Default)]
pub struct ModelReply {
    pub reasoning: String,
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub metrics: Metrics,
}

impl StoredRun {
    /// `None` unless `body` is a list.
    pub fn parse_list(body: &str) -> Option<Vec<Self>> {
        let mut rows: Vec<_> = Json::parse_items(body)?.into_iter().map(|row| Self::read(&row.fields())).collect();
        keep_answers_not_replaced(&mut rows);
        Some(rows)
    }

    pub fn of_row(row: &JsonBuf) -> Self {
        Self::read(&row.json().fields())
    }

    pub fn parse(body: &str) -> Option<Self> {
        Fields::parse(body).map(|fields| Self::read(&fields))
    }

    fn read(fields: &Fields) -> Self {
        let status = match fields.text("status").to_uppercase().as_str() {
            "PENDING" | "RUNNING" => StoredStatus::Running,
            "PAUSED" => StoredStatus::Paused,
            "CANCELLED" => StoredStatus::Cancelled,
            "ERROR" => StoredStatus::Failed,
            "REGENERATED" => StoredStatus::Regenerated,
            _ => StoredStatus::Completed,
        };
        let messages: Vec<_> =
            fields.get("messages").objects().filter(|one| !one.get("from_history").is_true()).collect();
        let first_prompt = messages.iter().find(|message| message.text("role") == "user");
        let prompt = [fields.get("run_input"), fields.get("input").get("input_content")]
            .into_iter()
            .chain(first_prompt.map(|message| message.get("content")))
            .find_map(Json::present);
        let events: Vec<_> =
            fields.get("events").objects().map(|event| Event::read(&event.text("event"), &event)).collect();
        let first_time = events.first().and_then(|event| event.created_at);
        let mut replies = replies(&messages, fields.get("tools"));
        if matches!(status, StoredStatus::Failed | StoredStatus::Cancelled) {
            replies.extend(unfinished_reply(&replies, &fields.text("reasoning_content")));
        }
        Self {
            origin: Origin::read(fields),
            status,
            prompt: prompt.map(Json::display).unwrap_or_default(),
            attachments: Media::all_in(&fields.get("input_media").fields()),
            regenerated_from: fields.get("regenerated_from").some_text(),
            started_at: first_time
                .or_else(|| time(first_prompt?.get("created_at")))
                .or_else(|| time(fields.get("created_at"))),
            replies,
            outcome: Outcome::read(fields),
            decisions: ["tools", "step_requirements"]
                .iter()
                .flat_map(|key| Decision::all_in(key, fields.get(key)))
                .collect(),
            pause: if status == StoredStatus::Paused { Pause::read(fields) } else { Pause::default() },
            events,
        }
    }
}

impl Outcome {
    pub fn member_runs(&self) -> Vec<StoredRun> {
        self.members.json().objects().map(|member| StoredRun::read(&member)).collect()
    }
}

/// Milliseconds, from seconds or from ISO 8601.
fn time(value: Json) -> Option<f64> {
    let of_text =
        || Some(humantime::parse_rfc3339_weak(&value.text()).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs_f64());
    value.number().or_else(of_text).map(|seconds| seconds * 1000.0)
}

/// The server marks an answer as replaced even if its regeneration failed, and then stores its text as the failure's.
fn keep_answers_not_replaced(rows: &mut [StoredRun]) {
    for new in 0..rows.len() {
        let Some(from) = &rows[new].regenerated_from else { continue };
        let Some(old) = rows.iter().position(|row| row.origin.run_id == *from) else { continue };
        let has_failed = matches!(rows[new].status, StoredStatus::Failed | StoredStatus::Cancelled);
        if has_failed && rows[new].outcome.output.text == rows[old].outcome.output.text {
            rows[new].outcome.output = Default::default();
        }
        if has_failed && rows[old].status == StoredStatus::Regenerated {
            rows[old].status = StoredStatus::Completed;
        } else if !has_failed && rows[old].status == StoredStatus::Completed {
            rows[old].status = StoredStatus::Regenerated;
        }
    }
}

/// `messages` has the order of what happened, and `tools` the state of each call.
fn replies(messages: &[Fields], tools: Json) -> Vec<ModelReply> {
    let tools: Vec<_> = tools.objects().map(|tool| ToolCall::read(&tool)).collect();
    let mut replies: Vec<ModelReply> = Vec::new();
    for message in messages {
        match message.text("role").as_str() {
            "assistant" | "model" => replies.push(ModelReply {
                reasoning: message.text("reasoning_content"),
                text: message_text(message.get("content")),
                calls: message.get("tool_calls").objects().map(|call| requested_call(&call, &tools)).collect(),
                metrics: Metrics::read(&message.get("metrics").fields()),
            }),
            "tool" => {
                let id = message.text("tool_call_id");
                if let Some(call) =
                    replies.last_mut().and_then(|reply| reply.calls.iter_mut().find(|call| call.id == id))
                {
                    call.result = Some(message.get("content").into());
                    call.failed = message.get("tool_call_error").is_true();
                }
            }
            _ => {}
        }
    }
    replies
}

/// A model call that was cut short has no message, but its reasoning is in the run's.
fn unfinished_reply(replies: &[ModelReply], all_reasoning: &str) -> Option<ModelReply> {
    let rest = replies.iter().try_fold(all_reasoning, |rest, reply| rest.strip_prefix(&reply.reasoning))?;
    (!rest.is_empty()).then(|| ModelReply { reasoning: rest.to_owned(), ..ModelReply::default() })
}

/// Some providers store a list of blocks.
pub(super) fn message_text(content: Json) -> String {
    match content.shape() {
        Shape::Array => content.items().into_iter().map(|block| block.text() + &block.get("text").text()).collect(),
        _ => content.text(),
    }
}

fn requested_call(call: &Fields, tools: &[ToolCall]) -> ToolCall {
    let (id, function) = (call.text("id"), call.get("function").fields());
    let state = tools.iter().find(|tool| tool.id == id).cloned().unwrap_or_default();
    let args = JsonBuf::parse(&function.get("arguments").display()).unwrap_or(state.args);
    ToolCall { id, name: function.text("name"), args, ..state }
}
