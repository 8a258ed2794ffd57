//! The command palette, and the keys that work everywhere.

use gloo_events::{EventListener, EventListenerOptions};
use icondata_lu::LuSearch;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::Shown;
use super::commands::Commands;

use crate::state::Focus;
use crate::ui::later::EXTRAS;
use crate::ui::widgets::{Dialog, Form, IconButton, facts};

const SHORTCUTS: [(&str, &str); 8] = [
    ("Ctrl/⌘ K", "Search and commands"),
    ("Ctrl/⌘ F", "Find in the conversation. Press it again for the browser's own"),
    ("Ctrl/⌘ /", "This list"),
    ("Enter", "Send the message. In Find, go to the earlier match"),
    ("Shift Enter", "Break the line. In Find, go to the later match"),
    ("Escape", "Close a dialog, the drawer or Find"),
    ("← →", "Change tab, or resize a column from its edge"),
    ("↑ ↓", "Move in the palette"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    Palette,
    Shortcuts,
}

/// The conversation on screen, if there is one.
pub fn shown(Shown(shown): Shown) -> Option<Focus> {
    shown.get_value().filter(|focus| !focus.sought.is_disposed())
}

#[component]
pub fn Palette() -> impl IntoView {
    let (open, conversation) = (RwSignal::new(None), expect_context::<Shown>());
    let on_key = move |event: &web_sys::Event| {
        let Some(event) =
            event.dyn_ref::<KeyboardEvent>().filter(|key| (key.ctrl_key() || key.meta_key()) && !key.alt_key())
        else {
            return;
        };
        let is_covered = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
        let finder = shown(conversation).filter(|focus| !is_covered && focus.sought.with_untracked(Option::is_none));
        match (event.key().as_str(), finder) {
            ("k", _) => open.set(open.get_untracked().xor(Some(Open::Palette))),
            ("/", _) => open.set(Some(Open::Shortcuts)),
            ("f", Some(focus)) => focus.sought.set(Some(String::new())),
            _ => return,
        }
        event.prevent_default();
    };
    EventListener::new_with_options(&window(), "keydown", EventListenerOptions::enable_prevent_default(), on_key)
        .forget();
    let dialog = move || open.get().and_then(|own| Some((EXTRAS.get()?.palette)(own, open))).into_any();
    view! {
        <IconButton icon=LuSearch label="Search and commands" attr:aria-keyshortcuts="Control+K Meta+K" on:click=move |_| open.set(Some(Open::Palette)) />
        {dialog}
    }
}

pub fn dialog(own: Open, open: RwSignal<Option<Open>>) -> AnyView {
    let on_close = move || _ = (open.get_untracked() == Some(own)).then(|| open.set(None));
    match own {
        Open::Palette => {
            view! { <Dialog title="Search and commands" form=Form::Palette on_close><Commands open /></Dialog> }
                .into_any()
        }
        Open::Shortcuts => {
            let keys = SHORTCUTS.map(|(keys, what)| (keys, what.to_owned())).into();
            view! { <Dialog title="Keyboard shortcuts" on_close>{facts(keys)}</Dialog> }.into_any()
        }
    }
}
