//! The conversation, the reducer that builds it from events, and views of it. No clock, no I/O.

mod conversation;

mod history;
mod intake;
mod log;
mod members;
mod merge;
mod nodes;
mod pauses;
mod reducer;
mod replay;
mod row_events;
mod run_file;
mod script;
mod sources;
mod speech;
mod steps;
mod thinking;
mod tools;
pub mod views;
mod voice;

pub use conversation::{Change, Conversation};

pub use history::StoredTurn;
pub use intake::{Cursor, Intake};
pub use log::{Entry, EventFilter, EventLog};
pub use merge::Unfinished;
pub use nodes::*;
pub use replay::Replay;
pub use run_file::{FileFault, MAX_FILE_MB, Recorded, RunFile};
