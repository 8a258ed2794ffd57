//! How a run ended, where that was not well, and what it cost.

use leptos::prelude::*;

use wasm_bindgen_futures::spawn_local;

use crate::agno::entity::Kind;
use crate::model::views::Elapsed;
use crate::model::{RunId, Status, TurnId};
use crate::state::{Chat, SessionHandle};
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Notice, Tone, button, elapsed_text, note, tag};
use crate::words::figures::{duration, tokens_used};
use crate::words::t;

pub fn error_text(error: &str) -> String {
    if error.trim().is_empty() { t!(turn.failed_without_reason).into() } else { error.to_owned() }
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
                {t!(turn.retry)}
            </button>
        })
    };
    let check_again = move || {
        let session = session.filter(|session| session.get().is_v3)?;
        Some(view! {
            <button type="button" on:click=move |_| session.get().reload()>
                {t!(common.check_again)}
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
                    <b>{t!(turn.interrupted_lead)}</b>
                    " "
                    {t!(turn.why_interrupted)}
                </p>
                <div class="row">{retry()} {check_again()}</div>
            </Notice>
        }
        .into_any(),
        Status::Cancelled => view! { <div class="row">{tag("idle", t!(turn.stopped))} {retry()}</div> }.into_any(),
        Status::Completed if chat.peek(|all| all[run].parts.is_empty()) => note(t!(turn.the_reply_was_empty)),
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
            (true, _) => Some(t!(turn.unseen_by_model)),
            (false, true) => Some(t!(turn.forgotten_by_model)),
            (false, false) => None,
        }
    });
    let quote = move || {
        session.get().draft.prepend(&chat.peek(|all| all.quote(turn)));
        focus_composer();
    };
    Some(move || {
        let why = why.get()?;
        Some(view! { <p class="row wrap unseen">{why}{button("quiet", t!(turn.quote_it_in_my_message), quote)}</p> })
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
        let is_sum = tokens != own.total_tokens;
        let facts = [
            (elapsed != Elapsed::Unknown).then(|| elapsed_text(elapsed)),
            own.first_token_seconds.map(|seconds| t!(common.first_token, time = duration(seconds))),
            // A remote agent does not say what it used.
            tokens.filter(|tokens| *tokens > 0).map(|tokens| tokens_used(tokens, is_sum)),
            model,
        ];
        let split = own.input_tokens.zip(own.output_tokens).map(|(input, output)| t!(turn.own_tokens, input, output));
        Some(view! {
            <small class="badge" title=split>
                {facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}
            </small>
        })
    }
}
