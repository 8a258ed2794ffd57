//! JSON as a tree. A level is read when it is shown, and a long one a page at a time.

use std::sync::Arc;

use leptos::prelude::*;

use super::PlainText;
use super::rows::table;
use crate::json::{JsonBuf, Shape};
use crate::markdown::as_json;
use crate::rows::Rows;
use crate::ui::widgets::{Chevron, aria, toggle};
use crate::words::figures::number;
use crate::words::t;

const OPEN_DEPTH: usize = 2;
const MAX_DEPTH: usize = 40;
const PAGE: usize = 100;
/// Below the top, a longer list starts folded.
const OPEN_CHILDREN: usize = 20;
const INLINE_BYTES: usize = 300;

#[component]
pub fn JsonTree(value: JsonBuf) -> impl IntoView {
    view! {
        <div class="json" dir="ltr">
            {node(None, value, 0)}
        </div>
    }
}

fn node(key: Option<String>, value: JsonBuf, depth: usize) -> AnyView {
    let label = key.map(|key| view! { <span class="json-key">{key}</span> }.into_any());
    let leaf = |class, text: String| view! { <span class=class>{text}</span> }.into_any();
    let long = |text| {
        view! {
            <div class="json-long">
                <PlainText text />
            </div>
        }
        .into_any()
    };
    let json = value.json();
    let shown = match json.shape() {
        Shape::Array | Shape::Object if depth >= MAX_DEPTH => long(json.raw().to_owned()),
        Shape::Array | Shape::Object => return branch(label, &value, depth, false),
        Shape::String if let Some(number) = json.bare_value() => leaf("json-number", number.to_owned()),
        Shape::String => {
            let text = json.text();
            match text.starts_with(['{', '[']).then(|| as_json(&text)) {
                Some(Some(inner)) if depth < MAX_DEPTH => return branch(label, &inner, depth, true),
                _ if text.len() > INLINE_BYTES => long(text),
                _ => leaf("json-string", format!("\"{text}\"")),
            }
        }
        Shape::Number => leaf("json-number", json.raw().to_owned()),
        Shape::Bool | Shape::Null => leaf("json-word", json.raw().to_owned()),
    };
    view! { <div class="json-leaf">{label} {shown}</div> }.into_any()
}

fn branch(label: Option<AnyView>, value: &JsonBuf, depth: usize, is_in_string: bool) -> AnyView {
    let children = value.children();
    let total = children.len();
    let is_list = value.json().shape() == Shape::Array;
    let (brackets, size) =
        if is_list { ("[ ]", t!(counts.items, count = total)) } else { ("{ }", t!(counts.keys, count = total)) };
    let summary = if is_in_string { t!(content.in_a_string, size) } else { size };
    let summary = view! {
        {label}
        <span class="json-word">{brackets}</span>
        <small>{summary}</small>
    };
    if total == 0 {
        return view! { <div class="json-leaf">{summary}</div> }.into_any();
    }
    let open = RwSignal::new(!is_in_string && (depth == 0 || (depth < OPEN_DEPTH && total <= OPEN_CHILDREN)));
    // The first item tells whether to offer a table, since reading them all takes long.
    let first = children.first().filter(|_| is_list && total > 1).map(|(_, first)| JsonBuf::array([first.clone()]));
    let may_be_rows = first.is_some_and(|first| Rows::of_json(first.json()).is_some());
    let value = StoredValue::new(value.clone());
    let wants_table = RwSignal::new(false);
    let rows = Memo::new(move |_| wants_table.get().then(|| Rows::of_json(value.get_value().json()).map(Arc::new))?);
    let offer =
        move || may_be_rows.then(|| toggle(t!(data.table), wants_table.into(), move |is_on| wants_table.set(is_on)));
    let refusal =
        move || (wants_table.get() && rows.with(Option::is_none)).then(|| view! { <small>{t!(data.not_rows)}</small> });
    let children = StoredValue::new(children);
    let shown = RwSignal::new(PAGE.min(total));
    let child = move |at: usize| {
        let (key, value) = children.with_value(|children| children[at].clone());
        node(Some(key.unwrap_or_else(|| at.to_string())), value, depth + 1)
    };
    view! {
        <button
            type="button"
            class="json-branch"
            aria-expanded=aria(move || open.get())
            on:click=move |_| open.set(!open.get())
        >
            <Chevron />
            {summary}
        </button>
        <Show when=move || open.get()>
            <div class="json-table">{offer()} {refusal} {move || rows.get().map(table)}</div>
            <div class="json-children" hidden=move || rows.with(Option::is_some)>
                <For each=move || 0..shown.get() key=|at| *at children=child />
                <Show when=move || shown.get() != total>
                    <button type="button" class="quiet" on:click=move |_| shown.set(total.min(shown.get() + PAGE))>
                        {move || t!(content.show_more_left, left = number(total - shown.get()))}
                    </button>
                </Show>
            </div>
        </Show>
    }
    .into_any()
}
