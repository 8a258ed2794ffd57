//! The views that the first screen does without, and when their code is fetched.

use std::rc::Rc;

use gloo_events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::chat::find::FindBar;
use super::chat::recording::player_view;
use super::chat::transcript::Transcript;
use super::chat::welcome::{Chooser, ConnectScreen};
use super::compare::Comparison;
use super::composer::attachments::Attachments;
use super::composer::options::Options;
use super::connect::{ServerForm, trouble_view};
use super::export::export_dialog;
use super::inspect::inspector;
use super::manage::ManagePage;
use super::panel;
use super::shell::commands::Commands;
use super::shell::palette::{self, Open};
use super::sidebar::delete::DeleteDialog;
use super::sidebar::rename::Rename;
use super::widgets::waiting;
use crate::agno::session::SessionEntry;
use crate::browser::pieces::{HAS_FAILED, piece};
use crate::model::{RunId, TurnId};
use crate::state::{self, App, Page, PanelTab, Player, Problem, Route, SessionHandle};

type View = fn() -> AnyView;

/// What shows a conversation that has a turn.
pub struct Conversation {
    pub transcript: View,
    pub find: View,
    pub panel: fn(PanelTab, Memo<Option<TurnId>>) -> AnyView,
    pub artifact_count: fn(TurnId) -> usize,
}

/// The way to a chat: choosing a server, and what to talk to.
pub struct Welcome {
    pub chooser: View,
    pub connect: View,
    pub server_form: View,
    pub trouble: fn(Problem) -> AnyView,
}

/// What opens on request.
pub struct Extras {
    pub attachments: fn(SessionHandle) -> AnyView,

    pub commands: fn(RwSignal<Option<Open>>, RwSignal<String>) -> AnyView,
    pub comparison: View,
    pub delete: fn(Vec<SessionEntry>, Callback<()>) -> AnyView,
    pub export: fn(TurnId, Callback<()>) -> AnyView,

    pub inspector: fn(RunId, Callback<()>) -> AnyView,
    pub manage: fn(Page) -> AnyView,
    pub options: fn(SessionHandle) -> AnyView,

    pub player: fn(Rc<Player>) -> AnyView,
    pub shortcuts: View,
    pub rename: fn(SessionEntry, Callback<()>) -> AnyView,
}

piece!(pub static CONVERSATION: Conversation, in conversation = Conversation {
    transcript: || Transcript().into_any(),
    find: || FindBar().into_any(),
    panel: panel::tab_view,
    artifact_count: panel::artifact_count,
});

piece!(pub static WELCOME: Welcome, in welcome = Welcome {
    chooser: || Chooser().into_any(),
    connect: || ConnectScreen().into_any(),
    server_form: || view! { <ServerForm /> }.into_any(),
    trouble: trouble_view,
});

piece!(pub static EXTRAS: Extras, in extras = Extras {
    attachments: |session| view! { <Attachments session /> }.into_any(),

    commands: |open, typed| view! { <Commands open typed /> }.into_any(),
    comparison: || Comparison().into_any(),
    delete: |doomed, on_close| view! { <DeleteDialog doomed on_close /> }.into_any(),
    export: export_dialog,

    inspector,
    manage: |page| view! { <ManagePage page /> }.into_any(),
    options: |session| view! { <Options session /> }.into_any(),

    player: player_view,
    shortcuts: palette::shortcuts,
    rename: |entry, on_done| view! { <Rename entry on_done /> }.into_any(),
});

/// What the address leads to is fetched while the server is asked. All else waits for the first sign of a user.
pub fn prefetch(app: App) {
    match app.route.get_untracked() {
        Route { session: Some(_), .. } => {
            CONVERSATION.prefetch();
            state::prepare_to_read();
        }
        Route { entity: None, .. } => WELCOME.prefetch(),
        _ => {}
    }
    let signs = StoredValue::new_local(Vec::new());
    let fetch_all = move |_: &web_sys::Event| {
        signs.set_value(Vec::new());
        state::prepare_to_stream();
        // One after another, so that a slow connection brings first what a message needs.
        spawn_local(async { _ = (CONVERSATION.load().await, WELCOME.load().await, EXTRAS.load().await) });
    };
    let listen = |sign| EventListener::new(&window(), sign, fetch_all);
    signs.set_value(["pointermove", "pointerdown", "keydown", "input"].map(listen).into());
}

/// The view that `loaded` gives, for as long as `is_wanted`.
pub fn when(is_wanted: impl Fn() -> bool + Send + Sync + 'static, loaded: fn() -> Option<View>) -> AnyView {
    let is_wanted = Memo::new(move |_| is_wanted());
    (move || is_wanted.get().then(loaded).flatten().map(untrack).into_any()).into_any()
}

/// Stands where a view's code is on its way.
pub fn pending() -> AnyView {
    if HAS_FAILED.get() { ().into_any() } else { waiting("Loading") }
}
