//! One stored turn, told as events.
//!
//! The server keeps a run's events without their text, and its messages without its members.
//! The events give the order and the messages fill in the text. Where there are no events, the messages stand in.

use std::collections::VecDeque;

use super::Conversation;
use super::members::is_member;
use super::nodes::*;
use crate::agno::entity::Kind;
use crate::agno::event::{Event, EventKind, Origin, Output};
use crate::agno::pause::Decision;
use crate::agno::stored::{ModelReply, StoredRun, StoredStatus};
use crate::agno::tool::ToolCall;

/// Events, each with its time.
pub(super) type Told = Vec<(f64, Event)>;

impl Conversation {
    /// Adds a copy of each event to `told`, if that is given.
    pub(super) fn tell(
        &mut self,
        turn: TurnId,
        root: StoredRun,
        members: Vec<StoredRun>,
        events: Vec<Event>,
        told: Option<Told>,
    ) -> Told {
        let now = self.root(turn).span.start;
        let mut telling = Telling { conversation: self, turn, now, scripts: Vec::new(), decisions: Vec::new(), told };
        telling.learn(root, members, &events);
        telling.tell(events);
        telling.told.unwrap_or_default()
    }
}

/// A stored run, and how much of it has been told.
struct Script {
    run: StoredRun,
    replies: VecDeque<ModelReply>,
    /// How many model calls have events. Earlier ones were copied from another run, or never streamed.
    streamed_calls: usize,
    has_events: bool,
    /// Workflows keep the text in their events.
    has_deltas: bool,
    is_begun: bool,
}

struct Telling<'a> {
    /// A copy of each event, where one is wanted.
    told: Option<Told>,
    conversation: &'a mut Conversation,
    turn: TurnId,
    now: f64,
    /// The root is first.
    scripts: Vec<Script>,
    decisions: Vec<Decision>,
}

impl Telling<'_> {
    fn learn(&mut self, root: StoredRun, members: Vec<StoredRun>, events: &[Event]) {
        // Members of a nested team have no row, only a copy inside the event that completes their team.
        let mut pending: VecDeque<StoredRun> = [root].into_iter().chain(members).collect();
        pending.extend(events.iter().rev().flat_map(|event| match &event.kind {
            EventKind::Completed(outcome) => outcome.member_runs(),
            _ => Vec::new(),
        }));
        while let Some(mut run) = pending.pop_front() {
            if self.script_of(&run.origin).is_some() {
                continue;
            }
            pending.extend(run.outcome.member_runs());
            self.decisions.append(&mut run.decisions);
            let mut replies = VecDeque::from(std::mem::take(&mut run.replies));
            // The last message of a structured answer is that same answer as text.
            if let Some(last) = replies.back_mut().filter(|_| run.outcome.output.structured.is_some()) {
                last.text.clear();
            }
            let script =
                Script { run, replies, streamed_calls: 0, has_events: false, has_deltas: false, is_begun: false };
            self.scripts.push(script);
        }
        for event in events {
            if let Some(at) = self.script_of(&event.origin) {
                let script = &mut self.scripts[at];
                script.has_events = true;
                script.streamed_calls += usize::from(matches!(event.kind, EventKind::ModelStarted { .. }));
                script.has_deltas |= matches!(&event.kind, EventKind::Delta { output, .. } if !output.text.is_empty());
            }
        }
    }

    fn script_of(&self, origin: &Origin) -> Option<usize> {
        let is_root = origin.run_id.is_empty() && !self.scripts.is_empty();
        self.scripts.iter().position(|script| is_root || script.run.origin.run_id == origin.run_id)
    }

    fn tell(&mut self, events: Vec<Event>) {
        self.emit(0, EventKind::Started { model: None });
        let mut error = None;
        for event in events {
            self.now = event.created_at.unwrap_or(self.now).max(self.now);
            let at = self.script_of(&event.origin);
            match (&event.kind, at) {
                // The row has the last word on how the root ended.
                (EventKind::Failed(message), Some(0)) => error = Some(message.clone()),
                (EventKind::Completed(outcome), Some(0)) => {
                    let output = &mut self.scripts[0].run.outcome.output;
                    output.references.extend(outcome.output.references.iter().cloned());
                }
                (EventKind::Cancelled(_), Some(0)) => {}
                _ => self.tell_event(at, event),
            }
        }
        if self.scripts[0].run.status != StoredStatus::Paused || self.is_waiting_elsewhere() {
            self.tell_decisions(None);
        }
        self.finish(0, error);
        if self.scripts[0].run.status != StoredStatus::Running {
            self.conversation.close(self.turn, Status::Interrupted, self.now);
        }
    }

    /// The events stop at an earlier pause than the one that the row is in.
    fn is_waiting_elsewhere(&self) -> bool {
        let told = self.conversation.open_pause(self.turn).map(|(_, pause)| pause.identity());
        let stored = self.scripts[0].run.pause.identity();
        !stored.is_empty() && told.is_some_and(|told| !told.is_empty() && told != stored)
    }

    fn tell_event(&mut self, at: Option<usize>, event: Event) {
        match (&event.kind, at) {
            (EventKind::Continued, _) => self.tell_decisions(None),
            (EventKind::ModelStarted { .. }, Some(at)) => self.begin(at),
            (EventKind::ModelCompleted(_), Some(at)) => {
                if let Some(reply) = self.scripts[at].replies.pop_front() {
                    self.tell_text(at, &reply);
                }
            }
            (EventKind::ToolCompleted { call, .. }, Some(at)) => self.tell_silent_members(at, call),
            (EventKind::Completed(_) | EventKind::Cancelled(_), Some(at)) => self.tell_replies(at, 0),
            (EventKind::Failed(error), Some(at)) => self.tell_partial_text(at, error),
            _ => {}
        }
        let paused_step =
            if let EventKind::StepPaused { step_name } = &event.kind { Some(step_name.clone()) } else { None };
        self.apply(event);
        if paused_step.is_some() {
            self.tell_decisions(paused_step);
        }
    }

    /// Those about tools, or else the next one about `step`.
    fn tell_decisions(&mut self, step: Option<String>) {
        let is_due = |decision: &Decision| match decision {
            Decision::Tool { .. } => step.is_none(),
            Decision::Step { name, .. } => Some(name) == step.as_ref(),
        };
        let due = match step {
            Some(_) => Vec::from_iter(self.decisions.iter().position(is_due).map(|at| self.decisions.remove(at))),
            None => self.decisions.iter().filter(|decision| is_due(decision)).cloned().collect(),
        };
        for decision in due {
            self.emit(0, EventKind::Decided(decision));
        }
    }

    fn begin(&mut self, at: usize) {
        if !std::mem::replace(&mut self.scripts[at].is_begun, true) {
            self.tell_replies(at, self.scripts[at].streamed_calls);
            // A regenerated run's `content` leaves out the replies that it copied.
            let run = self.conversation.locate(self.turn, &self.scripts[at].run.origin, self.now);
            self.conversation.run_notes(run).said = Default::default();
        }
    }

    /// Tells replies from the messages alone, until `keep` are left.
    fn tell_replies(&mut self, at: usize, keep: usize) {
        while self.scripts[at].replies.len() > keep
            && let Some(reply) = self.scripts[at].replies.pop_front()
        {
            self.emit(at, EventKind::ModelStarted { model: None });
            self.tell_text(at, &reply);
            self.emit(at, EventKind::ModelCompleted(reply.metrics));
            for call in &reply.calls {
                self.emit(at, EventKind::ToolStarted(call.clone()));
            }
            for call in reply.calls {
                self.tell_silent_members(at, &call);
                if call.result.is_some() {
                    self.emit(at, EventKind::ToolCompleted { call, media: Vec::new() });
                }
            }
        }
    }

    fn tell_text(&mut self, at: usize, reply: &ModelReply) {
        if !self.scripts[at].has_deltas {
            let output = Output { text: reply.text.clone(), ..Output::default() };
            self.emit(at, EventKind::Delta { reasoning: reply.reasoning.clone(), output });
        }
    }

    /// The members that `call` started, if they have a row but no events.
    fn tell_silent_members(&mut self, parent: usize, call: &ToolCall) {
        let Some(delegation) = call.delegation() else { return };
        let mut members: Vec<usize> = Vec::new();
        for (at, script) in self.scripts.iter().enumerate() {
            let origin = &script.run.origin;
            let is_theirs = origin.parent_run_id.as_ref() == Some(&self.scripts[parent].run.origin.run_id)
                && delegation.member_id.as_ref().is_none_or(|id| is_member(id, origin));
            let is_repeat = members.iter().any(|known| self.scripts[*known].run.origin.entity == origin.entity);
            if is_theirs && !is_repeat && !script.has_events && !script.is_begun {
                members.push(at);
            }
        }
        for at in &members {
            self.scripts[*at].is_begun = true;
            self.emit(*at, EventKind::Started { model: None });
        }
        for at in members {
            self.finish(at, None);
        }
    }

    /// After a failure, `content` is the text so far, or else the error.
    fn tell_partial_text(&mut self, at: usize, error: &str) {
        self.tell_replies(at, 0);
        let stored = &self.scripts[at].run;
        let run = self.conversation.locate(self.turn, &stored.origin, self.now);
        if stored.outcome.output.text != error && !self.conversation[run].is(Kind::Workflow) {
            self.conversation.say_rest(run, stored.outcome.output.clone(), self.now);
        }
    }

    fn finish(&mut self, at: usize, error: Option<String>) {
        let status = self.scripts[at].run.status;
        if status != StoredStatus::Paused {
            self.emit(at, EventKind::Continued);
        }
        self.tell_replies(at, 0);
        let outcome = self.scripts[at].run.outcome.clone();
        match status {
            StoredStatus::Running => return,
            StoredStatus::Paused => {
                // A team's row leaves out what it asks. Its last event has told that already.
                let pause = std::mem::take(&mut self.scripts[at].run.pause);
                if !pause.asks.is_empty() || self.conversation.open_pause(self.turn).is_none() {
                    self.emit(at, EventKind::Paused(pause));
                }
                return;
            }
            StoredStatus::Failed => {
                let error = error.unwrap_or_else(|| outcome.output.text.clone());
                self.tell_partial_text(at, &error);
                self.emit(at, EventKind::Failed(error));
            }
            StoredStatus::Cancelled => {
                self.emit(at, EventKind::Cancelled(outcome.output.clone().without_cancel_notice()))
            }
            StoredStatus::Completed | StoredStatus::Regenerated => {}
        }
        self.emit(at, EventKind::Completed(Box::new(outcome)));
    }

    fn emit(&mut self, at: usize, kind: EventKind) {
        self.apply(Event::new(self.scripts[at].run.origin.clone(), kind));
    }

    fn apply(&mut self, event: Event) {
        if let Some(told) = &mut self.told {
            told.push((self.now, event.clone()));
        }
        self.conversation.apply(self.turn, event, self.now);
    }
}
