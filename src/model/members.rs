//! Which run an event belongs to, and how a team hands work to its members.
//!
//! A delegation has no tool card: it shows as the card of the member that it starts.

use super::Conversation;
use super::nodes::*;
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::event::{Origin, Task, TaskStatus};
use crate::agno::tool::ToolCall;

#[derive(Debug)]
pub(super) struct OpenDelegation {
    call_id: String,
    task: Option<String>,
    /// Queued at once, so that cards keep the leader's order. `None` for a call to several members.
    member: Option<RunId>,
    children_before: usize,
    /// The member's answer is the team's.
    is_routed: bool,
}

/// Whether the leader's `member_id` means this member. Leaders use the id or a slug of the name.
pub(super) fn is_member(member_id: &str, origin: &Origin) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let id = origin.entity.as_ref().map(|entity| &entity.id);
    id.into_iter().chain(&origin.name).any(|known| letters(known) == letters(member_id))
}

impl Conversation {
    /// The run of an event, made if this is the first that is heard of it.
    pub(super) fn locate(&mut self, turn: TurnId, origin: &Origin, now: f64) -> RunId {
        let root = self[turn].root;
        let run = match self[turn].runs.get(&origin.run_id) {
            _ if origin.run_id.is_empty() => return root,
            Some(known) if origin.name.as_ref().is_none_or(|name| *name == self[*known].name) => return *known,
            Some(known) => *known,
            None if self[root].wire_id.is_empty() && origin.parent_run_id.is_none() => root,
            None => self.admit(turn, origin, now),
        };
        self.turn_mut(turn).runs.insert(origin.run_id.clone(), run);
        let found = self.run_mut(run);
        found.wire_id.clone_from(&origin.run_id);
        if let Some(entity) = &origin.entity {
            found.name = origin.name.clone().unwrap_or_else(|| entity.id.clone());
            found.source = Source::Entity(entity.clone());
        }
        run
    }

    fn admit(&mut self, turn: TurnId, origin: &Origin, now: f64) -> RunId {
        let stated = origin.parent_run_id.as_ref().and_then(|id| self[turn].runs.get(id)).copied();
        let step = origin.step_id.as_ref().and_then(|id| self[turn].steps.get(id)).copied();
        let parent = stated.filter(|run| !self[*run].is(Kind::Workflow)).or(step).or(stated).unwrap_or(self[turn].root);

        let open = &self[parent].delegations;
        let mut queued = open.iter().filter_map(|call| call.member).filter(|run| self[*run].status == Status::Queued);
        let broadcast = open.iter().find(|call| call.member.is_none());
        // A call to a member of a nested team starts that team, under another name.
        let fallback = queued.clone().next().filter(|_| broadcast.is_none());
        let expected = queued.find(|run| is_member(&self[*run].name, origin)).or(fallback);
        let assigned = || {
            let is_theirs = |task: &&Task| task.assignee.as_ref().is_some_and(|name| is_member(name, origin));
            self[parent].tasks.iter().filter(is_theirs).find(|task| task.status != Some(TaskStatus::Completed))
        };
        let task = broadcast.and_then(|call| call.task.clone().or_else(|| assigned()?.title.clone()));

        let run = expected.unwrap_or_else(|| self.add_child(parent, Source::Entity(EntityRef::default()), now));
        let member = self.run_mut(run);
        member.task = member.task.take().or(task);
        member.status = Status::Running;
        member.span = Span::from(now);
        run
    }

    pub(super) fn start_delegation(&mut self, run: RunId, call: &ToolCall, now: f64) -> bool {
        let Some(delegation) = call.delegation().filter(|_| self[run].is(Kind::Team)) else { return false };
        let listed = self[run].tasks.iter().find(|task| Some(&task.id) == delegation.task_id.as_ref());
        let task = delegation.task.or_else(|| listed?.title.clone());
        let children_before = self[run].children.len();
        let member = delegation.member_id.map(|id| {
            let member = self.add_child(run, Source::Entity(EntityRef { kind: Kind::Agent, id }), now);
            self.run_mut(member).status = Status::Queued;
            self.run_mut(member).task.clone_from(&task);
            member
        });
        self.run_notes(run).delegations.push(OpenDelegation {
            call_id: call.id.clone(),
            task,
            member,
            children_before,
            is_routed: call.ends_run,
        });
        true
    }

    /// False if the call should have a tool card after all: it failed, or no member shows for it.
    pub(super) fn finish_delegation(&mut self, run: RunId, call: &ToolCall, now: f64) -> bool {
        let Some(at) = self[run].delegations.iter().position(|open| open.call_id == call.id) else { return false };
        let open = self.run_notes(run).delegations.remove(at);
        if let Some(member) = open.member {
            let result = || call.result.as_ref().map(|result| result.json().display()).unwrap_or_default();
            match &self[member].status {
                Status::Queued if call.was_turned_down() => self.end(member, Status::Failed(result()), now),
                // A team can be set not to stream its members. The result is then all there is.
                Status::Queued => {
                    self.add_text(member, false, &result(), now);
                    self.end(member, Status::Completed, now);
                }
                // A failed member has no row in history, but what it wrote is the result.
                Status::Failed(error) if self.conclusion(member).is_none() && !result().contains(error) => {
                    self.add_text(member, false, &result(), now);
                    self.close_text(member, now);
                }
                _ => {}
            }
        }
        self[run].children.len() > open.children_before && !call.failed
    }

    /// In route mode a member's text arrives as its team's, while the member is still running.
    pub(super) fn routed_member(&self, team: RunId) -> Option<RunId> {
        let working = |run: &RunId| match self[*run].delegations.as_slice() {
            [only] => only.member.filter(|member| self[*member].status == Status::Running),
            _ => None,
        };
        std::iter::successors(working(&team), working).last()
    }

    /// No event says that a team routes, other than its passing on the text of `member`.
    pub(super) fn note_routing(&mut self, team: RunId, member: RunId) {
        let mut run = member;
        while let Some(parent) = self[run].parent.filter(|_| run != team) {
            self.run_notes(parent).delegations.iter_mut().for_each(|open| open.is_routed = true);
            if !self[run].is_relayed {
                self.run_mut(run).is_relayed = true;
            }
            run = parent;
        }
    }

    pub(super) fn waits_for_paused_member(&self, team: RunId) -> bool {
        self[team].delegations.iter().filter_map(|open| open.member).any(|member| self[member].status == Status::Paused)
    }

    /// The outermost team in route mode that passes this run's text on as its own.
    pub(super) fn relay_of(&self, run: RunId) -> Option<RunId> {
        let router = |member: &RunId| {
            let routes_to_it = |open: &OpenDelegation| open.is_routed && open.member == Some(*member);
            self[*member]
                .parent
                .filter(|team| matches!(self[*team].delegations.as_slice(), [only] if routes_to_it(only)))
        };
        std::iter::successors(router(&run), router).last()
    }

    pub(super) fn update_tasks(&mut self, run: RunId, updates: Vec<Task>) {
        let tasks = &mut self.run_mut(run).tasks;
        for update in updates {
            let Some(task) = tasks.iter_mut().find(|task| task.id == update.id) else {
                tasks.push(update);
                continue;
            };
            task.title = update.title.or(task.title.take());
            task.assignee = update.assignee.or(task.assignee.take());
            task.status = update.status.or(task.status);
            if !update.dependencies.is_empty() {
                task.dependencies = update.dependencies;
            }
        }
    }
}
