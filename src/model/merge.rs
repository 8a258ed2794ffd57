//! Brings a conversation in line with what the server has stored.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::*;
use super::{Conversation, StoredTurn};
use crate::agno::entity::EntityRef;
use crate::agno::event::{Event, EventKind};
use crate::agno::stored::{StoredRun, StoredStatus};

/// What history says may still be going on.
#[derive(Debug)]
pub enum Unfinished {
    Run(TurnId),
    /// A regeneration has no row until it ends. This is the turn that it would replace, and that turn's row.
    Regeneration(TurnId, Box<StoredRun>),
}

impl Conversation {
    /// Turns that history does not list yet are kept. With `can_resume`, what is returned is left open.
    pub fn merge(
        &mut self,
        rows: Vec<StoredRun>,
        entity: &EntityRef,
        can_resume: bool,
        now: f64,
    ) -> Option<Unfinished> {
        let known: BTreeMap<_, _> = self.turns().iter().map(|turn| (self.root(*turn).wire_id.clone(), *turn)).collect();
        let known = |row: &StoredRun| known.get(&row.origin.run_id).copied();
        let replaced: BTreeSet<_> =
            rows.iter().filter(|row| row.status == StoredStatus::Regenerated).filter_map(known).collect();
        let shown_before = self.turns().to_vec();
        let mut order = Vec::new();
        let mut running = Vec::new();
        let mut regenerating = None;
        for stored in StoredTurn::group(rows) {
            let is_running = stored.root.status == StoredStatus::Running;
            let is_copy = stored.root.copied_from.is_some();
            let source = stored.root.may_be_regenerating.then(|| Box::new(stored.root.clone()));
            let turn = match known(&stored.root) {
                Some(turn) if is_running => turn,
                Some(turn) => {
                    self.adopt(turn, stored, now);
                    turn
                }
                None => self.add_stored(stored, entity),
            };
            if is_running && matches!(self.root(turn).status, Status::Running | Status::Paused | Status::Interrupted) {
                running.push((turn, is_copy));
            }
            regenerating = source.map(|source| Unfinished::Regeneration(turn, source));
            order.push(turn);
        }
        self.arrange(with_unlisted(order, &shown_before, &replaced));

        let resumed = running.pop_if(|(_, is_copy)| can_resume && !*is_copy).map(|(turn, _)| turn);
        for (turn, _) in running {
            self.close(turn, Status::Interrupted, self.root(turn).span.start);
        }
        if let Some(turn) = resumed.filter(|turn| self.root(*turn).status != Status::Running) {
            self.apply(turn, Event::new(Default::default(), EventKind::Continued), now);
        }
        resumed.map(Unfinished::Run).or(regenerating.filter(|_| can_resume))
    }

    /// Takes from a row that has ended or paused what the turn lacks.
    ///
    /// What was watched is kept where it can be: it has exact times, and a run that broke off is stored with less text.
    pub fn adopt(&mut self, turn: TurnId, stored: StoredTurn, now: f64) {
        self.note_standing(turn, &stored.root);
        let asked = self.open_pause(turn).map(|(_, pause)| pause.identity());
        let was_watched = !self.root(turn).parts.is_empty();
        let row = stored.root.status;
        let ending = match (&self.root(turn).status, row) {
            (Status::Paused, StoredStatus::Paused) if asked == Some(stored.root.pause.identity()) => {
                (asked.as_deref() == Some("")).then_some(EventKind::Paused(stored.root.pause))
            }
            // A team's row leaves out what it asks.
            (Status::Paused, StoredStatus::Paused) if asked == stored.last_question() => None,
            (Status::Paused, StoredStatus::Paused) if asked.as_deref() == Some("") => {
                Some(EventKind::Paused(stored.root.pause))
            }
            (Status::Completed, _) | (Status::Failed(_), StoredStatus::Failed) => None,
            (Status::Cancelled, StoredStatus::Cancelled) => None,
            // A replica that died stored none of what it had sent.
            (Status::Running | Status::Interrupted, StoredStatus::Failed) if was_watched && stored.is_bare() => {
                Some(EventKind::Failed(stored.root.outcome.output.text))
            }
            (Status::Running | Status::Interrupted, StoredStatus::Cancelled) if was_watched && stored.is_bare() => {
                Some(EventKind::Cancelled(stored.root.outcome.output.without_notice()))
            }
            _ => return self.restore(turn, stored),
        };
        if let Some(ending) = ending {
            if self.root(turn).status == Status::Interrupted {
                self.apply(turn, Event::new(Default::default(), EventKind::Continued), now);
            }
            self.apply(turn, Event::new(Default::default(), ending), now);
        }
    }
}

/// `stored`, with each turn that it does not list put back after the one that it followed.
fn with_unlisted(stored: Vec<TurnId>, shown: &[TurnId], replaced: &BTreeSet<TurnId>) -> Vec<TurnId> {
    let listed: BTreeSet<_> = stored.iter().copied().collect();
    let mut order = stored;
    let mut previous = None;
    for turn in shown.iter().filter(|turn| !replaced.contains(turn)) {
        if !listed.contains(turn) {
            let place = order.iter().position(|other| Some(other) == previous);
            order.insert(place.map_or(0, |place| place + 1), *turn);
        }
        previous = Some(turn);
    }
    order
}
