//! What the parts of the screen share.

mod copy;
mod dialog;
mod face;
pub mod figures;
mod fold;
mod icon;
mod notice;
mod status;

pub use copy::CopyButton;
pub use dialog::Dialog;
pub use face::Face;
pub use fold::{Chevron, Folded, aria};
pub use icon::{Icon, IconButton};
pub use notice::{Notice, Tone};
pub use status::{Look, Spinner, StatusIcon, StatusTag};
