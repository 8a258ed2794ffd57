//! A recording: runs as wire data, in a file. `docs/run-files.md` has the format.

mod read;
mod write;

use std::cell::RefCell;
use std::rc::Rc;

use super::EventLog;
use crate::agno::entity::EntityRef;
use crate::agno::inspect::{events_of, ids_of};
use crate::agno::media::Media;
use crate::agno::workflow::Plan;
use crate::json::JsonBuf;

const FORMAT: &str = "runlane-run";
const VERSION: u64 = 1;
pub const MAX_FILE_MB: usize = 128;

#[derive(Debug, Default)]
pub struct RunFile {
    pub turns: Vec<Recorded>,
    /// Each MCP tool that was called, and its server.
    pub mcp_tools: Vec<(String, String)>,
    /// What the workflows and teams were made of.
    pub plans: Vec<(EntityRef, Plan)>,
    /// It is a raw stream, so its times are the server's whole seconds.
    pub is_stream: bool,
    /// It is a raw stream that stops in the middle of an event or a run.
    pub is_cut: bool,
    /// How many events of a raw stream could not be read.
    pub skipped: usize,
}

/// One turn. It is played from its log if that has anything, and else from its rows.
#[derive(Clone, Debug, Default)]
pub struct Recorded {
    pub entity: EntityRef,
    pub message: String,
    pub attachments: Vec<Media>,
    pub started_at: f64,
    pub log: Rc<RefCell<EventLog>>,
    pub rows: Vec<JsonBuf>,
}

/// Why a file cannot be opened.
#[derive(Clone, Debug, PartialEq)]
pub enum FileFault {
    Empty,
    TooLarge,
    /// Neither a run file nor a stream.
    Foreign,
    /// With the parser's account of it.
    Damaged(String),
    NewerVersion(u64),
    NoVersion,
    NoRun,
}

impl RunFile {
    pub fn check_size(bytes: f64) -> Result<(), FileFault> {
        if bytes > (MAX_FILE_MB << 20) as f64 { Err(FileFault::TooLarge) } else { Ok(()) }
    }
}

impl Recorded {
    pub fn is_watched(&self) -> bool {
        !self.log.borrow().entries().is_empty()
    }

    /// The events that the server stored with its top-level run.
    pub fn stored_events(&self) -> EventLog {
        let root = self.rows.iter().find(|row| ids_of(row.json())[1].is_empty());
        EventLog::of_stored(root.into_iter().flat_map(|row| events_of(row.json())))
    }
}
