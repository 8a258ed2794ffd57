//! Folds events into a conversation: the life of a run.

use super::Conversation;
use super::nodes::*;
use crate::agno::event::{Event, EventKind, Outcome};
use crate::phrase::Phrase;

impl Conversation {
    pub fn apply(&mut self, turn: TurnId, event: Event, now: f64) {
        if matches!(event.kind, EventKind::Other) {
            return;
        }
        let run = self.locate(turn, &event.origin, now);
        match event.kind {
            EventKind::Started { model } => self.start(run, model, now),
            EventKind::Continued => {
                self.retry_if_in_call(run, self[run].leg_from, now);
                self.reopen(run, now);
            }
            EventKind::ModelStarted { model } => {
                self.retry_if_in_call(run, self[run].call_from, now);
                self.flush_think_tags(run, now);
                self.close_text(run, now);
                if let Some(team) = self.relay_of(run) {
                    self.close_text(team, now);
                }
                let first_part = self.next_part();
                let run = self.run_mut(run);
                run.model = run.model.take().or(model);
                run.call_from = first_part;
                run.call_starts.push(first_part);
                run.model_calls.push(Span::from(now));
            }
            EventKind::ModelCompleted(used) => {
                self.flush_think_tags(run, now);
                let run = self.run_mut(run);
                run.metrics = run.metrics.joined(used, |sum, more| sum + more);
                if let Some(call) = run.model_calls.last_mut() {
                    // Only a stored message says how long its call took.
                    call.close(used.seconds.map_or(now, |seconds| call.start + seconds * 1000.0));
                }
            }
            EventKind::Delta { reasoning, output } => {
                self.add_text(run, true, &reasoning, now);
                if self.waits_for_paused_member(run) {
                    // The server's notice of the pause, which is no part of the answer.
                    return;
                }
                if let Some(member) = self.routed_member(run).filter(|_| !output.text.is_empty()) {
                    self.note_routing(run, member);
                    self.say(member, &output.text, now);
                }
                self.say(run, &output.text, now);
                self.attach(run, output, now);
            }
            EventKind::Replaced(text) => self.replace_text(run, &text, now),
            EventKind::ReasoningStep { title, text } => self.add_reasoning_step(run, &title, &text, now),
            EventKind::ToolStarted(call) => self.start_tool(run, call, now),
            EventKind::ToolCompleted { call, media } => {
                self.finish_tool(run, call, now);
                self.add_media(run, media, now);
            }
            EventKind::ToolFailed { call, error } => self.fail_tool(run, call, &error, now),
            EventKind::ToolProgress { call_id, report } => self.report_progress(run, &call_id, report),
            EventKind::Reported { call_id, step_id, report } => self.add_report(run, &call_id, &step_id, report),
            EventKind::PostHookRan => self.run_notes(run).has_post_hook = true,
            EventKind::Followups(questions) => self.run_mut(run).followups = questions,
            EventKind::Tasks(tasks) => self.update_tasks(run, tasks),
            EventKind::Step(step) => {
                // A step that blocks the server holds events back. Each was made within the second that it names.
                let made = event.created_at.map_or(now, |second| now.min(second + 1000.0));
                self.apply_step(run, step, made.max(self[run].span.start));
            }
            EventKind::StepPaused { step_name, is_review: false } => self.pause_step(run, &step_name, now),
            EventKind::StepPaused { step_name, is_review: true } => self.pause_for_review(run, &step_name, now),
            EventKind::WorkflowAgentSaid(all) if self[run].status.has_ended() => {
                self.turn_mut(turn).afterword = self[run].preamble.rest_of(&all).unwrap_or_default().to_owned();
                self.say_afterword(turn, now);
            }
            EventKind::Paused(pause) => self.pause(run, pause, now),
            EventKind::Decided(decision) => self.decide(turn, decision, now),
            EventKind::Completed(outcome) => self.complete(run, *outcome, now),
            EventKind::Failed(error) => self.end(run, Status::Failed(error), now),
            EventKind::Cancelled(output) => {
                if self[run].status.is_active() {
                    self.say_last_words(run, output, now);
                }
                self.end(run, Status::Cancelled, now);
            }
            EventKind::WorkflowAgentSaid(_) | EventKind::Other => {}
        }
    }

    /// A run with `retries` starts over after a failure, and says nothing of it.
    fn start(&mut self, run: RunId, model: Option<String>, now: f64) {
        if self[run].status == Status::Running && !self[run].model_calls.is_empty() {
            self.abandon_attempt(run, self[run].leg_from, now);
        }
        self.reopen(run, now);
        let run = self.run_mut(run);
        run.preamble = std::mem::take(&mut run.said);
        run.model = model;
    }

    /// Nor is there any word of a model call that failed, other than the next one beginning before it has ended.
    fn retry_if_in_call(&mut self, run: RunId, from: PartId, now: f64) {
        if self[run].status == Status::Running && self[run].model_calls.last().is_some_and(|call| call.end.is_none()) {
            self.abandon_attempt(run, from, now);
        }
    }

    /// No more events will come. Whatever is still going on gets `status`; a pause stays open.
    pub fn close(&mut self, turn: TurnId, status: Status, now: f64) {
        let root = self[turn].root;
        self.end(root, status, now);
        self.settle(root, now);
        self.set_link(turn, Link::Normal);
    }

    /// The first outcome counts: Agno 3 follows a cancel with a completion.
    pub(super) fn end(&mut self, run: RunId, status: Status, now: f64) {
        if self[run].status.is_active() {
            self.run_mut(run).status = status;
            self.settle(run, now);
        }
    }

    pub(super) fn reopen(&mut self, run: RunId, now: f64) {
        for id in self.lineage(run).collect::<Vec<_>>() {
            if self[id].status == Status::Paused || (id == run && self[id].status != Status::Running) {
                self.close_pause(id, now);
                let first_part = self.next_part();
                let run = self.run_mut(id);
                if let Some(wait) = run.waits.last_mut().filter(|wait| wait.end.is_none()) {
                    wait.close(now);
                    run.leg_from = first_part;
                }
                run.status = Status::Running;
                run.span.end = None;
            }
        }
    }

    /// Leaves no work going on under a run that has stopped.
    fn settle(&mut self, top: RunId, now: f64) {
        let leftover = match &self[top].status {
            Status::Paused => Status::Paused,
            Status::Cancelled => Status::Cancelled,
            Status::Failed(_) => Status::Failed(Phrase::FailedWithParent.text()),
            _ => Status::Interrupted,
        };
        for run in self.subtree(top) {
            if !self[run].status.has_ended() && self[run].status != leftover {
                self.run_mut(run).status = leftover.clone();
            }
            if self[run].status == Status::Paused && self[run].waits.last().is_none_or(|wait| wait.end.is_some()) {
                let run = self.run_mut(run);
                run.waits.push(Span::from(now));
                run.model_calls.iter_mut().for_each(|call| call.close(now));
            }
            self.flush_think_tags(run, now);
            self.close_text(run, now);
            self.close_voice(run, now);
            self.settle_tools(run, now);
            if self[run].status.has_ended() && self[run].span.end.is_none() {
                self.close_pause(run, now);
                let run = self.run_mut(run);
                run.span.close(now);
                run.model_calls.iter_mut().chain(&mut run.waits).for_each(|span| span.close(now));
            }
        }
    }

    fn complete(&mut self, run: RunId, mut outcome: Outcome, now: f64) {
        let has_retried = self.parts(run).any(|(_, part)| matches!(part.kind, PartKind::FailedAttempt(_)));
        let ended = self.run_mut(run);
        ended.metrics = outcome.metrics.joined(ended.metrics, f64::max);
        // Events name the model that was asked first, also while a fallback answers.
        let has_answered = has_retried && ended.status.is_active();
        if has_answered || ended.model.is_none() {
            ended.model = outcome.model.or(ended.model.take());
        }
        self.fail_steps(run, outcome.failed_steps, now);
        if self[run].status.is_active() {
            self.drop_rewritten_text(run, &outcome.output.text);
            // A row lists media by kind, so the order in which they were made comes first.
            let listed = std::mem::take(&mut outcome.output.media);
            self.say_rest(run, outcome.output, now);
            if self[run].parent.is_none() {
                self.gather_media(run, now);
            }
            self.add_media(run, listed, now);
            self.end(run, Status::Completed, now);
        }
    }
}
