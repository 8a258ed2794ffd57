//! What the user sent.

use leptos::prelude::*;

use crate::json::{JsonBuf, Shape};
use crate::model::TurnId;
use crate::state::{Chat, Focus};
use crate::ui::run::content::{FieldsView, MediaView};

#[component]
pub fn Prompt(turn: TurnId) -> impl IntoView {
    let focus = Focus::get();
    let (text, attachments) = Chat::get().peek(|all| (all[turn].prompt.clone(), all[turn].attachments.clone()));
    // What a form sent reads as that form.
    let input = text.starts_with('{').then(|| JsonBuf::parse(&text)).flatten();
    let input = input.filter(|input| input.json().shape() == Shape::Object && !input.children().is_empty());
    let bubble = move || match input.clone().filter(|_| !focus.is_raw(turn)) {
        Some(value) => view! {
            <div class="bubble">
                <FieldsView value />
            </div>
        }
        .into_any(),
        None if text.is_empty() => ().into_any(),
        None => view! {
            <p class="bubble" dir="auto">
                {text.clone()}
            </p>
        }
        .into_any(),
    };
    view! {
        <div class="prompt">
            {attachments.into_iter().map(|media| view! { <MediaView media /> }).collect_view()} {bubble}
        </div>
    }
}
