//! The part of an event or a row that goes into an export.
//!
//! The server repeats prompts, dependencies and earlier turns in many places, and adds places with each release.
//! So this names what is wanted, and everything else is left out.

use super::event::REPLACES_TEXT;
use super::messages::{ROUTER_KEY, is_output, is_router, prompt_index};
use super::stored::input_of;
use crate::json::{Fields, Json, JsonBuf, Shape};

/// What is nested deeper is dropped, since it cannot be checked.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Included {
    /// Every message that the model was sent for this run, with whatever the server added to it.
    pub system_prompts: bool,
    pub attachments: bool,
}

enum Rule {
    Keep,
    /// It holds more runs, events, steps or requirements.
    LookInside,
    Drop,
}

#[rustfmt::skip]
fn rule(key: &str) -> Rule {
    match key {
        // Who and when.
        "event" | "event_index" | "created_at" | "id" | "run_id" | "parent_run_id" | "workflow_run_id" | "session_id"
        | "user_id" | "agent_id" | "agent_name" | "team_id" | "team_name" | "workflow_id" | "workflow_name"
        | "workflow_agent" | "nested_depth" | "status" | "model" | "model_provider" | "regenerated_from"
        | "forked_from_run_id" | "forked_from_message_index"
        // What models and tools produced.
        | "content" | "content_type" | "reasoning_content" | "error" | "error_type" | "reason" | "tool" | "tools"
        | "image" | "images" | "videos" | "audio" | "response_audio" | "files" | "citations" | "references"
        | "followups" | "memories" | "session_summary" | "session_state" | "pre_hook_name" | "post_hook_name"
        // Figures.
        | "metrics" | "input_tokens" | "output_tokens" | "total_tokens" | "reasoning_tokens" | "time_to_first_token"
        | "cost" | "messages_compacted" | "tokens_before" | "tokens_after" | "archived" | "tool_results_compressed"
        | "original_size" | "compressed_size"
        // A team's tasks.
        | "task_id" | "title" | "assignee"
        // A workflow's steps.
        | "step_id" | "parent_step_id" | "step_name" | "step_index" | "step_type" | "success" | "iteration"
        | "max_iterations" | "should_continue" | "condition_result" | "selected_steps" | "paused_step_name"
        // Pauses and their answers.
        | "tool_execution" | "member_agent_id" | "member_agent_name" | "requires_confirmation" | "confirmed"
        | "confirmation_message" | "requires_user_input" | "user_input" | "user_input_message" | "user_input_schema"
        | "requires_route_selection" | "available_choices" | "allow_multiple_selections" | "selected_choices"
        | "requires_output_review" | "output_review_message" | "edited_output" | "rejection_feedback"
        | "requires_executor_input" | "on_reject" | "retry_count" => Rule::Keep,
        "events" | "member_responses" | "step_executor_runs" | "step_results" | "step_response" | "step_output"
        | "steps" | "iteration_results" | "tasks" | "requirements" | "step_requirements"
        | "executor_requirements" => Rule::LookInside,
        _ => Rule::Drop,
    }
}

impl Included {
    pub const ALL: Self = Self { system_prompts: true, attachments: true };

    /// For an event, a row, or the list that answered a pause.
    pub fn keep_of(self, value: Json) -> JsonBuf {
        self.keep_at(value, 0)
    }

    fn keep_at(self, value: Json, depth: usize) -> JsonBuf {
        match value.shape() {
            Shape::Array if depth < MAX_DEPTH => {
                JsonBuf::array(value.items().into_iter().map(|item| self.keep_at(item, depth + 1)))
            }
            Shape::Object if depth < MAX_DEPTH => self.keep_members(&value.fields(), depth),
            _ => JsonBuf::default(),
        }
    }

    fn keep_members(self, fields: &Fields, depth: usize) -> JsonBuf {
        // A tool's own report may have any key, and an answer to an agent is a list of its tool calls.
        let is_tools_own = fields.get("tool_call_id").present().is_some()
            || ["CustomEvent", "StepProgress"].contains(&fields.text("event").as_str());
        // A member's input can hold its team's earlier turns.
        let is_top_row = depth == 0 && fields.text("parent_run_id").is_empty() && fields.text("event").is_empty();
        let is_task = fields.get("title").present().is_some();
        let keep = |key, value: Json| match (key, rule(key)) {
            _ if is_tools_own => Some(value.into()),
            ("messages", _) => Some(self.keep_messages(fields)),
            ("run_input", _) if is_top_row => Some(value.into()),
            ("input_media", _) if is_top_row && self.attachments => Some(value.into()),
            ("dependencies", _) if is_task => Some(value.into()),
            ("model_provider_data", _) if value.get(REPLACES_TEXT).is_true() => {
                Some(JsonBuf::record(&[(REPLACES_TEXT, JsonBuf::of(&true))]))
            }
            (_, Rule::Keep) => Some(value.into()),
            (_, Rule::LookInside) => Some(self.keep_at(value, depth + 1)),
            (_, Rule::Drop) => None,
        };
        let mut kept: Vec<_> = fields.iter().filter_map(|(key, value)| Some((key, keep(key, value)?))).collect();
        if is_router(fields) {
            kept.push((ROUTER_KEY, JsonBuf::of(&true)));
        }
        JsonBuf::record(&kept)
    }

    /// A message that is left out leaves an empty one, since other fields count messages.
    fn keep_messages(self, run: &Fields) -> JsonBuf {
        let messages: Vec<_> = run.get("messages").objects().collect();
        let prompt_at = prompt_index(&messages, input_of(run));
        let keep = |(at, message): (usize, &Fields)| {
            let is_own_output = at >= prompt_at && is_output(message);
            let is_wanted = is_own_output || (self.system_prompts && !message.get("from_history").is_true());
            let is_kept = |key: &str| match key {
                "role" | "content" | "reasoning_content" | "tool_calls" | "tool_call_id" | "tool_name"
                | "tool_call_error" | "metrics" | "created_at" => is_wanted,
                "images" | "videos" | "audio" | "files" => is_own_output || (is_wanted && self.attachments),
                _ => false,
            };
            JsonBuf::object(message.iter().filter(|(key, _)| is_kept(key)))
        };
        JsonBuf::array(messages.iter().enumerate().map(keep))
    }
}
