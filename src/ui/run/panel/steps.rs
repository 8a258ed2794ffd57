//! The rows of a timeline.

use icondata_lu::{LuBookOpen, LuBrain, LuCornerDownRight, LuFlag, LuHand, LuMessageSquare, LuPlay, LuWrench};
use leptos::prelude::*;

use crate::agno::pause::Subject;
use crate::agno::source::Retrieval;
use crate::model::views::{Row, RowKind};
use crate::model::{PartId, PartKind, RunId, Status};
use crate::state::{Chat, Focus};
use crate::ui::run::content::Said;
use crate::ui::run::content::excerpt::opening_words;
use crate::ui::run::process::RunName;
use crate::ui::widgets::{Chevron, Folded, Icon, Look, Paged, StatusIcon, aria};
use crate::words::dates::time_of_day;
use crate::words::figures::{duration, offset, whole_seconds};
use crate::words::t;

#[component]
pub fn Steps(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let turn = chat.peek(|all| all[run].turn);
    let rows = Memo::new(move |_| chat.outline(turn, |all| all.timeline(run)));
    let kinds = Memo::new(move |_| rows.with(|rows| rows.iter().map(|row| row.kind).collect()));
    let step = move |kind: RowKind| {
        // Mounted rows are mostly the last ones.
        let row = Memo::new(move |_| rows.with(|rows| rows.iter().rev().find(|row| row.kind == kind).cloned()));
        row.get_untracked().map(|first| view! { <Step top=run first row /> }).into_any()
    };
    view! {
        <div class="steps">
            <Paged items=kinds page=60 from_end=true item=step />
        </div>
    }
}

/// `first` is the row as it appeared, and `row` as it is.
#[component]
fn Step(top: RunId, first: Row, row: Memo<Option<Row>>) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let Row { kind, run, .. } = first;
    let (turn, parent) = chat.peek(|all| (all[run].turn, all[run].parent));
    let status = Memo::new(move |_| row.get().map_or(Status::Completed, |row| row.status));
    let look = Memo::new(move |_| Look::of_run(&status.get()));
    let by = move || {
        (run != top).then(|| {
            view! {
                <small>
                    <RunName run />
                </small>
            }
        })
    };
    let (icon, label) = match kind {
        RowKind::Started => (LuPlay, t!(common.run_started).into_any()),
        RowKind::Thinking(_) => {
            let repeats = move || {
                row.get()
                    .filter(|row| row.repeats > 1)
                    .map(|row| view! { <span class="tag idle">{format!("×{}", row.repeats)}</span> })
            };
            (
                LuBrain,
                view! {
                    <span>{t!(common.thinking)}</span>
                    {repeats}
                    {by()}
                }
                .into_any(),
            )
        }
        RowKind::Handoff(_) => (
            LuCornerDownRight,
            view! {
                {parent.map(|run| view! { <RunName run /> })}
                " → "
                <RunName run />
            }
            .into_any(),
        ),
        RowKind::Retrieval(run, at) => (LuBookOpen, retrieval(chat.peek(|all| all[run].retrievals.get(at).cloned()))),
        RowKind::Tool(part) => {
            let took = move || chat.part(part, |part| Some(duration(part.tool()?.seconds?)));
            let search = Memo::new(move |_| chat.run(run, |_| chat.peek(|all| all.retrieval_of(part).cloned())));
            let name = chat.peek(|all| all[part].tool().map(|tool| tool.name.clone()));
            (
                LuWrench,
                view! {
                    {move || {
                        search
                            .get()
                            .map_or_else(
                                || view! { <code>{name.clone()}</code> }.into_any(),
                                |search| retrieval(Some(search)),
                            )
                    }}
                    <small>{took}</small>
                    {by()}
                }
                .into_any(),
            )
        }
        RowKind::Message(part) => {
            let words = opening_words(chat, part, 90);
            (
                LuMessageSquare,
                view! {
                    {by()}
                    <span class="words" dir="auto">
                        {words}
                    </span>
                }
                .into_any(),
            )
        }
        RowKind::Pause(part) => (LuHand, (move || asking(chat, part)).into_any()),
        RowKind::Ended => (LuFlag, (move || status.get().in_words()).into_any()),
    };
    let time = move || {
        let at = row.get()?.at;
        let is_coarse = chat.turn(turn, |turn| turn.coarse);
        let seconds = (at - chat.peek(|all| all[top].span.start)) / 1000.0;
        match kind {
            RowKind::Started => (at > 0.0).then(|| time_of_day(at)),
            _ if is_coarse => Some(format!("+{}", whole_seconds(seconds))),
            _ => Some(offset(seconds)),
        }
    };
    let open = RwSignal::new(false);
    let message = if let RowKind::Message(part) = kind { Some(part) } else { None };
    view! {
        <div class=move || format!("step {}", look.get().tone)>
            <button type="button" class="line" on:click=move |_| focus.go_to(run, kind.part())>
                <span class="node">
                    <Icon icon />
                </span>
                <span class="cut what">{label}</span>
                <small class="end">{time}</small>
                <StatusIcon look />
            </button>
            {message
                .map(|part| {
                    view! {
                        <button
                            type="button"
                            class="expand"
                            aria-label=t!(panel.whole_message)
                            aria-expanded=aria(move || open.get())
                            on:click=move |_| open.set(!open.get())
                        >
                            <Chevron />
                        </button>
                        <Folded open>
                            <Said part />
                        </Folded>
                    }
                })}
        </div>
    }
}

fn retrieval(search: Option<Retrieval>) -> AnyView {
    let facts = search.map(|search| format!("{} · {}", t!(sources.passages, count = search.hits), search.query));
    view! {
        <span>{t!(sources.retrieval)}</span>
        <small dir="auto">{facts}</small>
    }
    .into_any()
}

fn asking(chat: Chat, part: PartId) -> String {
    chat.part(part, |part| {
        let PartKind::Pause(pause) = &part.kind else { return String::new() };
        let names = pause.asks.iter().map(|ask| match &ask.subject {
            Subject::Tool { call, .. } => call.name.as_str(),
            Subject::Step { name, .. } => name.as_str(),
        });
        match names.collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => t!(panel.paused_for_input).into(),
            names => t!(panel.paused_for, names),
        }
    })
}
