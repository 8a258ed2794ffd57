//! When the code that the first screen does without is fetched.

use gloo_events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::palette::COMMANDS;
use crate::state::{self, App};
use crate::ui::connect::CONNECT_SCREEN;
use crate::ui::pages::Page;
use crate::ui::run::workbench::TRANSCRIPT;

/// What the address leads to is fetched while the server is asked. All else waits for the first sign of a user.
pub fn prefetch(app: App) {
    let route = app.route.get_untracked();
    Page::at(route.page).prefetch();
    if route.session.is_some() {
        TRANSCRIPT.prefetch();
        state::prepare_to_read();
    } else if route.entity.is_none() {
        CONNECT_SCREEN.prefetch();
    }
    let signs = StoredValue::new_local(Vec::new());
    let fetch_all = move |_: &web_sys::Event| {
        signs.set_value(Vec::new());
        state::prepare_to_stream();
        // One of each file. One after another, so that a slow connection brings first what a message needs.
        spawn_local(async {
            TRANSCRIPT.load().await;
            CONNECT_SCREEN.load().await;
            COMMANDS.load().await;
        });
    };
    let listen = |sign| EventListener::new(&window(), sign, fetch_all);
    signs.set_value(["pointermove", "pointerdown", "keydown", "input"].map(listen).into());
}
