//! A value of unknown kind, shown as what it turns out to be.

use leptos::prelude::*;

use super::json_tree::JsonTree;
use super::long_text::{LongText, RawText};
use super::rows::table;
use crate::json::{JsonBuf, Shape};
use crate::markdown::{Content, detect};
use crate::rows::Rows;
use crate::ui::widgets::toggle;
use crate::words::t;

pub fn raw_toggle(is_raw: RwSignal<bool>) -> AnyView {
    toggle(t!(data.raw), is_raw.into(), move |is_on| is_raw.set(is_on))
}

#[component]
pub fn ValueView(value: JsonBuf, #[prop(optional)] is_raw: RwSignal<bool>) -> impl IntoView {
    move || match value.json().shape() {
        Shape::String if !is_raw.get() => view! { <TextView text=value.json().text() /> }.into_any(),
        Shape::String => view! { <RawText text=value.json().text() /> }.into_any(),
        _ if is_raw.get() => view! { <RawText text=value.json().raw().to_owned() /> }.into_any(),
        _ => json_view(value.clone()),
    }
}

#[component]
pub fn TextView(text: String) -> impl IntoView {
    match detect(&text) {
        _ if text.is_empty() => view! {
            <p class="muted">
                <i>{t!(content.empty_text)}</i>
            </p>
        }
        .into_any(),
        Content::Json(value) => json_view(value),
        Content::Rows(rows) => table(rows),
        kind => view! { <LongText text kind /> }.into_any(),
    }
}

fn json_view(value: JsonBuf) -> AnyView {
    match Rows::of_json(value.json()) {
        Some(rows) => table(rows.into()),
        None => view! { <JsonTree value /> }.into_any(),
    }
}
