//! How a run ended, where that was not well, and what it cost.

use leptos::prelude::*;

use wasm_bindgen_futures::spawn_local;

use crate::agno::entity::Kind;
use crate::model::views::Elapsed;
use crate::model::{RunId, Status, TurnId};
use crate::state::{Chat, SessionHandle};
use crate::ui::widgets::figures::{count, duration};
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Notice, Tone, button, elapsed_text, note, tag};

pub fn error_text(error: &str) -> String {
    if error.trim().is_empty() { "It failed, and the server gave no reason.".into() } else { error.to_owned() }
}

#[component]
pub fn Ending(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let session = SessionHandle::find();
    let turn = chat.peek(|all| all[run].turn);
    let status = Memo::new(move |_| chat.run(run, |run| run.status.clone()));
    let retry = move || {
        let session = session?;
        let send_again = move |_| {
            let session = session.get();
            spawn_local(async move { session.send_again(turn).await });
        };
        Some(view! {
            <button type="button" disabled=move || !session.get().can_send() on:click=send_again>
                "Retry"
            </button>
        })
    };
    let check_again = move || {
        let session = session.filter(|session| session.get().is_v3)?;
        Some(view! {
            <button type="button" on:click=move |_| session.get().reload()>
                "Check again"
            </button>
        })
    };
    move || match status.get() {
        Status::Failed(error) => view! {
            <Notice tone=Tone::Error>
                <p class="verbatim">{error_text(&error)}</p>
                {retry()}
            </Notice>
        }
        .into_any(),
        Status::Interrupted => view! {
            <Notice tone=Tone::Warning>
                <p>
                    <b>"Interrupted. "</b>
                    "The connection or the server went down before this run ended."
                </p>
                <div class="row">{retry()} {check_again()}</div>
            </Notice>
        }
        .into_any(),
        Status::Cancelled => view! { <div class="row">{tag("idle", "Stopped")} {retry()}</div> }.into_any(),
        Status::Completed if chat.peek(|all| all[run].parts.is_empty()) => note("The reply was empty."),
        _ => ().into_any(),
    }
}

/// AgentOS leaves a turn that did not complete out of the model's history, and one whose regeneration did not.
#[component]
pub fn Forgotten(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let session = SessionHandle::find()?;
    let why = Memo::new(move |_| {
        let (root, is_forgotten) = chat.turn(turn, |turn| (turn.root, turn.is_forgotten));
        let is_cut_short = chat.run(root, |run| {
            matches!(run.status, Status::Cancelled | Status::Failed(_) | Status::Interrupted) && !run.is(Kind::Workflow)
        });
        match (is_cut_short, is_forgotten) {
            (true, _) => Some("The model will not see this turn."),
            (false, true) => {
                Some("A regeneration of this answer did not finish, so the model no longer sees this turn.")
            }
            (false, false) => None,
        }
    });
    let quote = move || {
        session.get().draft.prepend(&chat.peek(|all| all.quote(turn)));
        focus_composer();
    };
    Some(move || {
        let why = why.get()?;
        Some(view! { <p class="row wrap unseen">{why}{button("quiet", "Quote it in my message", quote)}</p> })
    })
}

/// Duration, time to the first token, tokens and model. The tokens are those of its members too.
#[component]
pub fn Badge(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let facts = Memo::new(move |_| {
        let own = chat.run(run, |run| run.status.has_ended().then(|| (run.metrics, run.model.clone())))?;
        Some((own, chat.peek(|all| (all.elapsed(run), all.summary(run).tokens))))
    });
    move || {
        let ((own, model), (elapsed, tokens)) = facts.get()?;
        let scope = if tokens == own.total_tokens { "" } else { " in all" };
        let facts = [
            (elapsed != Elapsed::Unknown).then(|| elapsed_text(elapsed)),
            own.first_token_seconds.map(|seconds| format!("first token {}", duration(seconds))),
            // A remote agent does not say what it used.
            tokens.filter(|tokens| *tokens > 0).map(|tokens| count(tokens as usize, "token") + scope),
            model,
        ];
        let split = own
            .input_tokens
            .zip(own.output_tokens)
            .map(|(input, output)| format!("Its own: {input} tokens in, {output} out"));
        Some(view! {
            <small class="badge" title=split>
                {facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}
            </small>
        })
    }
}
