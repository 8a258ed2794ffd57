//! A workflow's steps, as runs in the tree.

use super::Conversation;
use super::nodes::*;
use crate::agno::step::{Course, StepEvent, StepFailure, StepKind, StepPhase};
use crate::phrase::Phrase;

impl Conversation {
    pub(super) fn apply_step(&mut self, workflow: RunId, event: StepEvent, now: f64) {
        // No event says that a workflow goes on after a pause, other than its next step.
        if self[workflow].status == Status::Paused {
            self.reopen(workflow, now);
        }
        let step = self.locate_step(workflow, &event, now);
        if event.note.is_some() && !self[step].course.is_out_of_rounds {
            self.run_mut(step).task = event.note;
        }
        self.note_course(step, event.course);
        match event.phase {
            StepPhase::Started => self.reopen(step, now),
            StepPhase::Completed { output, failed_steps } => {
                self.reopen_if_paused(step, now);
                self.fail_steps(step, failed_steps, now);
                // Under a workflow's own agent, no event says that a step's agent has finished.
                for agent in self[step].children.clone() {
                    if self[agent].entity().is_some() && self[agent].model_calls.is_empty() {
                        self.end(agent, Status::Completed, now);
                    }
                }
                if self[step].parts.is_empty() {
                    self.say_rest(step, output, now);
                }
                self.end(step, Status::Completed, now);
            }
            StepPhase::Failed(error) => self.end(step, Status::Failed(error), now),
        }
    }

    fn note_course(&mut self, step: RunId, course: Course) {
        if course.is_out_of_rounds
            && let Some(of_loop) = self[step].parent
        {
            let of_loop = self.run_mut(of_loop);
            of_loop.task = course.most_rounds.map(|rounds| Phrase::OutOfRounds(rounds).text());
            of_loop.course = course;
        } else if self[step].course == Course::default() {
            self.run_mut(step).course = course;
        }
    }

    fn reopen_if_paused(&mut self, step: RunId, now: f64) {
        if self[step].status == Status::Paused {
            self.reopen(step, now);
        }
    }

    fn locate_step(&mut self, workflow: RunId, event: &StepEvent, now: f64) -> RunId {
        let turn = self[workflow].turn;
        let by_id = |id: &String| self[turn].steps.get(id).copied();
        let is_iteration = event.kind == StepKind::Iteration;
        let known = by_id(&event.id).and_then(|step| if is_iteration { self.iteration(step) } else { Some(step) });
        // A step in a loop keeps its id, so a start after its end is the next round.
        let is_new_round = |step: &RunId| matches!(event.phase, StepPhase::Started) && self[*step].status.has_ended();
        if let Some(step) = known.filter(|step| !is_new_round(step)) {
            return step;
        }
        let container = if is_iteration { by_id(&event.id) } else { event.parent_id.as_ref().and_then(by_id) };
        // A nested workflow's steps name the step around that workflow.
        let container = container.filter(|container| self[workflow].parent != Some(*container));
        let parent = container.map_or(workflow, |step| self.iteration(step).filter(|_| !is_iteration).unwrap_or(step));
        self.fail_passed_step(parent, now);
        let step = self.add_child(parent, Source::Step(event.kind), now);
        self.run_mut(step).name.clone_from(&event.name);
        if !is_iteration {
            self.turn_mut(turn).steps.insert(event.id.clone(), step);
        }
        step
    }

    fn iteration(&self, of_loop: RunId) -> Option<RunId> {
        self[of_loop].children.last().copied().filter(|run| self[*run].source == Source::Step(StepKind::Iteration))
    }

    /// A step that is still open when the next one starts has failed. The reason comes with the results.
    fn fail_passed_step(&mut self, parent: RunId, now: f64) {
        let is_step = |run: &RunId| matches!(self[*run].source, Source::Step(_));
        if self[parent].source != Source::Step(StepKind::Parallel)
            && let Some(previous) = self[parent].children.last().copied().filter(is_step)
        {
            self.end(previous, Status::Failed(String::new()), now);
        }
    }

    pub(super) fn fail_steps(&mut self, container: RunId, failures: Vec<StepFailure>, now: f64) {
        for failure in failures {
            let is_unexplained = |run: &RunId| {
                let status = &self[*run].status;
                status.is_active() || *status == Status::Interrupted || *status == Status::Failed(String::new())
            };
            let by_id = self[self[container].turn].steps.get(&failure.id).copied();
            let by_name = self.subtree(container).into_iter().filter(|run| self[*run].name == failure.name);
            if let Some(step) = by_id.into_iter().chain(by_name).find(is_unexplained) {
                self.run_mut(step).status = Status::Running;
                self.end(step, Status::Failed(failure.error), now);
            }
        }
    }

    /// A loop or a router whose output is up for review has done its work, and gets no event that says so.
    pub(super) fn pause_for_review(&mut self, workflow: RunId, step_name: &str, now: f64) {
        let is_reviewed = |step: &RunId| self[*step].status.is_active() && self[*step].name == step_name;
        if let Some(step) = self[workflow].children.last().copied().filter(is_reviewed) {
            self.end(step, Status::Completed, now);
        }
        self.pause_step(workflow, step_name, now);
    }

    pub(super) fn pause_step(&mut self, workflow: RunId, step_name: &str, now: f64) {
        let open = self.subtree(workflow).into_iter().rev().find(|run| self[*run].status.is_active());
        // The pause comes before its step starts, so an earlier step that is still open has failed.
        if let Some(open) = open.filter(|run| self[*run].source == Source::Step(StepKind::Step))
            && self[open].name != step_name
            && let Some(parent) = self[open].parent
        {
            self.fail_passed_step(parent, now);
        }
        self.pause(workflow, Default::default(), now);
    }
}
