//! The centre of the screen: a session, or the way to one.

pub(super) mod find;
mod greeting;
pub(super) mod recording;
mod reveal;
mod scroller;
pub(super) mod transcript;
pub(super) mod welcome;
mod workbench;

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use self::workbench::Workbench;
use super::composer::Composer;

use super::later::{EXTRAS, WELCOME, pending};
use super::process::Directory;
use super::widgets::{Notice, Tone, button, waiting};
use crate::browser::pieces::{HAS_FAILED, NOT_LOADED};

use crate::state::{App, Archive, Chat, Focus, Load, Page, Phase, Session, SessionHandle};

/// A connection that takes no longer does not flash the form.
const QUICK_CONNECTION_MS: u32 = 400;

#[component]
pub fn Centre() -> impl IntoView {
    let app = App::get();
    let is_connected = Memo::new(move |_| app.catalog().is_some());
    let chosen = Memo::new(move |_| if is_connected.get() { app.route.with(|route| route.page) } else { Page::Chat });
    let (is_patient, phase) = (RwSignal::new(true), app.connection.phase);
    Timeout::new(QUICK_CONNECTION_MS, move || is_patient.set(false)).forget();
    let may_connect_soon = Memo::new(move |_| is_patient.get() && phase.get() == Phase::Connecting);
    let chat = move || match app.sessions.current.get() {
        Some(session) => view! { <SessionView session /> }.into_any(),
        None if !is_connected.get() && may_connect_soon.get() => ().into_any(),
        None => WELCOME
            .get()
            .map_or_else(pending, |views| untrack(if is_connected.get() { views.chooser } else { views.connect })),
    };
    // With no catalog, the connect screen tells the problem.
    let trouble = move || match phase.get() {
        Phase::Failed(problem) if is_connected.get() => WELCOME.get().map(|views| (views.trouble)(problem)),
        _ => None,
    };
    let chosen = move || match chosen.get() {
        Page::Chat => chat.into_any(),
        page => EXTRAS.get().map_or_else(pending, |extras| untrack(|| (extras.manage)(page))),
    };
    let page = move || recording::recording_view(app.recording.get()).unwrap_or_else(|| chosen.into_any());
    let not_loaded = move || {
        let remedies =
            (button("", "Try again", || HAS_FAILED.set(false)), button("", "Reload", || _ = location().reload()));
        let advice = "The connection may be down, or Runlane may have been updated.";
        let notice = view! { <Notice tone=Tone::Error><b>{NOT_LOADED}</b><p>{advice}</p><div class="row">{remedies}</div></Notice> };
        view! { <div class="trouble column">{notice}</div> }.into_any()
    };
    (move || if HAS_FAILED.get() { not_loaded() } else { trouble().into_any() }, page)
}

#[component]
fn SessionView(session: Rc<Session>) -> impl IntoView {
    let chat = Chat::provide(Rc::clone(&session.live));
    Focus::provide(chat);
    Archive::Session(Rc::clone(&session)).provide();
    Directory::provide(Some(App::get()), Vec::new());
    let load = RwSignal::from(session.load.clone());
    let session = SessionHandle::provide(session);

    let options_open = RwSignal::new(false);
    let placeholder = move || match load.get() {
        Load::Loading => waiting("Loading the conversation"),
        Load::Failed(error) => view! {
            <Notice tone=Tone::Error>
                <b>"The conversation could not be loaded"</b>
                <p>{error}</p>
                <button type="button" on:click=move |_| session.get().reload()>"Try again"</button>
            </Notice>
        }
        .into_any(),
        Load::Blank | Load::Ready => view! { <greeting::Greeting session options_open /> }.into_any(),
    };
    view! { <Workbench foot=view! { <Composer session options_open /> }.into_any()>{placeholder}</Workbench> }
}
