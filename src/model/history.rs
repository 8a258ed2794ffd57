//! Stored runs, told again as events, so that one reducer serves history and the live stream.

use std::collections::BTreeMap;

use super::Conversation;
use super::nodes::*;
use super::telling::Told;
use crate::agno::entity::EntityRef;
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
        let (roots, members): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.origin.parent_run_id.is_none());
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
    }

    fn retell(&mut self, turn: TurnId, StoredTurn { mut root, mut members }: StoredTurn, told: Option<Told>) -> Told {
        self.mark_coarse(turn);
        let events = std::mem::take(&mut root.events);
        let run_id = root.origin.run_id.clone();
        // Forking a session gives its rows new ids, and leaves the old ones in their events.
        if let Some(first) = events.first().filter(|first| ![&run_id, ""].contains(&first.origin.run_id.as_str())) {
            root.origin.run_id.clone_from(&first.origin.run_id);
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
