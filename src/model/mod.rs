//! The conversation, the reducer that builds it from events, and views of it. No clock, no I/O.

mod conversation;

mod history;
mod intake;
mod members;
mod nodes;
mod pauses;
mod reducer;
mod steps;
mod thinking;
mod tools;
pub mod views;

pub use conversation::{Change, Conversation};

pub use history::StoredTurn;
pub use intake::{Cursor, Intake};
pub use nodes::*;
