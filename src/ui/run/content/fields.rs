//! Structured output, as labelled fields.

use leptos::prelude::*;

use super::JsonTree;
use super::rows::table;
use crate::json::{JsonBuf, Shape};
use crate::markdown::is_safe_link;
use crate::rows::Rows;
use crate::ui::widgets::link_if_safe;
use crate::words::t;

/// What is deeper, or has more parts, is a tree, which opens a level and a page at a time.
const MAX_DEPTH: usize = 4;
const MAX_CHILDREN: usize = 100;
const MAX_BYTES: usize = 100_000;

#[component]
pub fn FieldsView(value: JsonBuf) -> impl IntoView {
    view! { <div class="fields">{field(value, 0)}</div> }
}

fn field(value: JsonBuf, depth: usize) -> AnyView {
    let json = value.json();
    let children = value.children();
    let absent = || view! { <span class="muted">{t!(data.none)}</span> }.into_any();
    match json.shape() {
        Shape::Null => absent(),
        Shape::Bool => if json.is_true() { t!(common.yes) } else { t!(inputs.no) }.into_any(),
        Shape::String if is_safe_link(&json.text()) && !json.text().contains(char::is_whitespace) => {
            link_if_safe(json.text())
        }
        Shape::String | Shape::Number => json.display().into_any(),
        _ if children.is_empty() => absent(),
        _ if let Some(rows) = Rows::of_json(json).filter(|rows| rows.count() > 1) => table(rows.into()),
        _ if depth >= MAX_DEPTH || children.len() > MAX_CHILDREN || (depth > 0 && json.raw().len() > MAX_BYTES) => {
            view! { <JsonTree value /> }.into_any()
        }
        Shape::Array => {
            let item = |(_, value)| view! { <li dir="auto">{field(value, depth + 1)}</li> };
            view! { <ul>{children.into_iter().map(item).collect_view()}</ul> }.into_any()
        }
        Shape::Object => {
            let member = |(key, value): (Option<String>, JsonBuf)| {
                let key = key.unwrap_or_default();
                view! {
                    <dt dir="auto" title=key.clone()>
                        {label(&key)}
                    </dt>
                    <dd dir="auto">{field(value, depth + 1)}</dd>
                }
            };
            view! { <dl>{children.into_iter().map(member).collect_view()}</dl> }.into_any()
        }
    }
}

/// Only a name in snake case is turned into words. Any other key may be data.
fn label(key: &str) -> String {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if key.split('_').all(is_word) { key[..1].to_uppercase() + &key[1..].replace('_', " ") } else { key.to_owned() }
}
