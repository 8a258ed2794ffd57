//! The frames of one connection, taken into a turn so that no event counts twice or goes missing unseen.

use super::{Conversation, EventLog, Status, TurnId};
use crate::agno::event::{Event, EventKind};
use crate::agno::frames::Frame;
use crate::phrase::Phrase;

/// The number of the last event taken from a stream that can be resumed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor(Option<u64>);

impl Cursor {
    pub fn before(index: u64) -> Self {
        Self(index.checked_sub(1))
    }

    pub fn last(self) -> Option<u64> {
        self.0
    }
}

#[derive(Debug)]
pub struct Intake {
    turn: TurnId,
    is_resumed: bool,
    /// `None` in the foreground, where the numbers mean nothing.
    pub cursor: Option<Cursor>,
    /// The events now coming happened earlier.
    pub is_behind: bool,
    /// Something was missed, which history has.
    pub is_partial: bool,
    /// The server has no stream for this run.
    pub is_gone: bool,
    /// The server could not give the stream just now.
    pub is_refused: bool,
    /// A regeneration's events follow those of the run that it replaces, in that run's stream.
    replaced_run: Option<String>,
    /// The server takes the run for over.
    pub is_replay: bool,
    has_restarted: bool,
}

impl Intake {
    pub fn new(turn: TurnId, cursor: Option<Cursor>, is_resumed: bool) -> Self {
        Self {
            turn,
            is_resumed,
            cursor,
            is_behind: false,
            is_partial: false,
            is_gone: false,
            is_refused: false,
            replaced_run: None,
            is_replay: false,
            has_restarted: false,
        }
    }

    pub fn after_run(self, replaced_run: Option<String>) -> Self {
        Self { replaced_run, ..self }
    }

    pub fn take(&mut self, conversation: &mut Conversation, log: &mut EventLog, frames: Vec<(f64, Frame)>) {
        for (now, frame) in frames {
            match frame {
                _ if self.is_gone => {}
                Frame::Event(event, raw) => {
                    if let Some(time) = self.admit(conversation, &event, now) {
                        if std::mem::take(&mut self.has_restarted) {
                            *log = EventLog::default();
                        }
                        log.add_event(time, &event, raw);
                        conversation.apply(self.turn, *event, time);
                    }
                }
                Frame::CatchingUp => self.is_behind = true,
                Frame::Subscribed => self.is_behind = false,
                Frame::Replay => (self.is_behind, self.is_replay) = (true, true),
                Frame::Gone => self.is_gone = true,
                Frame::Refused => self.is_refused = true,
                Frame::TooLarge => conversation.warn(self.turn, Phrase::EventTooLarge, now),
                Frame::Unreadable => {
                    self.is_partial = true;
                    conversation.warn(self.turn, Phrase::EventUnreadable, now);
                }
            }
        }
    }

    /// When the event happened, or `None` if it has been taken before.
    fn admit(&mut self, conversation: &mut Conversation, event: &Event, now: f64) -> Option<f64> {
        let time = event.created_at.filter(|_| self.is_behind).map_or(now, |then| then.min(now));
        if let Some(replaced) = self.replaced_run.as_ref().filter(|_| self.is_resumed)
            && conversation.root(self.turn).wire_id.is_empty()
        {
            let is_top = event.origin.parent_run_id.is_none() && event.origin.run_id != *replaced;
            if !is_top || !matches!(event.kind, EventKind::Continued) {
                return None;
            }
            self.cursor = event.index.map(Cursor::before).or(self.cursor);
        }
        if let (Some(Cursor(last)), Some(index)) = (&mut self.cursor, event.index) {
            // A continued run goes on counting, so only a resumed one must start at zero.
            let expected = last.map_or(if self.is_resumed { 0 } else { index }, |last| last.saturating_add(1));
            if index < expected {
                return None;
            }
            if self.is_resumed && index == 0 && matches!(event.kind, EventKind::Started { .. }) {
                conversation.restart_turn(self.turn);
                self.has_restarted = true;
            }
            if index > expected {
                self.is_partial = true;
                conversation.warn(self.turn, Phrase::EventsMissed, time);
            }
            *last = Some(index);
        }
        // The answers to a pause are in no event.
        let goes_on = matches!(event.kind, EventKind::Continued | EventKind::Step(_));
        self.is_partial |= goes_on && conversation.root(self.turn).status == Status::Paused;
        // Under a workflow's own agent, the stream has only the text of each step.
        self.is_partial |= matches!(event.kind, EventKind::WorkflowAgentSaid(_));
        if self.is_behind && now - time > 1000.0 {
            conversation.mark_coarse(self.turn);
        }
        Some(if now - time > 1000.0 { time } else { now })
    }
}
