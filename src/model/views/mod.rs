//! Projections of a conversation. They hold ids, and no second copy of what those name.

mod artifacts;
mod digest;
mod document;
mod find;
mod graph;
mod mcp;
mod summary;
mod timeline;
mod waterfall;

pub use artifacts::{Artifact, ArtifactKind, ArtifactSource, Body};
pub use digest::{Digest, DigestStep, Marked, align, word_diff};
pub use find::Hit;
pub use graph::Node;
pub use mcp::{McpGroup, ServerOf};
pub use summary::{Elapsed, Issue, Summary};
pub use timeline::{Row, RowKind};
pub use waterfall::{Axis, Bar, BarKind, Waterfall, Work};
