//! What the server kept of a run beyond its transcript: the model's messages, and the session's state.

use super::event::Metrics;
use super::frames::Raw;
use super::media::Media;
use super::messages::message_text;
use crate::json::{Fields, Json, JsonBuf, Shape};

/// AgentOS writes these into every state.
const BOOKKEEPING: [&str; 3] = ["current_session_id", "current_run_id", "current_user_id"];

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub role: String,
    pub reasoning: String,
    pub text: String,
    /// Each call's name and arguments.
    pub calls: Vec<(String, String)>,
    pub media: Vec<String>,
    pub is_history: bool,
    pub metrics: Metrics,
}

/// One request to the model, which also saw the messages of the calls before it.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelCall {
    pub added: Vec<Message>,
    /// `None` for messages that got no reply.
    pub reply: Option<Message>,
}

/// A key of the state, with its value before and after.
pub type StateChange = (String, Option<JsonBuf>, Option<JsonBuf>);

/// A row's own id and its parent's.
pub fn ids_of(row: Json) -> [String; 2] {
    let fields = row.fields();
    [fields.text("run_id"), fields.text("parent_run_id")]
}

/// The events that are stored in a row.
pub fn events_of(row: Json) -> Vec<Raw> {
    let raw = |event: Json| Raw { name: event.get("event").text(), data: event.raw().into() };
    row.get("events").items().into_iter().map(raw).collect()
}

/// The value of `key` for a run. A member may have no row, only a copy inside its team's row or last event.
fn find<'a>(sources: &[Json<'a>], run_id: &str, key: &str) -> Option<Json<'a>> {
    let mut pending: Vec<Json> = sources.iter().rev().copied().collect();
    while let Some(source) = pending.pop() {
        let fields = source.fields();
        if let Some(found) = fields.get(key).present().filter(|_| fields.text("run_id") == run_id) {
            return Some(found);
        }
        pending.extend(
            ["member_responses", "step_executor_runs", "events"].iter().flat_map(|key| fields.get(key).items()),
        );
    }
    None
}

/// `sources` are rows and events. Empty if they hold no messages for the run.
pub fn model_calls(sources: &[Json], run_id: &str) -> Vec<ModelCall> {
    let mut calls = Vec::new();
    let mut added = Vec::new();
    for message in
        find(sources, run_id, "messages").unwrap_or(Json::NULL).objects().map(|fields| Message::read(&fields))
    {
        // An export leaves such a one in the place of each that it leaves out.
        if message.role.is_empty() {
            continue;
        }
        if matches!(message.role.as_str(), "assistant" | "model") && !message.is_history {
            calls.push(ModelCall { added: std::mem::take(&mut added), reply: Some(message) });
        } else {
            added.push(message);
        }
    }
    calls.extend((!added.is_empty()).then_some(ModelCall { added, reply: None }));
    calls
}

impl Message {
    fn read(fields: &Fields) -> Self {
        let call =
            |call: Fields| (call.get("function").get("name").text(), call.get("function").get("arguments").display());
        let content = fields.get("content");
        Self {
            role: fields.text("role"),
            reasoning: fields.text("reasoning_content"),
            text: Some(message_text(content)).filter(|text| !text.is_empty()).unwrap_or_else(|| content.display()),
            calls: fields.get("tool_calls").objects().map(call).collect(),
            media: Media::all_in(fields).into_iter().map(|media| media.name).collect(),
            is_history: fields.get("from_history").is_true(),
            metrics: Metrics::read(&fields.get("metrics").fields()),
        }
    }
}

/// The session's state when the run ended.
pub fn state_after(sources: &[Json], run_id: &str) -> Option<JsonBuf> {
    let state = find(sources, run_id, "session_state").filter(|state| state.shape() == Shape::Object)?;
    Some(JsonBuf::object(state.fields().iter().filter(|(key, _)| !BOOKKEEPING.contains(key))))
}

pub fn state_changes(before: Json, after: Json) -> Vec<StateChange> {
    let before = before.fields();
    let after = after.fields();
    let value =
        |fields: &Fields, key: &str| fields.iter().find(|(other, _)| *other == key).map(|(_, value)| value.into());
    let keys = after.iter().chain(before.iter().filter(|(key, _)| value(&after, key).is_none()));
    keys.map(|(key, _)| (key.to_owned(), value(&before, key), value(&after, key)))
        .filter(|(_, old, new)| old != new)
        .collect()
}
