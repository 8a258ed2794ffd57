//! The command palette, and the keys that work everywhere.

use gloo_events::{EventListener, EventListenerOptions};
use icondata_lu::LuSearch;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::commands::{Commands, Open};
use crate::browser::on_demand::{HAS_FAILED, on_demand};
use crate::ui::run::workbench::Shown;
use crate::ui::widgets::{Dialog, Form, IconButton, facts, note, pending};
use crate::words::t;

type CommandsView = fn(RwSignal<Option<Open>>, RwSignal<String>) -> AnyView;
on_demand!(pub static COMMANDS: CommandsView, in extras = |open, typed| view! { <Commands open typed /> }.into_any());
on_demand!(static SHORTCUT_LIST: fn() -> AnyView, in extras = shortcuts);

#[component]
pub fn Palette() -> impl IntoView {
    let open = RwSignal::new(None);
    let conversation = expect_context::<Shown>();
    let on_key = move |event: &web_sys::Event| {
        let Some(event) =
            event.dyn_ref::<KeyboardEvent>().filter(|key| (key.ctrl_key() || key.meta_key()) && !key.alt_key())
        else {
            return;
        };
        let is_covered = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
        let finder = conversation
            .focus()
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
        <IconButton
            icon=LuSearch
            label=t!(shell.search_and_commands)
            keys="Control+K Meta+K"
            on_click=move |_| open.set(Some(Open::Palette))
        />
        {dialog}
    }
}

fn dialog(own: Open, open: RwSignal<Option<Open>>) -> AnyView {
    let on_close = move || _ = (open.get_untracked() == Some(own)).then(|| open.set(None));
    let typed = RwSignal::new(String::new());
    let body = move || {
        let view = match own {
            Open::Palette => COMMANDS.get().map(|commands| untrack(|| commands(open, typed))),
            Open::Shortcuts => SHORTCUT_LIST.get().map(untrack),
        };
        view.unwrap_or_else(|| match own {
            _ if HAS_FAILED.get() => note(t!(common.part_not_loaded)),
            // What is typed meanwhile would otherwise go to the composer, and be sent.
            Open::Palette => {
                view! { <input aria-label=t!(shell.search_and_commands) autofocus bind:value=typed /> }.into_any()
            }
            Open::Shortcuts => pending(),
        })
    };
    let (title, form) = if own == Open::Palette {
        (t!(shell.search_and_commands), Form::Palette)
    } else {
        (t!(shell.keyboard_shortcuts), Form::Small)
    };
    view! {
        <Dialog title form on_close>
            {body}
        </Dialog>
    }
    .into_any()
}

fn shortcuts() -> AnyView {
    let shortcuts = [
        ("Ctrl/⌘ K", t!(shell.search_and_commands)),
        ("Ctrl/⌘ F", t!(shell.key_find)),
        ("Ctrl/⌘ /", t!(shell.key_shortcuts)),
        ("Enter", t!(shell.key_enter)),
        ("Shift Enter", t!(shell.key_shift_enter)),
        ("Escape", t!(shell.key_escape)),
        ("← →", t!(shell.key_left_right)),
        ("↑ ↓", t!(shell.key_up_down)),
    ];
    facts(shortcuts.map(|(keys, what)| (keys, what.to_owned())).into())
}
