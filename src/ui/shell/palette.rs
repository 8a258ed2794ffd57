//! The command palette, and the keys that work everywhere.

use gloo_events::{EventListener, EventListenerOptions};
use icondata_lu::LuSearch;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::Shown;

use crate::browser::pieces::{HAS_FAILED, NOT_LOADED};
use crate::state::Focus;
use crate::ui::later::{EXTRAS, pending};
use crate::ui::widgets::{Dialog, Form, IconButton, facts, note};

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
        let finder = shown(conversation)
            .filter(|focus| !is_covered && untrack(|| focus.turn().is_some() && focus.sought.with(Option::is_none)));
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
    let dialog = move || open.get().map(|own| dialog(own, open)).into_any();
    view! {
        <IconButton icon=LuSearch label="Search and commands" keys="Control+K Meta+K" on_click=move |_| open.set(Some(Open::Palette)) />
        {dialog}
    }
}

fn dialog(own: Open, open: RwSignal<Option<Open>>) -> AnyView {
    let on_close = move || _ = (open.get_untracked() == Some(own)).then(|| open.set(None));
    let typed = RwSignal::new(String::new());
    let body = move || match (own, EXTRAS.get()) {
        (Open::Palette, Some(extras)) => untrack(|| (extras.commands)(open, typed)),
        (Open::Shortcuts, Some(extras)) => (extras.shortcuts)(),
        (_, None) if HAS_FAILED.get() => note(NOT_LOADED),
        // What is typed meanwhile would otherwise go to the composer, and be sent.
        (Open::Palette, None) => {
            view! { <input aria-label="Search and commands" autofocus bind:value=typed /> }.into_any()
        }
        (Open::Shortcuts, None) => pending(),
    };
    let (title, form) =
        if own == Open::Palette { ("Search and commands", Form::Palette) } else { ("Keyboard shortcuts", Form::Small) };
    view! { <Dialog title form on_close>{body}</Dialog> }.into_any()
}

pub fn shortcuts() -> AnyView {
    facts(SHORTCUTS.map(|(keys, what)| (keys, what.to_owned())).into())
}
