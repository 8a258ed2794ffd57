//! A value of unknown kind, shown as what it turns out to be.

use leptos::prelude::*;

use super::JsonTree;
use super::long_text::LongText;
use crate::json::{JsonBuf, Shape};
use crate::markdown::{Content, detect};
use crate::words::t;

#[component]
pub fn ValueView(value: JsonBuf) -> impl IntoView {
    match value.json().shape() {
        Shape::String => view! { <TextView text=value.json().text() /> }.into_any(),
        _ => view! { <JsonTree value /> }.into_any(),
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
        Content::Json(value) => view! { <JsonTree value /> }.into_any(),
        kind => view! { <LongText text kind /> }.into_any(),
    }
}
