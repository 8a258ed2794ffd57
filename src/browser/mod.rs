//! One file for each facility of the browser that the app uses.

pub mod clipboard;
pub mod clock;
mod database;
pub mod files;
pub mod focus;
mod groups;
pub mod highlighter;
pub mod ids;
pub mod leaving;
pub mod location;
pub mod lock;
pub mod marker;
pub mod markup;
pub mod notifications;
pub mod observers;
pub mod on_demand;
pub mod selection;
pub mod shelf;
pub mod slices;
pub mod storage;
mod typesetter;
pub mod viewport;
pub mod waking;
