//! The screen, one folder for each part of it.

mod chat;
mod compare;
mod composer;
mod connect;
pub mod content;
mod export;
mod inspect;
mod later;
mod manage;
mod panel;
mod pause;
mod process;
mod shell;
mod sidebar;
pub mod turn;
mod widgets;

use leptos::prelude::*;

use crate::state::Deployment;

/// Memory otherwise grows 64 kB at a time, and each growth is slow. Pages that are never touched cost nothing.
const RESERVED_BYTES: usize = 64 << 20;

pub fn start() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(RESERVED_BYTES)));
    wasm_bindgen_futures::spawn_local(async {
        let deployment = Deployment::load().await;
        mount_to_body(|| view! { <shell::Shell deployment /> });
    });
}
