//! Text to safe blocks, incrementally, and what kind of content a text is.

mod addresses;
mod citations;
mod detect;
mod dialect;
mod diff;
mod emphasis;
mod fence;
mod inert;
mod inline;
mod mask;
mod maths;
mod node;
mod patch;
mod render;
mod stream;
mod tags;
pub mod terminal;
mod tidy;

pub use detect::{Content, as_json, detect};
pub use diff::coloured_diff;
pub use fence::code_block;
pub use inert::{escaped, fenced, inert};
pub use inline::{host_of, is_safe_link};
pub use node::{Element, Node, to_html};
pub use patch::{Edit, Patch};
pub use render::{plain_text, render};
pub use stream::Stream;
