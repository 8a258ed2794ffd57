//! The chat: a session with its composer, or the choice of whom to talk to.

mod chooser;
mod composer;
mod greeting;
mod sidebar;

use std::rc::Rc;

use leptos::prelude::*;

use self::composer::Composer;
pub use self::sidebar::Sidebar;
use crate::browser::on_demand::on_demand;
use crate::state::{App, Archive, Chat, Focus, Load, Session, SessionHandle};
use crate::ui::run::process::Directory;
use crate::ui::run::workbench::Workbench;
use crate::ui::widgets::{Notice, Tone, pending, waiting};
use crate::words::t;

on_demand!(static CHOOSER: fn() -> AnyView, in welcome = || chooser::Chooser().into_any());

pub fn view() -> AnyView {
    let app = App::get();
    let chat = move || match app.sessions.current.get() {
        Some(session) => view! { <SessionView session /> }.into_any(),
        None => CHOOSER.get().map_or_else(pending, untrack),
    };
    chat.into_any()
}

#[component]
fn SessionView(session: Rc<Session>) -> impl IntoView {
    let chat = Chat::provide(Rc::clone(&session.live));
    Focus::provide(chat);
    Archive::Session(Rc::clone(&session)).provide();
    let load = RwSignal::from(session.load.clone());
    let session = SessionHandle::provide(session);
    Directory::provide_for_session(App::get(), session);

    let placeholder = move || match load.get() {
        Load::Loading => waiting(t!(chat.loading_the_conversation)),
        Load::Failed(error) => view! {
            <Notice tone=Tone::Error>
                <b>{t!(chat.not_loaded)}</b>
                <p>{error}</p>
                <button type="button" on:click=move |_| session.get().reload()>
                    {t!(common.try_again)}
                </button>
            </Notice>
        }
        .into_any(),
        Load::Blank | Load::Ready => view! { <greeting::Greeting session /> }.into_any(),
    };
    view! { <Workbench foot=view! { <Composer session /> }.into_any()>{placeholder}</Workbench> }
}
