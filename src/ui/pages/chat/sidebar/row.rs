//! One session in the list.

use std::collections::BTreeSet;

use icondata_lu::{LuActivity, LuHand, LuMail, LuPencil};
use leptos::html;
use leptos::prelude::*;

use super::naming::display_name;
use super::rename::Rename;
use crate::agno::session::SessionEntry;
use crate::browser::clock;
use crate::browser::on_demand::on_demand;
use crate::state::{App, Mark};
use crate::ui::widgets::{Icon, IconButton, mark_tone};
use crate::words::dates::day;
use crate::words::t;

on_demand!(static RENAME: fn(SessionEntry, Callback<()>) -> AnyView, in extras = |entry, on_done| view! { <Rename entry on_done /> }.into_any());

#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub entry: SessionEntry,
    pub mark: Option<Mark>,
    pub can_be_ticked: bool,
}

#[component]
pub fn MarkIcon(mark: Mark) -> impl IntoView {
    let icon = match mark {
        Mark::Live => LuActivity,
        Mark::Input => LuHand,
        Mark::Unread => LuMail,
    };
    view! { <Icon icon /> }
}

/// `first` is the row as it was when it appeared; `rows` has it as it is.
#[component]
pub fn SessionRow(first: Row, rows: Memo<Vec<Row>>, ticked: RwSignal<BTreeSet<String>>) -> impl IntoView {
    let app = App::get();
    let id = StoredValue::new(first.entry.id.clone());
    let row = Memo::new(move |_| {
        rows.with(|rows| rows.iter().find(|row| row.entry.id == first.entry.id).unwrap_or(&first).clone())
    });
    let mark = move || row.with(|row| row.mark);
    let name = move || row.with(|row| display_name(&row.entry));
    let is_active = Memo::new(move |_| app.route.with(|route| route.session == Some(id.get_value())));
    let href = move || app.route_to(Some(row.get().entry.entity), Some(id.get_value())).query();
    let state = move || match mark() {
        Some(mark) => view! {
            <MarkIcon mark />
            {mark.word()}
        }
        .into_any(),
        None => row.with(|row| day(clock::parse(&row.entry.updated_at))).into_any(),
    };
    let tick = move |event| {
        let is_ticked = event_target_checked(&event);
        ticked.update(|ticked| {
            _ = if is_ticked { ticked.insert(id.get_value()) } else { ticked.remove(&id.get_value()) }
        });
    };
    let renaming = RwSignal::new(false);
    let link = NodeRef::<html::A>::new();
    let end_renaming = Callback::new(move |()| {
        renaming.set(false);
        link.get_untracked().map(|link| link.focus());
    });
    let rename = move || {
        let view = renaming.get().then(|| RENAME.get()).flatten();
        view.map(|view| view(row.get_untracked().entry, end_renaming)).into_any()
    };
    view! {
        <li class=move || format!("item session {}", mark().map_or("", mark_tone))>
            <span class="lead">
                <span class="dot"></span>
                <input
                    type="checkbox"
                    aria-label=move || t!(sidebar.select_name, name = name())
                    disabled=move || !row.with(|row| row.can_be_ticked)
                    prop:checked=move || ticked.with(|ticked| ticked.contains(&id.get_value()))
                    on:change=tick
                />
            </span>
            <a node_ref=link href=href class="row" aria-current=move || is_active.get().then_some("page") title=name>
                <span class="lines-2">
                    <span class="cut" dir="auto">
                        {name}
                    </span>
                    <small class="row">{state}</small>
                </span>
                {move || is_active.get().then(|| view! { <span class="tag team end">{t!(sidebar.active)}</span> })}
            </a>
            <IconButton
                icon=LuPencil
                label=Signal::derive(move || t!(sidebar.rename_name, name = name()))
                on_click=move |_| renaming.set(true)
            />
            {rename}
        </li>
    }
}
