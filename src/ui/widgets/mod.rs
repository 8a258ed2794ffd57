//! What the parts of the screen share.

mod controls;
mod copy;
mod dialog;
mod elapsed;
mod face;
pub mod figures;
mod fold;
mod form;
mod form_dialog;
mod icon;
mod notice;
mod paged;
mod resizer;
mod status;
mod tabs;

pub use controls::{button, facts, note, search_box, tag, waiting};
pub use copy::CopyButton;
pub use dialog::{Dialog, Form};
pub use elapsed::{RunTime, elapsed_text, ticking_now};
pub use face::Face;
pub use fold::{Chevron, Folded, aria};
pub use form::{Attempt, Check, Control, Field};
pub use form_dialog::{FormDialog, Intent};
pub use icon::{Icon, IconButton};
pub use notice::{Notice, Tone};
pub use paged::Paged;
pub use resizer::Resizer;
pub use status::{Look, Spinner, StatusIcon, StatusTag};
pub use tabs::Tabs;
