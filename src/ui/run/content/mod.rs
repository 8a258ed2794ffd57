//! What models and tools produce: markdown, code, JSON, plain text and media.

pub mod excerpt;
mod json_tree;
mod long_text;
mod markdown;
mod media;
mod value;

pub use json_tree::JsonTree;
pub use long_text::PlainText;
pub use markdown::{GrowingMarkdown, Markdown};
pub use media::{MediaView, Thumbnail};
pub use value::{TextView, ValueView};
