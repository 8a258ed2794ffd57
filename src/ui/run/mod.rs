//! A run, wherever it is shown: its turn, cards, pauses and timeline, and the dialogs about it.

pub mod compare;
pub mod content;
mod export;
pub mod graph;
mod inspect;
mod panel;
mod pause;
pub mod process;
pub mod recording;
mod transcript;
pub mod turn;
pub mod workbench;
