//! Projections of a conversation. They hold ids, and no second copy of what those name.

mod artifacts;
mod mcp;
mod summary;
mod timeline;
mod waterfall;

pub use artifacts::{Artifact, ArtifactKind, ArtifactSource, Body};
pub use mcp::{McpGroup, ServerOf};
pub use summary::{Elapsed, Issue, Summary};
pub use timeline::{Row, RowKind};
pub use waterfall::{Bar, BarKind, Waterfall};
