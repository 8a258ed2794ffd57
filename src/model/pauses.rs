//! A run that waits for the user, and what the user decided.

use super::Conversation;
use super::nodes::*;
use crate::agno::entity::Kind;
use crate::agno::pause::{Decision, Pause, Subject, Verdict};

impl Conversation {
    /// What the turn is waiting to be told.
    pub fn open_pause(&self, turn: TurnId) -> Option<(PartId, &Pause)> {
        self.open_pause_of(self[turn].root)
    }

    /// The last turn waits for an answer that can be given here.
    pub fn is_waiting(&self) -> bool {
        let own = self.turns().last().filter(|turn| self[**turn].copied_from.is_none());
        own.and_then(|turn| self.open_pause(*turn)).is_some_and(|(_, pause)| pause.failed_step.is_none())
    }

    fn open_pause_of(&self, run: RunId) -> Option<(PartId, &Pause)> {
        self.parts(run).rev().find_map(|(id, part)| match &part.kind {
            PartKind::Pause(pause) if part.span.end.is_none() => Some((id, pause)),
            _ => None,
        })
    }

    pub(super) fn pause(&mut self, run: RunId, pause: Pause, now: f64) {
        if self[run].status.has_ended() {
            return;
        }
        for ask in &pause.asks {
            // A paused call has had no event. A member's or a step's got its card from that run's own pause.
            if let Subject::Tool { call, member: None, .. } = &ask.subject
                && !self[run].is(Kind::Workflow)
            {
                let part = self.open_tool(run, call, now);
                self.set_tool_state(part, ToolState::AwaitingInput, now);
            }
        }
        self.end(run, Status::Paused, now);
        self.run_notes(run).said = Default::default();
        // Only the root can be continued, and its pause repeats what its members ask.
        if self[run].parent.is_none() {
            match self.open_pause_of(run) {
                Some((part, _)) => self.part_mut(part).kind = PartKind::Pause(pause),
                None => _ = self.add_part(run, PartKind::Pause(pause), now),
            }
        }
    }

    pub(super) fn close_pause(&mut self, run: RunId, now: f64) {
        if let Some((part, _)) = self.open_pause_of(run) {
            self.part_mut(part).span.close(now);
        }
    }

    /// A reply repeats earlier answers, so only a call that is still waiting takes one.
    pub(super) fn decide(&mut self, turn: TurnId, decision: Decision, now: f64) {
        let root = self[turn].root;
        match decision {
            Decision::Tool { call_id, verdict } => {
                let is_waiting =
                    |id: &PartId| self[*id].tool().is_some_and(|tool| tool.state == ToolState::AwaitingInput);
                let calls = self.subtree(root).into_iter().filter_map(|run| self.latest_tool(run, &call_id));
                let Some(part) = calls.into_iter().find(is_waiting) else { return };
                let state = match verdict {
                    Verdict::Approved => ToolState::Approved,
                    Verdict::Rejected { note } => ToolState::Rejected { note },
                    Verdict::Answered(result) => ToolState::Done { result },
                };
                self.set_tool_state(part, state, now);
            }
            Decision::Step { name, question, verdict } => {
                self.add_part(root, PartKind::Decision { step: name, question, verdict }, now);
            }
        }
    }
}
