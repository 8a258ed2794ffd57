use std::collections::BTreeSet;

use icondata_lu::{LuActivity, LuHand, LuMail, LuPencil};
use leptos::html;
use leptos::prelude::*;

use super::sessions::Row;

use crate::agno::session::SessionEntry;
use crate::browser::clock;
use crate::state::{App, Mark};
use crate::ui::later::EXTRAS;
use crate::ui::widgets::figures::clip;
use crate::ui::widgets::{Icon, IconButton};

pub fn mark_tone(mark: Mark) -> &'static str {
    match mark {
        Mark::Live => "live",
        Mark::Input => "input",
        Mark::Unread => "unread",
    }
}

pub fn display_name(entry: &SessionEntry) -> String {
    if entry.name.trim().is_empty() { "Untitled".into() } else { clip(&entry.name, 200) }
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
        Some(mark) => view! { <MarkIcon mark /> {mark.word()} }.into_any(),
        None => row.with(|row| clock::day(clock::parse(&row.entry.updated_at))).into_any(),
    };
    let tick = move |event| {
        let is_ticked = event_target_checked(&event);
        ticked.update(|ticked| {
            _ = if is_ticked { ticked.insert(id.get_value()) } else { ticked.remove(&id.get_value()) }
        });
    };
    let (renaming, link) = (RwSignal::new(false), NodeRef::<html::A>::new());
    let end_renaming = Callback::new(move |()| {
        renaming.set(false);
        link.get_untracked().map(|link| link.focus());
    });
    let rename = move || {
        let extras = renaming.get().then(|| EXTRAS.get()).flatten();
        extras.map(|extras| (extras.rename)(row.get_untracked().entry, end_renaming)).into_any()
    };
    view! {
        <li class=move || format!("item session {}", mark().map_or("", mark_tone))>
            <span class="lead">
                <span class="dot"></span>
                <input
                    type="checkbox"
                    aria-label=move || format!("Select {}", name())
                    disabled=move || !row.with(|row| row.can_be_ticked)
                    prop:checked=move || ticked.with(|ticked| ticked.contains(&id.get_value()))
                    on:change=tick
                />
            </span>
            <a node_ref=link href=href class="row" aria-current=move || is_active.get().then_some("page") title=name>
                <span class="lines-2">
                    <span class="cut" dir="auto">{name}</span>
                    <small class="row">{state}</small>
                </span>
                {move || is_active.get().then(|| view! { <span class="tag team end">"Active"</span> })}
            </a>
            <IconButton icon=LuPencil label=Signal::derive(move || format!("Rename {}", name())) on_click=move |_| renaming.set(true) />
            {rename}
        </li>
    }
}
