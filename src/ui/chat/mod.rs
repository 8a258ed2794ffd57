//! The centre of the screen: a session, or the way to one.

mod reveal;
mod scroller;
mod transcript;
mod welcome;

use std::rc::Rc;

use leptos::prelude::*;

use super::composer::Composer;
use super::connect::{ProblemNotice, ServerForm};
use super::manage::ManagePage;
use super::panel::Panel;
use super::widgets::{Notice, Spinner, Tone};
use crate::browser::files;
use crate::state::{App, Chat, Focus, Load, Page, Phase, Session, SessionHandle};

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
    let page = move || match chosen.get() {
        Page::Chat => chat.into_any(),
        page => view! { <ManagePage page /> }.into_any(),
    };
    (trouble, page)
}

#[component]
fn SessionView(session: Rc<Session>) -> impl IntoView {
    let chat = Chat::provide(Rc::clone(&session.live));
    Focus::provide(chat);
    let load = RwSignal::from(session.load.clone());
    let session = SessionHandle::provide(session);
    let is_empty = Memo::new(move |_| chat.turns(<[_]>::is_empty));
    let placeholder = move || match load.get() {
        _ if !is_empty.get() => ().into_any(),
        Load::Loading => view! { <p class="empty centred row"><Spinner />"Loading the conversation"</p> }.into_any(),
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
    let is_dropping = RwSignal::new(false);
    let hover = move |event: web_sys::DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            is_dropping.set(true);
        }
    };
    let drop_files = move |event: web_sys::DragEvent| {
        is_dropping.set(false);
        let dropped = files::listed(event.data_transfer().and_then(|data| data.files()));
        if !dropped.is_empty() {
            event.prevent_default();
            session.get().attach(dropped);
        }
    };
    view! {
        <div class="chat" class:dropping=is_dropping on:dragover=hover on:dragleave=move |_| is_dropping.set(false) on:drop=drop_files>
            <transcript::Transcript>{placeholder}</transcript::Transcript>
            <Composer session />
        </div>
        <Panel />
    }
}
