//! The left column: the server, what it offers, and its sessions.

pub(super) mod delete;
mod entities;
pub(super) mod rename;
mod row;
mod sessions;

use icondata_lu::{LuPlus, LuRefreshCw, LuServer};
use leptos::prelude::*;

pub use entities::describe;
pub use row::mark_tone;
pub use sessions::search_note;

use super::composer::focus_composer;
use super::later::WELCOME;
use super::shell::Drawer;
use super::widgets::{Chevron, Folded, Icon, IconButton, aria, note};
use crate::state::App;

#[component]
pub fn Sidebar() -> impl IntoView {
    let (app, Drawer(drawer)) = (App::get(), expect_context());
    let is_connected = Memo::new(move |_| app.catalog().is_some());
    let new_chat = move |_| {
        app.go(app.route_to(app.list.scope.get(), None), app.route.with(|route| route.session.is_none()));
        drawer.set(false);
        focus_composer();
    };
    let marks = move || {
        let link = |(entry, mark): (crate::agno::session::SessionEntry, crate::state::Mark)| {
            let label = format!("{}: {}", mark.word(), entry.name);
            let href = app.route_to(Some(entry.entity), Some(entry.id)).query();
            view! { <a class=format!("icon-button {}", mark_tone(mark)) href=href aria-label=label.clone() title=label.clone()><row::MarkIcon mark /></a> }
        };
        app.settings.sidebar_collapsed.get().then(|| app.marked().into_iter().map(link).collect_view())
    };
    view! {
        <div class="rail">
            <IconButton icon=LuPlus label="New chat" on_click=new_chat />
            {marks}
        </div>
        <aside class="sidebar" aria-label="Sidebar">
            <Show when=move || is_connected.get() fallback=|| note("Agents, teams, workflows and their sessions appear here once you connect.")>
                <ServerSection />
                <button type="button" class="new-chat" on:click=new_chat><Icon icon=LuPlus />"New chat"</button>
                <entities::Entities />
                <sessions::Sessions />
            </Show>
        </aside>
    }
}

#[component]
fn ServerSection() -> impl IntoView {
    let app = App::get();
    let open = RwSignal::new(false);
    view! {
        <div class="row server">
            <button type="button" class="fold-head" aria-expanded=aria(move || open.get()) on:click=move |_| open.set(!open.get())>
                <Icon icon=LuServer />
                <span class="hidden">"Server "</span>
                <span class="cut">{move || app.connection.address.get().map(|server| server.short())}</span>
                <Chevron />
            </button>
            <IconButton icon=LuRefreshCw label="Refresh agents and teams" on_click=move |_| app.discover() />
        </div>
        <Folded open>{move || WELCOME.get().map(|views| untrack(views.server_form)).into_any()}</Folded>
    }
}
