use std::collections::BTreeSet;

use icondata_lu::{LuRefreshCw, LuTrash2};
use leptos::prelude::*;

use super::row::SessionRow;
use crate::agno::session::SessionEntry;
use crate::state::{App, ListPhase, Mark};
use crate::ui::later::EXTRAS;
use crate::ui::widgets::{Icon, IconButton, Notice, Tone, note, search_box, waiting};

pub(super) type Row = (SessionEntry, Option<Mark>);

#[component]
pub fn Sessions() -> impl IntoView {
    let app = App::get();
    // Marked sessions stay in sight whatever the filter or the page.
    let rows = Memo::new(move |_| {
        let mut rows: Vec<Row> = app.marked().into_iter().map(|(entry, mark)| (entry, Some(mark))).collect();
        let marked: BTreeSet<String> = rows.iter().map(|(entry, _)| entry.id.clone()).collect();
        rows.extend(
            app.list.matching().into_iter().filter(|entry| !marked.contains(&entry.id)).map(|entry| (entry, None)),
        );
        rows
    });
    let ticked = RwSignal::new(BTreeSet::<String>::new());
    // The server would store a live session again when its run ends.
    let deletable =
        move || rows.get().into_iter().filter(|(_, mark)| *mark != Some(Mark::Live)).map(|(entry, _)| entry);
    let selected = Memo::new(move |_| {
        ticked.with(|ticked| deletable().filter(|entry| ticked.contains(&entry.id)).collect::<Vec<_>>())
    });
    let selected_count = move || selected.with(Vec::len);
    let is_all = move || selected_count() > 0 && selected_count() == deletable().count();
    let select_all =
        move |_| ticked.set(if is_all() { BTreeSet::new() } else { deletable().map(|entry| entry.id).collect() });
    let confirming = RwSignal::new(None::<Vec<SessionEntry>>);
    let close = Callback::new(move |()| confirming.set(None));
    let foot = move || match app.list.phase.get() {
        ListPhase::Loading => waiting("Loading sessions"),
        ListPhase::Failed(error) => {
            view! { <Notice tone=Tone::Error>{format!("Sessions could not be listed. {error} Try Refresh.")}</Notice> }
                .into_any()
        }
        ListPhase::Ready if !rows.with(Vec::is_empty) => ().into_any(),
        ListPhase::Ready if app.list.filter.with(String::is_empty) => note("Your chats will be listed here."),
        ListPhase::Ready => note("No session has that in its name."),
    };
    view! {
        <nav class="sessions" class:selecting=move || selected_count() != 0 aria-label="Sessions">
            <div class="row">
                <h2>"Sessions"</h2>
                <span class="end row">
                    <Show when=move || app.list_scope().is_some()>
                        <button type="button" class="quiet" title="List the sessions of every agent, team and workflow" on:click=move |_| app.go(app.route_to(None, None), false)>"All"</button>
                    </Show>
                    <IconButton icon=LuRefreshCw label="Refresh sessions" on:click=move |_| app.refresh_list() />
                </span>
            </div>
            <div class="row list-tools">
                <input type="checkbox" aria-label="Select all" title="Select all" prop:checked=is_all prop:indeterminate=move || selected_count() != 0 && !is_all() on:change=select_all />
                {search_box("Filter sessions", "Filter by name", app.list.filter)}
                <Show when=move || selected_count() != 0>
                    <button type="button" class="danger" aria-label=move || format!("Delete {} selected", selected_count()) on:click=move |_| confirming.set(Some(selected.get()))>
                        <Icon icon=LuTrash2 />
                        {selected_count}
                    </button>
                </Show>
            </div>
            <ul>
                <For each=move || rows.get() key=|(entry, _)| entry.id.clone() let:row>
                    <SessionRow first=row rows ticked />
                </For>
            </ul>
            {foot}
            <Show when=move || app.list.has_more()>
                <button type="button" class="quiet more" on:click=move |_| app.load_more_sessions()>"Load more"</button>
            </Show>
            {move || confirming.get().and_then(|doomed| Some((EXTRAS.get()?.delete)(doomed, close))).into_any()}
        </nav>
    }
}
