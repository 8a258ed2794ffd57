//! What each model call of a stored run wrote.
//!
//! The events say which calls there were, and the messages what they wrote. The two do not match one to one: a call
//! that failed or was stopped has no message, nor has one with tools under `store_tool_messages=False`. Such a call's
//! text is what the run's `content` has beyond the others'.

use std::collections::VecDeque;

use crate::agno::event::EventKind;
use crate::agno::messages::ModelReply;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::agno::tool::ToolCall;

#[derive(Default)]
pub(super) struct Script {
    /// Replies from before the first event: copied from another run, or never streamed.
    pub before: Vec<ModelReply>,
    /// One for each model call that has events.
    pub calls: VecDeque<ModelReply>,
    /// Replies from after the last event.
    pub after: Vec<ModelReply>,
}

#[derive(Default)]
struct Call {
    has_ended: bool,
    uses_tools: bool,
    /// It was tried again, or its whole run was.
    is_void: bool,
    reply: Option<ModelReply>,
}

/// The calls between two pauses, and all that they wrote.
#[derive(Default)]
struct Leg {
    calls: Vec<Call>,
    text: String,
    reasoning: String,
}

impl Script {
    /// `events` are the run's own.
    pub fn of(run: &mut StoredRun, events: &[&EventKind]) -> Self {
        let mut replies = VecDeque::from(std::mem::take(&mut run.replies));
        // The last message of a structured answer is that same answer as text.
        if let Some(last) = replies.back_mut().filter(|_| run.outcome.output.structured.is_some()) {
            last.text.clear();
        }
        let mut legs = legs(run, events);
        let mut calls: Vec<_> = legs.iter_mut().flat_map(|leg| &mut leg.calls).filter(|call| !call.is_void).collect();
        if calls.is_empty() {
            return Self { after: with_unfinished_reasoning(replies.into(), run), ..Self::default() };
        }
        // The events have these.
        replies.retain(|reply| !reply.is_forethought || reply.is_copied);
        let copied = replies.iter().take_while(|reply| reply.is_copied).count();
        let earlier = match events.first() {
            Some(EventKind::Continued) if copied == 0 => replies.len().saturating_sub(calls.len()),
            _ => copied,
        };
        let before = replies.drain(..earlier).collect();
        for call in &mut calls {
            let is_theirs = |reply: &mut ModelReply| !call.uses_tools || !reply.calls.is_empty();
            // The message of a call that was stopped lacks its reasoning.
            call.reply = replies.pop_front_if(is_theirs).filter(|_| call.has_ended);
        }
        Self { before, calls: legs.into_iter().flat_map(Leg::into_replies).collect(), after: replies.into() }
    }
}

fn legs(run: &StoredRun, events: &[&EventKind]) -> Vec<Leg> {
    let mut legs = Vec::new();
    let mut calls: Vec<Call> = Vec::new();
    // A member's row is not brought up to date if its team has to try again after a pause.
    let closing = events.iter().rev().find_map(|event| match event {
        EventKind::Completed(outcome) if run.status == StoredStatus::Paused && !run.is_top_level() => Some(&**outcome),
        _ => None,
    });
    let mut text = closing.unwrap_or(&run.outcome).output.clone().without_notice().text;
    let mut delegating: Vec<&ToolCall> = Vec::new();
    let mut has_delegated = false;
    // In route mode the member's answer follows the leader's words.
    let mut routed = String::new();
    let own_part = |text: &str, routed: &str| text.strip_suffix(routed).unwrap_or(text).to_owned();
    for event in events {
        let is_in_call = calls.last().is_some_and(|call| !call.has_ended);
        match (event, calls.last_mut()) {
            (EventKind::Started { .. }, _) => calls.iter_mut().for_each(|call| call.is_void = true),
            (EventKind::Continued, _) if is_in_call => calls.iter_mut().for_each(|call| call.is_void = true),
            (EventKind::ModelStarted { .. }, last) => {
                last.into_iter().for_each(|last| last.is_void |= is_in_call);
                calls.push(Call::default());
                delegating.clear();
            }
            (EventKind::ModelCompleted(_), Some(last)) => last.has_ended = true,
            (EventKind::ToolStarted(tool), Some(last)) if !tool.is_chore => {
                last.uses_tools = true;
                delegating.extend(tool.delegation().map(|_| tool));
                has_delegated |= !delegating.is_empty();
            }
            (EventKind::ToolCompleted { call: tool, .. }, _) => {
                delegating.retain(|open| open.id != tool.id);
                if let Some(result) = tool.result.as_ref().filter(|_| tool.ends_run || run.is_router) {
                    routed = result.json().text();
                }
            }
            (EventKind::Paused(pause), last) => {
                last.into_iter().for_each(|last| last.uses_tools = true);
                // A team inside another pauses with its member's text in place of its own.
                let is_own = run.is_top_level() || !has_delegated;
                let text = if is_own { own_part(&pause.text, &std::mem::take(&mut routed)) } else { String::new() };
                legs.push(Leg { calls: std::mem::take(&mut calls), text, ..Leg::default() });
            }
            (EventKind::Failed(error), _) if *error == text => text.clear(),
            _ => {}
        }
    }
    // A team that is stopped while a member works stores the member's text mixed with its own.
    if !delegating.is_empty() {
        text.clear();
    }
    legs.push(Leg { calls, text: own_part(&text, &routed), reasoning: run.reasoning.clone() });
    legs
}

impl Leg {
    /// Where several calls have no message, nothing says which wrote what, and the last gets it all.
    fn into_replies(mut self) -> impl Iterator<Item = ModelReply> {
        // A fallback starts the run's `content` afresh.
        let counted = self.calls.iter().rposition(|call| call.is_void).map_or(0, |void| void + 1);
        let calls = &mut self.calls[counted..];
        if let Some(last) = calls.iter().rposition(|call| call.reply.is_none()) {
            let rest = |whole: &str, written: fn(&ModelReply) -> &str| {
                let joined =
                    |calls: &[Call]| calls.iter().flat_map(|call| &call.reply).map(written).collect::<String>();
                let rest = whole.strip_prefix(&joined(&calls[..last]))?.strip_suffix(&joined(&calls[last..]))?;
                Some(rest.to_owned())
            };
            let text = rest(&self.text, |reply| &reply.text).unwrap_or_default();
            let reasoning = rest(&self.reasoning, |reply| &reply.reasoning).unwrap_or_default();
            calls[last].reply = Some(ModelReply { text, reasoning, ..ModelReply::default() });
        }
        self.calls.into_iter().map(|call| call.reply.unwrap_or_default())
    }
}

/// For a run without events. A model call that was cut short has no message, but its reasoning is in the run's.
fn with_unfinished_reasoning(mut replies: Vec<ModelReply>, run: &StoredRun) -> Vec<ModelReply> {
    let mut own = replies.iter().filter(|reply| !reply.is_forethought && !reply.is_copied);
    let rest = own.try_fold(run.reasoning.as_str(), |rest, reply| rest.strip_prefix(&reply.reasoning));
    let is_cut_short = matches!(run.status, StoredStatus::Failed | StoredStatus::Cancelled);
    if let Some(rest) = rest.filter(|rest| is_cut_short && !rest.is_empty()) {
        replies.push(ModelReply { reasoning: rest.to_owned(), ..ModelReply::default() });
    }
    replies
}
