//! Process cards: who is working, on what, and how it went.

mod card;
mod container;
mod frame;
mod lane;
mod mcp;
mod naming;
mod nested;
mod tasks;

pub use frame::InnerErrors;
pub use lane::{Lane, McpLane, ProcessList, process_count, provide_mcp_groups};
pub use naming::{Directory, RunFace, RunName};
pub use nested::NestedViews;
pub use tasks::TaskList;
