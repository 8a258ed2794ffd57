//! Bytes of a stream to frames, wherever the network cuts them.

use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use super::event::Event;
use crate::json::Fields;

pub const MAX_EVENT_MB: usize = 64;
const USUAL_EVENT_BYTES: usize = 2_000;

#[derive(Debug)]
pub enum Frame {
    Event(Box<Event>, Raw),
    /// The events that follow happened earlier.
    CatchingUp,
    /// The events that follow happen now.
    Subscribed,
    /// The run is no longer going on, and the rest of its events follow.
    Replay,
    /// The server has no stream for this run. What follows, if anything, has no text and new numbers.
    Gone,
    /// The server could not give the stream just now, which says nothing about the run.
    Refused,
    TooLarge,
    Unreadable,
}

/// An event as it was sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Raw {
    pub name: String,
    /// A JSON object.
    pub data: String,
}

impl Raw {
    /// Such an event repeats its run, with the members' runs inside.
    pub fn closes_run(&self) -> bool {
        self.name.ends_with("RunCompleted") || self.name == "WorkflowCompleted"
    }

    pub fn event(&self) -> Event {
        Event::read(&self.name, &Fields::parse(&self.data).unwrap_or_default())
    }
}

pub struct FrameDecoder(SseDecoder);

impl Default for FrameDecoder {
    fn default() -> Self {
        Self(SseDecoder::with_limit(NonZeroUsize::MIN.saturating_add(MAX_EVENT_MB << 20)))
    }
}

impl FrameDecoder {
    /// The next frame that `bytes` completes.
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<Frame> {
        loop {
            match self.0.next(bytes)? {
                Ok(SseEvent::Message(mut message)) => {
                    // The decoder gives each event as much room as the largest so far, and the log keeps them all.
                    if message.data.capacity() > USUAL_EVENT_BYTES {
                        *self = Self::default();
                    }
                    message.data.shrink_to_fit();
                    return Some(read(Raw { name: message.event.trim().into(), data: message.data }));
                }
                Ok(SseEvent::Retry(_)) => {}
                Err(_) => return Some(Frame::TooLarge),
            }
        }
    }
}

fn read(raw: Raw) -> Frame {
    let Some(fields) = Fields::parse(&raw.data) else { return Frame::Unreadable };
    match raw.name.as_str() {
        "catch_up" => Frame::CatchingUp,
        "subscribed" => Frame::Subscribed,
        "replay" if fields.get("total_buffered").present().is_some() => Frame::Replay,
        "replay" => Frame::Gone,
        "error" => Frame::Refused,
        name => Frame::Event(Box::new(Event::read(name, &fields)), raw),
    }
}
