//! How a run ended, where that was not well, and what it cost.

use leptos::prelude::*;

use crate::agno::event::Metrics;
use crate::model::{RunId, Status};
use crate::state::{Chat, SessionHandle};
use crate::ui::widgets::figures::{count, duration};
use crate::ui::widgets::{Notice, Tone, note, tag};

pub fn error_text(error: &str) -> String {
    if error.trim().is_empty() { "It failed, and the server gave no reason.".into() } else { error.to_owned() }
}

#[component]
pub fn Ending(run: RunId) -> impl IntoView {
    let (chat, session) = (Chat::get(), SessionHandle::find());
    let turn = chat.peek(|all| all[run].turn);
    let status = Memo::new(move |_| chat.run(run, |run| run.status.clone()));
    let retry = move || {
        session.map(|session| view! { <button type="button" disabled=move || !session.get().can_send() on:click=move |_| session.get().retry(turn)>"Retry"</button> })
    };
    let check_again = move || {
        let session = session.filter(|session| session.get().is_v3)?;
        Some(view! { <button type="button" on:click=move |_| session.get().reload()>"Check again"</button> })
    };
    move || match status.get() {
        Status::Failed(error) => {
            view! { <Notice tone=Tone::Error><p class="verbatim">{error_text(&error)}</p> {retry()}</Notice> }
                .into_any()
        }
        Status::Interrupted => view! {
            <Notice tone=Tone::Warning>
                <p><b>"Interrupted. "</b>"The connection or the server went down before this run ended."</p>
                <div class="row">{retry()} {check_again()}</div>
            </Notice>
        }
        .into_any(),
        Status::Cancelled => view! { <div class="row">{tag("idle", "Stopped")} {retry()}</div> }.into_any(),
        Status::Completed if chat.peek(|all| all[run].parts.is_empty()) => note("The reply was empty."),
        _ => ().into_any(),
    }
}

/// Duration, time to the first token, tokens and model.
#[component]
pub fn Badge(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let facts =
        Memo::new(move |_| chat.run(run, |run| run.status.has_ended().then(|| (run.metrics, run.model.clone()))));
    move || {
        let (Metrics { seconds, first_token_seconds, total_tokens, input_tokens, output_tokens, .. }, model) =
            facts.get()?;
        let facts = [
            seconds.map(duration),
            first_token_seconds.map(|seconds| format!("first token {}", duration(seconds))),
            total_tokens.map(|tokens| count(tokens as usize, "token")),
            model,
        ];
        let split = input_tokens.zip(output_tokens).map(|(input, output)| format!("{input} tokens in, {output} out"));
        Some(
            view! { <small class="badge" title=split>{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small> },
        )
    }
}
