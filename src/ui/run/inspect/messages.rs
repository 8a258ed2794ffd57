//! What the model saw.

use leptos::prelude::*;

use super::sources::with_sources;
use crate::agno::entity::Kind;
use crate::agno::inspect::{Message, ModelCall, model_calls};
use crate::model::{Recorded, RunId, Status};
use crate::state::Chat;
use crate::ui::run::content::PlainText;
use crate::ui::widgets::figures::{duration, number};
use crate::ui::widgets::{CopyButton, Paged, note, tag};

pub fn view(run: RunId, recorded: &Recorded, has_history: bool) -> AnyView {
    let (run_id, status, is_workflow) =
        Chat::get().peek(|all| (all[run].wire_id.clone(), all[run].status.clone(), all[run].is(Kind::Workflow)));
    let calls = with_sources(recorded, |sources| model_calls(sources, &run_id));
    if calls.is_empty() {
        return note(match status {
            _ if is_workflow => "A workflow calls no model itself. Open the card of an agent in it, and inspect that.",
            Status::Queued | Status::Running => "The server stores a run's messages when it ends or pauses.",
            Status::Failed(_) => "The server did not store the messages of this failed run.",
            _ => {
                "No messages are stored for this run. A recording has them only if it includes system prompts, and an agent only if it has a database."
            }
        });
    }
    let has = |test: fn(&Message) -> bool| calls.iter().flat_map(|call| &call.added).any(test);
    let caveats = [
        Some("Each call also saw all the messages above it. The server does not store the tools' definitions."),
        (has_history && !has(|one| one.is_history)).then_some(
            "Nor did it store any messages from earlier turns that it added; store_history_messages=True does.",
        ),
        (!has(|one| matches!(one.role.as_str(), "system" | "developer"))).then_some("No system prompt is stored."),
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

fn call_view(count: usize, ModelCall { added, reply }: ModelCall) -> AnyView {
    let metrics = reply.as_ref().map(|reply| reply.metrics).unwrap_or_default();
    let figures = [
        metrics.input_tokens.map(|tokens| format!("{} tokens in", number(tokens))),
        metrics.output_tokens.map(|tokens| format!("{} out", number(tokens))),
        metrics.first_token_seconds.map(|seconds| format!("first token {}", duration(seconds))),
        reply.is_none().then(|| "No reply is stored".into()),
    ];
    let title = format!("Model call {count}");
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
                {if is_reply { tag("team", "reply") } else { tag("idle", role) }}
                {is_history.then(|| tag("input", "from history"))}
                {media.into_iter().map(|name| tag("idle", name)).collect_view()} <span class="end">
                    <CopyButton label="Copy message" text=move || copied.clone() />
                </span>
            </div>
            {plain("muted", reasoning)}
            {plain("", text)}
            {plain("mono", calls.join("\n"))}
        </div>
    }
    .into_any()
}
