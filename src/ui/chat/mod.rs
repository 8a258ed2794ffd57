//! The centre of the screen: a session, or the way to one.

mod find;
mod recording;
mod reveal;
mod scroller;
mod transcript;
mod welcome;
mod workbench;

use std::rc::Rc;

use leptos::prelude::*;

use self::workbench::Workbench;
use super::composer::Composer;
use super::connect::{ProblemNotice, ServerForm};
use super::manage::ManagePage;
use super::process::Directory;
use super::widgets::{Notice, Tone, waiting};

use crate::state::{App, Archive, Chat, Focus, Load, Page, Phase, Session, SessionHandle};

#[component]
pub fn Centre() -> impl IntoView {
    let app = App::get();
    let is_connected = Memo::new(move |_| app.catalog().is_some());
    let chosen = Memo::new(move |_| if is_connected.get() { app.route.with(|route| route.page) } else { Page::Chat });
    let chat = move || match app.sessions.current.get() {
        Some(session) => view! { <SessionView session /> }.into_any(),
        None if is_connected.get() => view! { <welcome::Chooser /> }.into_any(),
        None => view! { <welcome::ConnectScreen /> }.into_any(),
    };
    // With no catalog, the connect screen tells the problem.
    let trouble = move || match app.connection.phase.get() {
        Phase::Failed(problem) if is_connected.get() => {
            let remedy = match problem.needs_token {
                true => view! { <ServerForm token_only=true /> }.into_any(),
                false => {
                    view! { <button type="button" on:click=move |_| app.discover()>"Try again"</button> }.into_any()
                }
            };
            Some(view! { <div class="trouble column"><ProblemNotice problem /> {remedy}</div> })
        }
        _ => None,
    };
    let chosen = move || match chosen.get() {
        Page::Chat => chat.into_any(),
        page => view! { <ManagePage page /> }.into_any(),
    };
    let page = move || {
        let recording = app.recording.get();
        untrack(|| recording::recording_view(recording)).unwrap_or_else(|| chosen.into_any())
    };
    (trouble, page)
}

#[component]
fn SessionView(session: Rc<Session>) -> impl IntoView {
    let chat = Chat::provide(Rc::clone(&session.live));
    Focus::provide(chat);
    Archive::Session(Rc::clone(&session)).provide();
    Directory::provide(Some(App::get()), Vec::new());
    let load = RwSignal::from(session.load.clone());
    let session = SessionHandle::provide(session);
    let is_empty = Memo::new(move |_| chat.turns(<[_]>::is_empty));
    let placeholder = move || match load.get() {
        _ if !is_empty.get() => ().into_any(),
        Load::Loading => waiting("Loading the conversation"),
        Load::Failed(error) => view! {
            <Notice tone=Tone::Error>
                <b>"The conversation could not be loaded"</b>
                <p>{error}</p>
                <button type="button" on:click=move |_| session.get().reload()>"Try again"</button>
            </Notice>
        }
        .into_any(),
        Load::Blank | Load::Ready => view! { <welcome::Greeting session /> }.into_any(),
    };
    view! { <Workbench foot=view! { <Composer session /> }.into_any()>{placeholder}</Workbench> }
}
