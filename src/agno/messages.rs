//! A stored run's messages, as the replies of its model.

use super::event::Metrics;
use super::pause::{Decision, Verdict};
use super::tool::ToolCall;
use crate::json::{Fields, Json, JsonBuf, Shape};

#[derive(Clone, Debug, Default)]
pub struct ModelReply {
    pub reasoning: String,
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub metrics: Metrics,
    /// It came from the run that this one regenerates or forks.
    pub is_copied: bool,
    /// It holds what a separate reasoning model thought beforehand.
    pub is_forethought: bool,
}

/// Where the run's prompt is among its messages. Before it are the system prompt, earlier turns and examples.
pub(super) fn prompt_index(messages: &[Fields], prompt: Json) -> usize {
    let prompt = prompt.text();
    let is_own = |message: &Fields| message.text("role") == "user" && !message.get("from_history").is_true();
    let has_prompt = |message: &Fields| is_own(message) && message_text(message.get("content")).contains(&prompt);
    messages.iter().position(has_prompt).or_else(|| messages.iter().position(is_own)).unwrap_or(0)
}

/// Stands in an export for the instructions, which it may leave out.
pub(super) const ROUTER_KEY: &str = "runlane_is_router";

/// Until its member has finished, only a team's instructions tell that it is in route mode.
pub(super) fn is_router(run: &Fields) -> bool {
    let instructions = || Some(run.get("messages").objects().next()?.text("content"));
    let is_team = run.get("team_id").present().is_some();
    run.get(ROUTER_KEY).is_true() || (is_team && instructions().is_some_and(|text| text.contains(" in route mode")))
}

/// Whether the model or a tool wrote it in this run.
pub(super) fn is_output(message: &Fields) -> bool {
    matches!(message.text("role").as_str(), "assistant" | "model" | "tool") && !message.get("from_history").is_true()
}

/// The messages have the order of what happened, and the run's `tools` the state of each call.
pub(super) fn replies(run: &Fields, messages: &[Fields], prompt_at: usize) -> Vec<ModelReply> {
    let tools: Vec<_> = run.get("tools").objects().map(|tool| ToolCall::read(&tool)).collect();
    let copied = run.get("forked_from_message_index").count().unwrap_or(0) as usize;
    let mut replies: Vec<ModelReply> = Vec::new();
    for (at, message) in messages.iter().enumerate().skip(prompt_at).filter(|(_, message)| is_output(message)) {
        if message.text("role") != "tool" {
            replies.push(ModelReply::read(message, &tools, at < copied));
            continue;
        }
        let id = message.text("tool_call_id");
        if let Some(call) = replies.last_mut().and_then(|reply| reply.calls.iter_mut().find(|call| call.id == id)) {
            call.result = Some(message.get("content").into());
            call.failed = message.get("tool_call_error").is_true();
        }
    }
    replies
}

/// Agno 2 forgets the calls that a later answer left out, and keeps only the message that told the model of a refusal.
pub(super) fn forgotten_rejections(run: &Fields, messages: &[Fields]) -> Vec<Decision> {
    let failed = messages.iter().filter(|message| message.get("tool_call_error").is_true());
    let is_kept = |id: &str| run.get("tools").objects().any(|tool| tool.text("tool_call_id") == id);
    let rejection = |message: &Fields| {
        let call_id = message.get("tool_call_id").some_text().filter(|id| !is_kept(id))?;
        Some(Decision::Tool { call_id, verdict: Verdict::rejected(message.get("content")) })
    };
    failed.filter_map(rejection).collect()
}

impl ModelReply {
    fn read(message: &Fields, tools: &[ToolCall], is_copied: bool) -> Self {
        let reasoning = message.text("reasoning_content");
        let text = message_text(message.get("content"));
        let metrics = Metrics::read(&message.get("metrics").fields());
        let is_forethought = text.starts_with("<thinking>") && !reasoning.is_empty() && metrics.total_tokens.is_none();
        Self {
            reasoning,
            text: if is_forethought { String::new() } else { text },
            calls: message.get("tool_calls").objects().map(|call| requested_call(&call, tools)).collect(),
            // The run that it was copied from has paid for it.
            metrics: if is_copied { Metrics::default() } else { metrics },
            is_copied,
            is_forethought,
        }
    }
}

/// Some providers store a list of blocks.
pub(super) fn message_text(content: Json) -> String {
    match content.shape() {
        Shape::Array => content.items().into_iter().map(|block| block.text() + &block.get("text").text()).collect(),
        _ => content.text(),
    }
}

fn requested_call(call: &Fields, tools: &[ToolCall]) -> ToolCall {
    let id = call.text("id");
    let function = call.get("function").fields();
    let state = tools.iter().find(|tool| tool.id == id).cloned().unwrap_or_default();
    let args = JsonBuf::parse(&function.get("arguments").display()).unwrap_or(state.args);
    ToolCall { id, name: function.text("name"), args, ..state }
}
