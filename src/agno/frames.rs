//! Bytes of a stream to frames, wherever the network cuts them.

use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use super::event::Event;
use crate::json::Fields;

pub const MAX_EVENT_MB: usize = 64;

#[derive(Debug)]
pub enum Frame {
    Event(Box<Event>),
    /// The events that follow happened earlier.
    CatchingUp,
    /// The events that follow happen now.
    Subscribed,
    /// The run is no longer going on, and the rest of its events follow.
    Replay,
    /// The server has no stream for this run. What follows, if anything, has no text and new numbers.
    Gone,
    TooLarge,
    Unreadable,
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
                Ok(SseEvent::Message(message)) => return Some(read(&message.event, &message.data)),
                Ok(SseEvent::Retry(_)) => {}
                Err(_) => return Some(Frame::TooLarge),
            }
        }
    }
}

fn read(name: &str, data: &str) -> Frame {
    let Some(fields) = Fields::parse(data) else { return Frame::Unreadable };
    match name {
        "catch_up" => Frame::CatchingUp,
        "subscribed" => Frame::Subscribed,
        "replay" if fields.get("total_buffered").present().is_some() => Frame::Replay,
        "replay" | "error" => Frame::Gone,
        _ => Frame::Event(Box::new(Event::read(name, &fields))),
    }
}
