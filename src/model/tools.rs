//! The life of a tool call.

use super::Conversation;
use super::nodes::*;
use crate::agno::entity::Kind;
use crate::agno::tool::{ToolCall, reported_error};
use crate::json::JsonBuf;

/// A tool or a step keeps no more of its own events.
const MAX_REPORTS: usize = 100;

impl ToolState {
    /// What the call returned, or its error.
    pub fn outcome(&self) -> Option<&JsonBuf> {
        match self {
            Self::Done { result } | Self::Failed { error: result } => Some(result),
            _ => None,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self, Self::Running | Self::AwaitingInput | Self::Approved)
    }
}

impl Conversation {
    pub(super) fn start_tool(&mut self, run: RunId, call: ToolCall, now: f64) {
        if !self.start_delegation(run, &call, now) {
            let part = self.open_tool(run, &call, now);
            self.part_mut(part).span = Span::from(now);
            self.set_tool_state(part, ToolState::Running, now);
            self.change_tool(part, |tool| tool.has_started = true);
        }
    }

    pub(super) fn finish_tool(&mut self, run: RunId, call: ToolCall, now: f64) {
        if self.finish_delegation(run, &call, now) {
            return;
        }
        let part = self.latest_tool(run, &call.id).unwrap_or_else(|| self.open_tool(run, &call, now));
        let failed = call.has_failed();
        let result = call.result.unwrap_or_default();
        let state = if failed { ToolState::Failed { error: result } } else { ToolState::Done { result } };
        self.set_tool_state(part, state, now);
        let watched = (!self[self[run].turn].coarse).then_some((now - self[part].span.start) / 1000.0);
        self.change_tool(part, |tool| {
            tool.has_started = true;
            // A tool that reports progress is a generator, and the server times only its making.
            tool.seconds = if tool.progress.is_some() { watched } else { call.seconds };
            tool.args = call.args;
        });
    }

    pub(super) fn fail_tool(&mut self, run: RunId, call: ToolCall, error: &str, now: f64) {
        let result = call.result.or_else(|| Some(JsonBuf::of(error)));
        self.finish_tool(run, ToolCall { failed: true, result, ..call }, now);
    }

    fn reporting_tool(&self, run: RunId, call_id: &str) -> Option<PartId> {
        let running = || self.parts(run).rev().find(|(_, part)| part.tool().is_some_and(|tool| tool.state.is_open()));
        self.latest_tool(run, call_id).or_else(|| Some(running()?.0))
    }

    pub(super) fn report_progress(&mut self, run: RunId, call_id: &str, report: JsonBuf) {
        if let Some(part) = self.reporting_tool(run, call_id) {
            self.change_tool(part, |tool| tool.progress = Some(report));
        }
    }

    pub(super) fn add_report(&mut self, run: RunId, call_id: &str, step_id: &str, report: JsonBuf) {
        let add = |reports: &mut Vec<JsonBuf>| {
            reports.push(report.clone());
            reports.drain(..reports.len().saturating_sub(MAX_REPORTS));
        };
        if let Some(part) = self.reporting_tool(run, call_id) {
            self.change_tool(part, |tool| add(&mut tool.reports));
            return self.report_progress(run, call_id, report);
        }
        let step = self[self[run].turn].steps.get(step_id).filter(|_| self[run].is(Kind::Workflow));
        add(&mut self.run_mut(step.copied().unwrap_or(run)).reports);
    }

    /// The card of a call that has not ended. Some providers use one id for many calls in turn.
    pub(super) fn open_tool(&mut self, run: RunId, call: &ToolCall, now: f64) -> PartId {
        let is_open = |part: &PartId| self[*part].tool().is_some_and(|tool| tool.state.is_open());
        let part = self.latest_tool(run, &call.id).filter(is_open).unwrap_or_else(|| {
            let name = call.name.clone();
            let args = JsonBuf::default();
            let tool = Tool {
                name,
                args,
                state: ToolState::Running,
                has_started: false,
                seconds: None,
                reported_error: None,
                progress: None,
                reports: Vec::new(),
                is_chore: call.is_chore,
            };
            self.add_part(run, PartKind::Tool(tool), now)
        });
        self.run_notes(run).calls.insert(call.id.clone(), part);
        self.change_tool(part, |tool| tool.args = call.args.clone());
        part
    }

    pub(super) fn latest_tool(&self, run: RunId, call_id: &str) -> Option<PartId> {
        self[run].calls.get(call_id).copied()
    }

    pub(super) fn set_tool_state(&mut self, part: PartId, state: ToolState, now: f64) {
        if !state.is_open() {
            self.part_mut(part).span.close(now);
        }
        let reported_error = if let ToolState::Done { result } = &state { reported_error(result) } else { None };
        self.change_tool(part, |tool| (tool.state, tool.reported_error) = (state, reported_error));
    }

    pub(super) fn settle_tools(&mut self, run: RunId, now: f64) {
        let is_paused = self[run].status == Status::Paused;
        let settled = self.parts(run).filter_map(|(id, part)| match part.tool()?.state {
            ToolState::AwaitingInput if is_paused => None,
            ToolState::Running | ToolState::AwaitingInput => Some((id, ToolState::Interrupted)),
            ToolState::Approved => Some((id, ToolState::NotRun)),
            _ => None,
        });
        for (part, state) in settled.collect::<Vec<_>>() {
            self.set_tool_state(part, state, now);
        }
    }

    fn change_tool(&mut self, part: PartId, change: impl FnOnce(&mut Tool)) {
        if let PartKind::Tool(tool) = &mut self.part_mut(part).kind {
            change(tool);
        }
    }
}
