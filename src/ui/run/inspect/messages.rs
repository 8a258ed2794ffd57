//! What the model saw.

use leptos::prelude::*;

use super::sources::with_sources;
use crate::agno::entity::Kind;
use crate::agno::inspect::{Message, ModelCall, model_calls};
use crate::model::{Recorded, RunId, Status};
use crate::state::Chat;
use crate::ui::run::content::PlainText;
use crate::ui::widgets::{CopyButton, Paged, note, tag};
use crate::words::figures::{duration, number};
use crate::words::t;

pub fn view(run: RunId, recorded: &Recorded, has_history: bool) -> AnyView {
    let (run_id, status, is_workflow) =
        Chat::get().peek(|all| (all[run].wire_id.clone(), all[run].status.clone(), all[run].is(Kind::Workflow)));
    let calls = with_sources(recorded, |sources| model_calls(sources, &run_id));
    if calls.is_empty() {
        return note(match status {
            _ if is_workflow => t!(inspect.workflow_has_no_model),
            Status::Queued | Status::Running => t!(inspect.not_stored_yet),
            Status::Failed(_) => t!(inspect.failed_run_not_stored),
            _ => {
                t!(inspect.no_messages_are_stored)
            }
        });
    }
    let has = |test: fn(&Message) -> bool| calls.iter().flat_map(|call| &call.added).any(test);
    let caveats = [
        Some(t!(inspect.calls_saw_all_above)),
        (has_history && !has(|one| one.is_history)).then_some(t!(inspect.history_not_stored)),
        (!has(|one| matches!(one.role.as_str(), "system" | "developer")))
            .then_some(t!(inspect.no_system_prompt_is_stored)),
    ];
    let caveats = note(caveats.into_iter().flatten().collect::<Vec<_>>().join(" "));
    let total = calls.len();
    let item = move |at: usize| call_view(at + 1, calls[at].clone());
    view! {
        {caveats}
        <Paged items=Memo::new(move |_| (0..total).collect()) page=10 item />
    }
    .into_any()
}

fn call_view(number_in_run: usize, ModelCall { added, reply }: ModelCall) -> AnyView {
    let metrics = reply.as_ref().map(|reply| reply.metrics).unwrap_or_default();
    let figures = [
        metrics.input_tokens.map(|tokens| t!(inspect.tokens_in, tokens = number(tokens))),
        metrics.output_tokens.map(|tokens| t!(inspect.tokens_out, tokens = number(tokens))),
        metrics.first_token_seconds.map(|seconds| t!(common.first_token, time = duration(seconds))),
        reply.is_none().then(|| t!(inspect.no_reply_is_stored).into()),
    ];
    let title = t!(inspect.model_call, number = number_in_run);
    let total = added.len();
    let item = move |at: usize| message_view(added[at].clone(), false);
    view! {
        <section class="box model-call" aria-label=title.clone()>
            <div class="row wrap">
                <b>{title.clone()}</b>
                <small>{figures.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small>
            </div>
            <Paged items=Memo::new(move |_| (0..total).collect()) page=30 item />
            {reply.map(|reply| message_view(reply, true))}
        </section>
    }
    .into_any()
}

fn message_view(message: Message, is_reply: bool) -> AnyView {
    let Message { role, reasoning, text, calls, media, is_history, .. } = message;
    let plain = |class, text: String| {
        (!text.is_empty()).then(|| {
            view! {
                <div class=class>
                    <PlainText text />
                </div>
            }
        })
    };
    let calls: Vec<_> = calls.into_iter().map(|(name, arguments)| format!("{name}({arguments})")).collect();
    let copied = [text.clone(), calls.join("\n")].join("\n").trim_end().to_owned();
    view! {
        <div class="message">
            <div class="row wrap">
                {if is_reply { tag("team", t!(inspect.reply_tag)) } else { tag("idle", role) }}
                {is_history.then(|| tag("input", t!(inspect.from_history)))}
                {media.into_iter().map(|name| tag("idle", name)).collect_view()} <span class="end">
                    <CopyButton label=t!(inspect.copy_message) text=move || copied.clone() />
                </span>
            </div>
            {plain("muted", reasoning)}
            {plain("", text)}
            {plain("mono", calls.join("\n"))}
        </div>
    }
    .into_any()
}
