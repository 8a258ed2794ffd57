//! Stored runs, told again as events, so that one reducer serves history and the live stream.

use std::collections::{BTreeMap, BTreeSet};

use super::Conversation;
use super::nodes::*;
use super::row_events::Told;
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::event::{EventKind, Origin};
use crate::agno::stored::{StoredRun, StoredStatus};

/// A top-level run with the rows of its members.
#[derive(Debug)]
pub struct StoredTurn {
    pub root: StoredRun,
    members: Vec<StoredRun>,
}

impl StoredTurn {
    /// In the order stored, without runs that a later one replaced.
    pub fn group(rows: Vec<StoredRun>) -> Vec<Self> {
        let (roots, members): (Vec<_>, Vec<_>) = rows.into_iter().partition(StoredRun::is_top_level);
        let roots = without_nested_workflows(roots);
        let mut by_parent: BTreeMap<String, Vec<StoredRun>> = BTreeMap::new();
        for member in members {
            by_parent.entry(member.origin.parent_run_id.clone().unwrap_or_default()).or_default().push(member);
        }
        let mut turns = Vec::new();
        for root in roots {
            // A member's parent may have no row, and be known only from the events.
            let mut pending: Vec<String> = root.events.iter().map(|event| event.origin.run_id.clone()).collect();
            pending.push(root.origin.run_id.clone());
            let mut members = Vec::new();
            while let Some(parent) = pending.pop().filter(|_| !by_parent.is_empty()) {
                let children = by_parent.remove(&parent).unwrap_or_default();
                pending.extend(children.iter().map(|child| child.origin.run_id.clone()));
                members.extend(children);
            }
            turns.push(Self { root, members });
        }
        // An agent that ran in a session of its own team or workflow still has something to show.
        turns.extend(
            by_parent.into_values().flatten().filter(|_| turns.is_empty()).map(Self::alone).collect::<Vec<_>>(),
        );
        turns.retain(|turn| turn.root.status != StoredStatus::Regenerated);
        turns
    }

    /// The server kept its ending, and nothing of how it got there.
    pub fn is_bare(&self) -> bool {
        self.root.events.is_empty()
    }

    /// The identity of the last pause in its events.
    pub(super) fn last_question(&self) -> Option<String> {
        self.root.events.iter().rev().find_map(|event| match &event.kind {
            EventKind::Paused(pause) if self.root.pause.asks.is_empty() => Some(pause.identity()),
            _ => None,
        })
    }

    /// The events that tell it, each with its time.
    pub(super) fn into_events(self, entity: &EntityRef) -> Told {
        let mut scratch = Conversation::default();
        let turn = scratch.begin_turn(entity.clone(), String::new(), Vec::new(), 0.0);
        scratch.retell(turn, self, Some(Vec::new()))
    }

    fn alone(mut root: StoredRun) -> Self {
        root.origin.parent_run_id = None;
        Self { root, members: Vec::new() }
    }
}

/// A workflow inside another has a row that names no parent. The outer one's events tell it, once that has ended.
fn without_nested_workflows(mut roots: Vec<StoredRun>) -> Vec<StoredRun> {
    let workflow_of = |origin: &Origin| origin.entity.clone().filter(|entity| entity.kind == Kind::Workflow);
    let outer = || roots.iter().filter(|root| workflow_of(&root.origin).is_some());
    let inner_ids: BTreeSet<String> = outer()
        .flat_map(|root| root.events.iter().filter(|event| event.origin.run_id != root.first_id()))
        .map(|event| event.origin.run_id.clone())
        .collect();
    let running = outer().find(|root| root.status == StoredStatus::Running).map(|root| root.origin.entity.clone());
    roots.retain(|root| {
        let is_in_running = running.as_ref().is_some_and(|running| *running != root.origin.entity);
        workflow_of(&root.origin).is_none() || !(is_in_running || inner_ids.contains(&root.origin.run_id))
    });
    roots
}

impl Conversation {
    /// A run that is stored as running stays open, for the caller to resume or close.
    pub fn add_stored(&mut self, stored: StoredTurn, fallback: &EntityRef) -> TurnId {
        let root = &stored.root;
        let entity = root.origin.entity.as_ref().unwrap_or(fallback).clone();
        let turn =
            self.begin_turn(entity, root.prompt.clone(), root.attachments.clone(), root.started_at.unwrap_or(0.0));
        self.retell(turn, stored, None);
        turn
    }

    /// Replaces what a turn shows with what the server stored.
    pub fn restore(&mut self, turn: TurnId, stored: StoredTurn) {
        self.restart_turn(turn);
        self.retell(turn, stored, None);
        if !self[turn].afterword.is_empty() {
            self.say_afterword(turn, self.root(turn).span.start);
        }
    }

    /// Begins a turn that regenerates `old`, with what the server copies from it: all but the last reply.
    pub fn begin_regeneration(&mut self, old: TurnId, mut source: StoredRun, now: f64) -> TurnId {
        let entity = self.root(old).entity().cloned().unwrap_or_default();
        let turn = self.begin_turn(entity, self[old].prompt.clone(), self[old].attachments.clone(), now);
        self.set_needs(turn, self[old].needs.clone());
        while source.replies.pop_if(|reply| reply.calls.is_empty()).is_some() {}
        source.replies.iter_mut().for_each(|reply| reply.metrics = Default::default());
        source.origin = Default::default();
        source.outcome = Default::default();
        source.status = StoredStatus::Running;
        self.tell(turn, source, Vec::new(), Vec::new(), None);
        let root = self[turn].root;
        self.leave_out_what_was_said(root);
        self.run_notes(root).model_calls.clear();
        self.run_notes(root).call_starts.clear();
        turn
    }

    /// What only a row can say of a turn, watched or not.
    pub(super) fn note_standing(&mut self, turn: TurnId, row: &StoredRun) {
        if (self[turn].is_forgotten, &self[turn].copied_from) != (row.is_forgotten, &row.copied_from) {
            self.turn_mut(turn).is_forgotten = row.is_forgotten;
            self.turn_mut(turn).copied_from.clone_from(&row.copied_from);
        }
        if self[turn].needs.len() < row.needs.len() {
            self.set_needs(turn, row.needs.clone());
        }
    }

    fn retell(&mut self, turn: TurnId, StoredTurn { mut root, mut members }: StoredTurn, told: Option<Told>) -> Told {
        self.mark_coarse(turn);
        self.note_standing(turn, &root);
        let first_id = root.first_id().to_owned();
        let run_id = std::mem::replace(&mut root.origin.run_id, first_id);
        let events = std::mem::take(&mut root.events);
        if root.origin.run_id != run_id {
            members.retain(|member| events.iter().any(|event| event.origin.run_id == member.origin.run_id));
        }
        let now = root.started_at.unwrap_or(self.root(turn).span.start);
        let root_run = self[turn].root;
        self.run_mut(root_run).span = Span::from(now);
        let told = self.tell(turn, root, members, events, told);
        self.run_mut(root_run).wire_id.clone_from(&run_id);
        self.turn_mut(turn).runs.insert(run_id, root_run);
        told
    }
}
