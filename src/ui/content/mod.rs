//! What models and tools produce: markdown, code, JSON, plain text and media.

pub mod excerpt;
mod json_tree;
mod markdown;
mod media;
mod value;

pub use json_tree::JsonTree;
pub use markdown::{GrowingMarkdown, Markdown};
pub use media::{MediaView, Thumbnail};
pub use value::{PlainText, TextView, ValueView};
