//! The left column: the server, what it offers, and its sessions.

mod delete;
mod entities;
mod naming;
mod rename;
mod row;
mod sessions;

use icondata_lu::{LuPlus, LuRefreshCw, LuServer};
use leptos::prelude::*;

pub use entities::describe;

use crate::state::App;
use crate::ui::connect::SERVER_FORM;
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Chevron, FoldHead, Folded, Icon, IconButton, note};
use crate::ui::widgets::{Drawer, mark_tone};
use crate::words::t;

#[component]
pub fn Sidebar() -> impl IntoView {
    let app = App::get();
    let Drawer(drawer) = expect_context();
    let is_connected = Memo::new(move |_| app.catalog().is_some());
    let new_chat = move |_| {
        let route = app.route_to(app.list.scope.get(), None);
        if app.route.with(|route| route.session.is_none()) {
            app.replace_route(route)
        } else {
            app.go(route)
        }
        drawer.set(false);
        focus_composer();
    };
    let marks = move || {
        let link = |(entry, mark): (crate::agno::session::SessionEntry, crate::state::Mark)| {
            let label = format!("{}: {}", mark.word(), entry.name);
            let href = app.route_to(Some(entry.entity), Some(entry.id)).query();
            view! {
                <a
                    class=format!("icon-button {}", mark_tone(mark))
                    href=href
                    aria-label=label.clone()
                    title=label.clone()
                >
                    <row::MarkIcon mark />
                </a>
            }
        };
        app.settings.sidebar_collapsed.get().then(|| app.marked().into_iter().map(link).collect_view())
    };
    view! {
        <div class="folded-sidebar">
            <IconButton icon=LuPlus label=t!(common.new_chat) on_click=new_chat />
            {marks}
        </div>
        <aside class="sidebar" aria-label=t!(common.sidebar)>
            <Show when=move || is_connected.get() fallback=|| note(t!(sidebar.not_connected))>
                <ServerSection />
                <button type="button" class="new-chat" on:click=new_chat>
                    <Icon icon=LuPlus />
                    {t!(common.new_chat)}
                </button>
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
            <FoldHead open>
                <Icon icon=LuServer />
                <span class="hidden">{t!(common.server)}" "</span>
                <span class="cut">{move || app.connection.address.get().map(|server| server.short())}</span>
                <Chevron />
            </FoldHead>
            <IconButton icon=LuRefreshCw label=t!(sidebar.refresh_agents_and_teams) on_click=move |_| app.discover() />
        </div>
        <Folded open>{move || SERVER_FORM.get().map(untrack).into_any()}</Folded>
    }
}
