//! One stored turn, told as events.
//!
//! The server keeps a run's events without their text, and its messages without its members.
//! The events give the order and the messages fill in the text. Where there are no events, the messages stand in.

use std::collections::{BTreeMap, VecDeque};

use super::Conversation;
use super::members::is_member;
use super::nodes::*;
use super::script::Script;
use crate::agno::event::{Event, EventKind, Origin, Output};
use crate::agno::messages::ModelReply;
use crate::agno::pause::Decision;
use crate::agno::stored::{StoredRun, StoredStatus};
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
        let mut events_from_rows =
            EventsFromRows { conversation: self, turn, now, roles: Vec::new(), decisions: Vec::new(), told };
        events_from_rows.learn(root, members, &events);
        events_from_rows.tell(events);
        events_from_rows.told.unwrap_or_default()
    }
}

/// A stored run, and what of it is still to be told.
struct Role {
    run: StoredRun,
    script: Script,
    has_events: bool,
    /// Workflows keep the text in their events.
    has_deltas: bool,
    is_begun: bool,
    /// How long its latest model call took.
    call_seconds: Option<f64>,
}

struct EventsFromRows<'a> {
    /// A copy of each event, where one is wanted.
    told: Option<Told>,
    conversation: &'a mut Conversation,
    turn: TurnId,
    now: f64,
    /// The root is first.
    roles: Vec<Role>,
    decisions: Vec<Decision>,
}

impl EventsFromRows<'_> {
    fn learn(&mut self, root: StoredRun, members: Vec<StoredRun>, events: &[Event]) {
        // Members of a nested team have no row, only a copy inside the event that completes their team.
        let mut pending: VecDeque<StoredRun> = [root].into_iter().chain(members).collect();
        pending.extend(events.iter().rev().flat_map(|event| match &event.kind {
            EventKind::Completed(outcome) => outcome.member_runs(),
            _ => Vec::new(),
        }));
        let mut own_events: BTreeMap<&str, Vec<&EventKind>> = BTreeMap::new();
        let root_id = pending.front().map(|root| root.origin.run_id.clone()).unwrap_or_default();
        for event in events {
            let run_id = if event.origin.run_id.is_empty() { &root_id } else { &event.origin.run_id };
            own_events.entry(run_id).or_default().push(&event.kind);
        }
        while let Some(mut run) = pending.pop_front() {
            if self.role_of(&run.origin).is_some() {
                continue;
            }
            pending.extend(run.outcome.member_runs());
            self.decisions.append(&mut run.decisions);
            let own = own_events.remove(run.origin.run_id.as_str()).unwrap_or_default();
            let has_text =
                |kind: &&EventKind| matches!(kind, EventKind::Delta { output, .. } if !output.text.is_empty());
            let script = Script::of(&mut run, &own);
            let has_deltas = own.iter().any(has_text);
            self.roles.push(Role {
                run,
                script,
                has_events: !own.is_empty(),
                has_deltas,
                is_begun: false,
                call_seconds: None,
            });
        }
    }

    fn role_of(&self, origin: &Origin) -> Option<usize> {
        let is_root = origin.run_id.is_empty() && !self.roles.is_empty();
        self.roles.iter().position(|role| is_root || role.run.origin.run_id == origin.run_id)
    }

    fn tell(&mut self, events: Vec<Event>) {
        self.emit(0, EventKind::Started { model: None });
        let mut error = None;
        for event in events {
            self.now = event.created_at.unwrap_or(self.now).max(self.now);
            let at = self.role_of(&event.origin);
            match (&event.kind, at) {
                // The row has the last word on how the root ended.
                (EventKind::Failed(message), Some(0)) => error = Some(message.clone()),
                (EventKind::Completed(outcome), Some(0)) => {
                    let output = &mut self.roles[0].run.outcome.output;
                    output.evidence.extend(outcome.output.evidence.iter().cloned());
                }
                (EventKind::Cancelled(_), Some(0)) => {}
                _ => self.tell_event(at, event),
            }
        }
        if self.roles[0].run.status != StoredStatus::Paused || self.is_waiting_elsewhere() {
            self.tell_decisions(None);
        }
        self.finish(0, error);
        if self.roles[0].run.status != StoredStatus::Running {
            self.conversation.close(self.turn, Status::Interrupted, self.now);
        }
    }

    /// The events stop at an earlier pause than the one that the row is in.
    fn is_waiting_elsewhere(&self) -> bool {
        let told = self.conversation.open_pause(self.turn).map(|(_, pause)| pause.identity());
        let stored = self.roles[0].run.pause.identity();
        !stored.is_empty() && told.is_some_and(|told| !told.is_empty() && told != stored)
    }

    fn tell_event(&mut self, at: Option<usize>, mut event: Event) {
        if let (EventKind::ToolStarted(call), Some(at)) = (&mut event.kind, at) {
            call.ends_run |= self.roles[at].run.is_router;
        }
        if let (EventKind::ModelCompleted(used), Some(at)) = (&mut event.kind, at) {
            used.seconds = self.roles[at].call_seconds.take();
        }
        match (&event.kind, at) {
            (EventKind::Continued, _) => self.tell_decisions(None),
            (EventKind::ModelStarted { .. }, Some(at)) => self.begin(at),
            (EventKind::ToolCompleted { call, .. }, Some(at)) => self.tell_silent_members(at, call),
            (EventKind::Completed(_) | EventKind::Cancelled(_), Some(at)) => self.tell_the_rest(at),
            (EventKind::Failed(error), Some(at)) => self.tell_partial_text(at, error),
            _ => {}
        }
        let is_model_call = matches!(event.kind, EventKind::ModelStarted { .. });
        let paused_step =
            if let EventKind::StepPaused { step_name, .. } = &event.kind { Some(step_name.clone()) } else { None };
        if paused_step.is_some() && self.has_just_decided() {
            // A step that is skipped has no event, so only the next pause shows that the workflow went on.
            self.emit(0, EventKind::Continued);
        }
        self.apply(event);
        if let Some(at) = at.filter(|_| is_model_call)
            && let Some(reply) = self.roles[at].script.calls.pop_front()
        {
            self.roles[at].call_seconds = reply.metrics.seconds;
            self.tell_text(at, &reply);
        }
        if paused_step.is_some() {
            self.tell_decisions(paused_step);
        }
    }

    fn has_just_decided(&self) -> bool {
        let last = self.conversation.root(self.turn).parts.last();
        let is_decision = |part: &PartId| matches!(self.conversation[*part].kind, PartKind::Decision { .. });
        last.is_some_and(is_decision) && self.conversation.open_pause(self.turn).is_some()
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
        if !std::mem::replace(&mut self.roles[at].is_begun, true) {
            let before = std::mem::take(&mut self.roles[at].script.before);
            self.tell_replies(at, before);
            // A regenerated run's `content` leaves out the replies that it copied.
            let run = self.run(at);
            self.conversation.leave_out_what_was_said(run);
        }
    }

    fn run(&mut self, at: usize) -> RunId {
        self.conversation.locate(self.turn, &self.roles[at].run.origin, self.now)
    }

    fn tell_the_rest(&mut self, at: usize) {
        let after = std::mem::take(&mut self.roles[at].script.after);
        self.tell_replies(at, after);
    }

    /// From the messages alone.
    fn tell_replies(&mut self, at: usize, replies: Vec<ModelReply>) {
        for reply in replies {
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

    /// In route mode a member's text comes as its team's.
    fn tell_text(&mut self, at: usize, reply: &ModelReply) {
        if self.roles[at].has_deltas {
            return;
        }
        self.emit(at, EventKind::Delta { reasoning: reply.reasoning.clone(), output: Output::default() });
        let run = self.run(at);
        let speaker = self.conversation.relay_of(run).unwrap_or(run);
        let origin = Origin { run_id: self.conversation[speaker].wire_id.clone(), ..Origin::default() };
        let output = Output { text: reply.text.clone(), ..Output::default() };
        self.apply(Event::new(origin, EventKind::Delta { reasoning: String::new(), output }));
    }

    /// The members that `call` started, if they have a row but no events.
    fn tell_silent_members(&mut self, parent: usize, call: &ToolCall) {
        let Some(delegation) = call.delegation() else { return };
        let mut members: Vec<usize> = Vec::new();
        for (at, role) in self.roles.iter().enumerate() {
            let origin = &role.run.origin;
            let is_theirs = origin.parent_run_id.as_ref() == Some(&self.roles[parent].run.origin.run_id)
                && delegation.member_id.as_ref().is_none_or(|id| is_member(id, origin));
            let is_repeat = members.iter().any(|known| self.roles[*known].run.origin.entity == origin.entity);
            if is_theirs && !is_repeat && !role.has_events && !role.is_begun {
                members.push(at);
            }
        }
        for at in &members {
            self.roles[*at].is_begun = true;
            self.emit(*at, EventKind::Started { model: None });
        }
        for at in members {
            self.finish(at, None);
        }
    }

    /// After a failure, `content` is the text so far, or else the error.
    fn tell_partial_text(&mut self, at: usize, error: &str) {
        self.tell_the_rest(at);
        let output = self.roles[at].run.outcome.output.clone();
        if output.text != error {
            let run = self.run(at);
            self.conversation.say_last_words(run, output, self.now);
        }
    }

    fn finish(&mut self, at: usize, error: Option<String>) {
        let status = self.roles[at].run.status;
        let run = self.run(at);
        if status != StoredStatus::Paused && self.conversation[run].status != Status::Running {
            self.emit(at, EventKind::Continued);
        }
        self.tell_the_rest(at);
        let outcome = self.roles[at].run.outcome.clone();
        match status {
            StoredStatus::Running => return,
            StoredStatus::Paused => {
                // A team's row leaves out what it asks. Its last event has told that already.
                let pause = std::mem::take(&mut self.roles[at].run.pause);
                if !pause.asks.is_empty()
                    || pause.failed_step.is_some()
                    || self.conversation.open_pause(self.turn).is_none()
                {
                    self.emit(at, EventKind::Paused(pause));
                }
                return;
            }
            StoredStatus::Failed => {
                let error = error.unwrap_or_else(|| outcome.output.text.clone());
                self.tell_partial_text(at, &error);
                self.emit(at, EventKind::Failed(error));
            }
            StoredStatus::Cancelled => self.emit(at, EventKind::Cancelled(outcome.output.clone().without_notice())),
            StoredStatus::Completed | StoredStatus::Regenerated => {}
        }
        self.emit(at, EventKind::Completed(Box::new(outcome)));
    }

    fn emit(&mut self, at: usize, kind: EventKind) {
        self.apply(Event::new(self.roles[at].run.origin.clone(), kind));
    }

    fn apply(&mut self, event: Event) {
        if let Some(told) = &mut self.told {
            told.push((self.now, event.clone()));
        }
        self.conversation.apply(self.turn, event, self.now);
    }
}
