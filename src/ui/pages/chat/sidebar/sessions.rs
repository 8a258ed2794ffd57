//! The list of sessions, with its filter and its ticks.

use std::collections::BTreeSet;

use icondata_lu::{LuRefreshCw, LuTrash2};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::delete::DeleteDialog;
use super::row::{Row, SessionRow};
use crate::agno::session::SessionEntry;
use crate::browser::on_demand::on_demand;
use crate::state::{App, ListPhase, Mark, is_match, use_page_query};
use crate::ui::widgets::{Icon, IconButton, Notice, Tone, note, search_box, search_note, waiting};
use crate::words::t;

on_demand!(static DELETE: fn(Vec<SessionEntry>, Callback<()>) -> AnyView, in extras = |doomed, on_close| view! { <DeleteDialog doomed on_close /> }.into_any());

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ChatQuery {
    filter: String,
}

/// Marked sessions stay in sight whatever the filter, and the open one however old it is.
fn rows(app: App) -> Vec<Row> {
    let filter = app.list.filter.get();
    let marked = app.marked().into_iter().map(|(entry, mark)| (entry, Some(mark)));
    let open = app.open_entry().filter(|entry| is_match(&entry.name, &filter));
    let others = app.list.matching().into_iter().chain(open).map(|entry| (entry, None));
    let mut seen = BTreeSet::new();
    let row = |(entry, mark): (SessionEntry, _)| Row {
        // The server would store a live session again when its run ends.
        can_be_ticked: mark != Some(Mark::Live) && is_match(&entry.name, &filter),
        entry,
        mark,
    };
    marked.chain(others).filter(|(entry, _)| seen.insert(entry.id.clone())).map(row).collect()
}

#[component]
pub fn Sessions() -> impl IntoView {
    let app = App::get();
    let list = app.list;
    let typed = use_page_query::<ChatQuery>().text(|query| &mut query.filter);
    Effect::new(move || list.filter.set(typed.get()));
    on_cleanup(move || list.filter.set(String::new()));
    let rows = Memo::new(move |_| rows(app));
    let ticked = RwSignal::new(BTreeSet::<String>::new());
    let tickable = Memo::new(move |_| {
        rows.get().into_iter().filter(|row| row.can_be_ticked).map(|row| row.entry).collect::<Vec<_>>()
    });
    // A tick does not outlast the sight of its row.
    Effect::new(move || {
        let shown: BTreeSet<_> = tickable.get().into_iter().map(|entry| entry.id).collect();
        ticked.maybe_update(|ticked| ticked.extract_if(.., |id| !shown.contains(id)).count() > 0);
    });
    let selected = Memo::new(move |_| {
        ticked.with(|ticked| tickable.get().into_iter().filter(|entry| ticked.contains(&entry.id)).collect::<Vec<_>>())
    });
    let selected_count = move || selected.with(Vec::len);
    let is_all = move || selected_count() > 0 && selected_count() == tickable.with(Vec::len);
    let select_all = move |_| {
        ticked.set(if is_all() { BTreeSet::new() } else { tickable.get().into_iter().map(|entry| entry.id).collect() })
    };
    let confirming = RwSignal::new(None::<Vec<SessionEntry>>);
    let close = Callback::new(move |()| confirming.set(None));
    let has_match = move || rows.with(|rows| rows.iter().any(|row| is_match(&row.entry.name, &list.filter.get())));
    let foot = move || match list.phase.get() {
        // The rows that are there stay while they are read again.
        ListPhase::Loading if has_match() && !list.is_searching() => ().into_any(),
        ListPhase::Loading => waiting(t!(sidebar.loading_sessions)),
        ListPhase::Failed(error) => {
            view! { <Notice tone=Tone::Error>{t!(sidebar.sessions_could_not_be_listed, error)}</Notice> }.into_any()
        }
        ListPhase::Ready if let Some(note) = search_note(list) => note,
        ListPhase::Ready if has_match() => ().into_any(),
        ListPhase::Ready if list.is_searching() => note(t!(sidebar.no_session_matches)),
        ListPhase::Ready => note(t!(sidebar.no_sessions_yet)),
    };
    let is_loading = move || (list.phase.get() == ListPhase::Loading).then_some("true");
    view! {
        <nav
            class="sessions"
            class:selecting=move || selected_count() != 0
            aria-label=t!(sidebar.sessions)
            aria-busy=is_loading
        >
            <div class="row">
                <h2>{t!(sidebar.sessions)}</h2>
                <span class="end row">
                    <Show when=move || list.scope.with(Option::is_some)>
                        <button
                            type="button"
                            class="quiet"
                            title=t!(sidebar.list_all_sessions)
                            on:click=move |_| app.go(app.route_to(None, None))
                        >
                            {t!(common.all)}
                        </button>
                    </Show>
                    <IconButton icon=LuRefreshCw label=t!(sidebar.refresh_sessions) on_click=move |_| list.refresh() />
                </span>
            </div>
            <div class="row list-tools">
                <input
                    type="checkbox"
                    aria-label=t!(sidebar.select_all)
                    title=t!(sidebar.select_all)
                    prop:checked=is_all
                    prop:indeterminate=move || selected_count() != 0 && !is_all()
                    on:change=select_all
                />
                {search_box(t!(sidebar.filter_sessions), t!(sidebar.filter_by_name), typed)}
                <Show when=move || selected_count() != 0>
                    <button
                        type="button"
                        class="danger"
                        aria-label=move || t!(sidebar.delete_selected, number = selected_count())
                        on:click=move |_| confirming.set(Some(selected.get()))
                    >
                        <Icon icon=LuTrash2 />
                        {selected_count}
                    </button>
                </Show>
            </div>
            <ul>
                <For each=move || rows.get() key=|row| row.entry.id.clone() let:row>
                    <SessionRow first=row rows ticked />
                </For>
            </ul>
            {foot}
            <Show when=move || list.has_more()>
                <button type="button" class="quiet more" on:click=move |_| list.load_more()>
                    {t!(common.load_more)}
                </button>
            </Show>
            {move || confirming.get().and_then(|doomed| Some(DELETE.get()?(doomed, close))).into_any()}
        </nav>
    }
}
