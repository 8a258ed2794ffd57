//! What a run said, as text or as structured output.

use leptos::prelude::*;

use super::{FieldsView, GrowingMarkdown, RawText};
use crate::model::{PartId, PartKind};
use crate::state::{Chat, Focus};

/// It follows the Raw button of its turn.
#[component]
pub fn Said(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let turn = chat.peek(|all| all[all[part].run].turn);
    let is_raw = Memo::new(move |_| focus.is_raw(turn));
    let structured =
        chat.peek(|all| if let PartKind::Structured(value) = &all[part].kind { Some(value.clone()) } else { None });
    move || match (structured.clone(), is_raw.get()) {
        (None, false) => view! { <GrowingMarkdown part /> }.into_any(),
        (None, true) => {
            view! { <RawText text=chat.part(part, |part| part.text().unwrap_or_default().to_owned()) /> }.into_any()
        }
        (Some(value), false) => view! {
            <div class="structured">
                <FieldsView value />
            </div>
        }
        .into_any(),
        (Some(value), true) => view! { <RawText text=value.json().raw().to_owned() /> }.into_any(),
    }
}
