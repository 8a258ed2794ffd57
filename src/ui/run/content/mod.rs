//! What models and tools produce: markdown, code, JSON, plain text and media.

pub mod excerpt;
mod fields;
mod json_tree;
mod long_text;
mod markdown;
mod media;
mod preview;
mod rows;
mod rows_chart;
mod said;
mod value;
mod voice;

pub use fields::FieldsView;
pub use json_tree::JsonTree;
pub use long_text::{PlainText, RawText};
pub use markdown::{GrowingMarkdown, Markdown};
pub use media::{MediaView, Thumbnail, file_preview};
pub use said::Said;
pub use value::{TextView, ValueView, raw_toggle};
pub use voice::voice_view;
