//! Folds events into a conversation: the life of a run, and what it writes.

use super::Conversation;
use super::nodes::*;
use crate::agno::entity::Kind;
use crate::agno::event::{Event, EventKind, Outcome, Output};
use crate::agno::media::Media;

/// A fingerprint of the text that a run has streamed since its last pause.
///
/// The closing event repeats that text and may go on further. This finds the rest with no copy kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Said {
    bytes: usize,
    hash: u32,
}

impl Said {
    fn and(self, text: &str) -> Self {
        let hash = text.bytes().fold(self.hash, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        Self { bytes: self.bytes + text.len(), hash }
    }

    /// `None` if `whole` does not start with what was said.
    fn rest_of(self, whole: &str) -> Option<&str> {
        whole.split_at_checked(self.bytes).filter(|(head, _)| Self::default().and(head) == self).map(|(_, rest)| rest)
    }
}

impl Conversation {
    pub fn apply(&mut self, turn: TurnId, event: Event, now: f64) {
        if matches!(event.kind, EventKind::Other) {
            return;
        }
        let run = self.locate(turn, &event.origin, now);
        match event.kind {
            EventKind::Started { model } => {
                self.reopen(run, now);
                self.run_mut(run).model = model;
            }
            EventKind::Continued => self.reopen(run, now),
            EventKind::ModelStarted { model } => {
                self.flush_think_tags(run, now);
                let run = self.run_mut(run);
                run.model = run.model.take().or(model);
                run.model_calls.push(Span::from(now));
            }
            EventKind::ModelCompleted(_) => {
                self.flush_think_tags(run, now);
                if let Some(call) = self.run_mut(run).model_calls.last_mut() {
                    call.close(now);
                }
            }
            EventKind::Delta { reasoning, output } => {
                self.add_text(run, true, &reasoning, now);
                if let Some(member) = self.routed_member(run) {
                    self.say(member, &output.text, now);
                }
                self.say(run, &output.text, now);
                self.attach(run, output, now);
            }
            EventKind::ReasoningStep { title, text } => self.add_reasoning_step(run, &title, &text, now),
            EventKind::ToolStarted(call) => self.start_tool(run, call, now),
            EventKind::ToolCompleted { call, media } => {
                self.finish_tool(run, call, now);
                self.add_media(run, media, now);
            }
            EventKind::ToolFailed { call, error } => self.fail_tool(run, call, &error, now),
            EventKind::ToolProgress { call_id, report } => self.report_progress(run, &call_id, report),
            EventKind::PostHookRan => self.run_notes(run).has_post_hook = true,
            EventKind::Followups(questions) => self.run_mut(run).followups = questions,
            EventKind::Tasks(tasks) => self.update_tasks(run, tasks),
            EventKind::Step(step) => self.apply_step(run, step, now),
            EventKind::StepPaused { step_name } => self.pause_step(run, &step_name, now),
            EventKind::Paused(pause) => self.pause(run, pause, now),
            EventKind::Decided(decision) => self.decide(turn, decision, now),
            EventKind::Completed(outcome) => self.complete(run, *outcome, now),
            EventKind::Failed(error) => self.end(run, Status::Failed(error), now),
            EventKind::Cancelled(output) => {
                // A cancelled team reports its members' text mixed with its own.
                if self[run].status.is_active() && self[run].children.is_empty() {
                    self.say_rest(run, output, now);
                }
                self.end(run, Status::Cancelled, now);
            }
            EventKind::Other => {}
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
                let run = self.run_mut(id);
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
            Status::Failed(_) => Status::Failed("The run around it failed.".into()),
            _ => Status::Interrupted,
        };
        for run in self.subtree(top) {
            if !self[run].status.has_ended() && self[run].status != leftover {
                self.run_mut(run).status = leftover.clone();
            }
            self.flush_think_tags(run, now);
            self.close_text(run, now);
            self.settle_tools(run, now);
            if self[run].status.has_ended() && self[run].span.end.is_none() {
                self.close_pause(run, now);
                let run = self.run_mut(run);
                run.span.close(now);
                run.model_calls.iter_mut().for_each(|call| call.close(now));
            }
        }
    }

    fn complete(&mut self, run: RunId, outcome: Outcome, now: f64) {
        self.run_mut(run).metrics = outcome.metrics;
        self.fail_steps(run, outcome.failed_steps, now);
        if self[run].status.is_active() {
            self.drop_rewritten_text(run, &outcome.output.text);
            self.say_rest(run, outcome.output, now);
            if self[run].parent.is_none() {
                self.gather_media(run, now);
            }
            self.end(run, Status::Completed, now);
        }
    }

    /// A hook that redacts an answer does so after it has streamed. The final text is then the one to show.
    fn drop_rewritten_text(&mut self, run: RunId, final_text: &str) {
        if self[run].has_post_hook && !final_text.is_empty() && self[run].said.rest_of(final_text).is_none() {
            let last_pause =
                self.parts(run).rfind(|(_, part)| matches!(part.kind, PartKind::Pause(_))).map(|(id, _)| id);
            let kept =
                self.parts(run).filter(|(id, part)| Some(*id) < last_pause || !matches!(part.kind, PartKind::Text(_)));
            let kept = kept.map(|(id, _)| id).collect();
            let run = self.run_mut(run);
            (run.parts, run.said) = (kept, Said::default());
        }
    }

    fn say(&mut self, run: RunId, text: &str, now: f64) {
        let notes = self.run_notes(run);
        notes.said = notes.said.and(text);
        for (is_reasoning, piece) in notes.think_tags.split(text) {
            self.add_text(run, is_reasoning, &piece, now);
        }
    }

    pub(super) fn say_rest(&mut self, run: RunId, output: Output, now: f64) {
        self.say(run, self[run].said.rest_of(&output.text).unwrap_or_default(), now);
        self.attach(run, output, now);
    }

    fn flush_think_tags(&mut self, run: RunId, now: f64) {
        let (is_reasoning, held) = self.run_notes(run).think_tags.finish();
        self.add_text(run, is_reasoning, &held, now);
    }

    fn add_reasoning_step(&mut self, run: RunId, title: &str, text: &str, now: f64) {
        let so_far = self.parts(run).next_back().and_then(|(_, part)| match &part.kind {
            PartKind::Reasoning(so_far) => Some(so_far.as_str()),
            _ => None,
        });
        // A reasoning model streams its thoughts, then repeats them as a step.
        if !so_far.is_some_and(|so_far| so_far.trim_end().ends_with(text.trim())) {
            let gap = if so_far.is_some() { "\n\n" } else { "" };
            let title = if title.trim().is_empty() { String::new() } else { format!("**{}** ", title.trim()) };
            self.add_text(run, true, &format!("{gap}{title}{text}\n\n"), now);
        }
    }

    /// Everything in `output` but its text.
    fn attach(&mut self, run: RunId, output: Output, now: f64) {
        if let Some(value) = output.structured
            && !self.parts(run).any(|(_, part)| matches!(&part.kind, PartKind::Structured(known) if *known == value))
        {
            self.add_part(run, PartKind::Structured(value), now);
        }
        self.add_media(run, output.media, now);
        for reference in output.references {
            if !self[run].references.contains(&reference) {
                self.run_mut(run).references.push(reference);
            }
        }
    }

    fn add_media(&mut self, run: RunId, media: Vec<Media>, now: f64) {
        for item in media {
            if !self.media(run).any(|known| known.is_same(&item)) {
                self.add_part(run, PartKind::Media(item), now);
            }
        }
    }

    fn media(&self, run: RunId) -> impl Iterator<Item = &Media> {
        self.parts(run).filter_map(|(_, part)| if let PartKind::Media(item) = &part.kind { Some(item) } else { None })
    }

    /// What members made belongs to the answer too, where no fold hides it.
    fn gather_media(&mut self, root: RunId, now: f64) {
        if !self[root].is(Kind::Agent) {
            let made = self.subtree(root).into_iter().flat_map(|run| self.media(run)).cloned().collect();
            self.add_media(root, made, now);
        }
    }
}
