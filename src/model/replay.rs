//! Plays a recording into a conversation, through the same reducer as a live run.

use std::rc::Rc;

use super::{Conversation, Entry, Recorded, RunFile, Status, StoredTurn, TurnId};
use crate::agno::event::{Event, EventKind};
use crate::agno::stored::StoredRun;

/// A longer silence, such as a wait for the user, is played in this time.
const MAX_GAP_MS: f64 = 2_000.0;
/// Stored rows have no times to play by.
const STORED_STEP_MS: f64 = 350.0;
/// Events of a raw stream that share a second still come one by one.
const STREAM_STEP_MS: f64 = 10.0;

enum Action {
    Begin,
    Entry(usize),
    Told(Box<Event>),
    End,
}

struct Step {
    /// When it is played, from the start of the recording.
    due: f64,
    /// When it happened.
    at: f64,
    turn: usize,
    action: Action,
}

pub struct Replay {
    pub file: Rc<RunFile>,
    steps: Vec<Step>,
    played: usize,
    current: Option<TurnId>,
}

impl Recorded {
    fn stored(&self) -> Option<StoredTurn> {
        StoredTurn::group(self.rows.iter().map(StoredRun::of_row).collect()).pop()
    }
}

impl Replay {
    pub fn new(file: Rc<RunFile>) -> Self {
        let mut steps: Vec<Step> = Vec::new();
        for (turn, recorded) in file.turns.iter().enumerate() {
            let mut add = |gap: f64, at: f64, action| {
                steps.push(Step { due: steps.last().map_or(0.0, |last| last.due + gap), at, turn, action });
            };
            let mut now = recorded.started_at;
            add(STORED_STEP_MS, now, Action::Begin);
            for (index, (at, _)) in recorded.log.borrow().entries().iter().enumerate() {
                add(
                    if file.is_stream { STREAM_STEP_MS } else { (at - now).clamp(0.0, MAX_GAP_MS) },
                    *at,
                    Action::Entry(index),
                );
                now = *at;
            }
            let stored = (!recorded.is_watched()).then(|| recorded.stored()).flatten();
            for (at, event) in stored.map(|stored| stored.into_events(&recorded.entity)).unwrap_or_default() {
                let is_quiet = matches!(
                    event.kind,
                    EventKind::Other | EventKind::ModelStarted { .. } | EventKind::ModelCompleted(_)
                );
                add(if is_quiet { 0.0 } else { STORED_STEP_MS }, at, Action::Told(Box::new(event)));
                now = at;
            }
            add(0.0, now, Action::End);
        }
        Self { file, steps, played: 0, current: None }
    }

    /// In milliseconds.
    pub fn length(&self) -> f64 {
        self.steps.last().map_or(0.0, |last| last.due)
    }

    /// Whether going to `position` needs a `rewind` first.
    pub fn has_passed(&self, position: f64) -> bool {
        self.steps[..self.played].last().is_some_and(|last| last.due > position)
    }

    /// The next `play_to` must be given an empty conversation.
    pub fn rewind(&mut self) {
        (self.played, self.current) = (0, None);
    }

    /// Returns the time that the recording has reached.
    pub fn play_to(&mut self, conversation: &mut Conversation, position: f64) -> f64 {
        while let Some(Step { at, turn, action, .. }) = self.steps.get(self.played).filter(|step| step.due <= position)
        {
            self.played += 1;
            let recorded = &self.file.turns[*turn];
            let at = *at;
            let turn = *self.current.get_or_insert_with(|| {
                conversation.begin_turn(
                    recorded.entity.clone(),
                    recorded.message.clone(),
                    recorded.attachments.clone(),
                    at,
                )
            });
            match action {
                Action::Begin if self.file.is_stream || !recorded.is_watched() => conversation.mark_coarse(turn),
                Action::Begin => {}
                Action::Entry(index) => match &recorded.log.borrow().entries()[*index].1 {
                    Entry::Event(raw) => conversation.apply(turn, raw.event(), at),
                    Entry::Answer(reply) => reply.events().for_each(|event| conversation.apply(turn, event, at)),
                },
                Action::Told(event) => conversation.apply(turn, Event::clone(event), at),
                Action::End => {
                    // History has a little that no event can say, such as the text before a failure.
                    if let Some(stored) = (!recorded.is_watched()).then(|| recorded.stored()).flatten() {
                        conversation.restore(turn, stored);
                    }
                    conversation.close(turn, Status::Interrupted, at);
                    self.current = None;
                }
            }
        }
        self.steps[..self.played].last().map_or(0.0, |last| last.at + (position - last.due).min(MAX_GAP_MS))
    }
}
