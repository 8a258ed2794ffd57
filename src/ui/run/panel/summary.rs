//! How a run went, and what it used.

use leptos::prelude::*;

use super::artifact::actions;
use crate::model::views::{Artifact, ArtifactSource, Elapsed, Issue};
use crate::model::{PartId, RunId, Status};
use crate::state::{Chat, Focus};
use crate::ui::run::content::excerpt::opening_words;
use crate::ui::run::process::{RunFace, RunName};
use crate::ui::run::turn::error_text;
use crate::ui::widgets::{Look, Paged, RunTime, StatusIcon, StatusMark, StatusTag};
use crate::words::figures::{clip, dollars, tokens_used};
use crate::words::t;

const MAX_ISSUES: usize = 20;

/// How long a run took, its tokens and its cost, as far as each is known.
#[component]
pub fn Usage(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let turn = chat.peek(|all| all[run].turn);
    let usage = Memo::new(move |_| {
        let (summary, elapsed) = chat.outline(turn, |all| (all.summary(run), all.elapsed(run)));
        let tokens = summary.tokens.map(|tokens| tokens_used(tokens, !summary.members.is_empty()));
        let after_time = (elapsed != Elapsed::Unknown).then(String::new);
        [after_time, tokens, summary.cost.map(dollars)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    });
    view! {
        <RunTime run />
        {usage}
    }
}

#[component]
pub fn RunSummary(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let turn = chat.peek(|all| all[run].turn);
    let summary = Memo::new(move |_| chat.outline(turn, |all| all.summary(run)));
    let members = Memo::new(move |_| summary.get().members);
    let issues = Memo::new(move |_| summary.get().issues);
    let look = move |run| Memo::new(move |_| chat.run(run, |run| Look::of_run(&run.status)));
    let member = move |run: RunId| {
        view! {
            <button type="button" class="line" on:click=move |_| focus.go_to(run, None)>
                <RunFace run />
                <span class="cut">
                    <RunName run />
                </span>
                <small class="end">
                    <RunTime run />
                </small>
                <StatusMark look=look(run) />
            </button>
        }
        .into_any()
    };
    let issue = move |Issue { is_error, run, part, text }| {
        let look = if is_error {
            Look::of_run(&Status::Failed(String::new()))
        } else {
            Look::of_run(&Status::Interrupted).called(t!(panel.warning))
        };
        view! {
            <button type="button" class="line issue" on:click=move |_| focus.go_to(run, part)>
                <StatusIcon look />
                <span class="clamp">
                    <b>
                        <RunName run />
                    </b>
                    " "
                    {clip(&error_text(&text), 300)}
                </span>
            </button>
        }
    };
    let conclusion = Memo::new(move |_| {
        chat.run(run, |own| (chat.peek(|all| all.conclusion(run)), own.status == Status::Completed))
    });
    let conclusion = move || {
        let (part, is_final) = conclusion.get();
        let part = part?;
        // The run's own answer is in the transcript beside this.
        if chat.peek(|all| all[run].parent.is_none()) {
            return chat.run(run, |run| run.status.has_ended()).then(|| answer_line(run, part));
        }
        let words = opening_words(chat, part, 420);
        Some(
            view! {
                <h3>{if is_final { t!(panel.conclusion) } else { t!(panel.latest) }}</h3>
                <button type="button" class="line" on:click=move |_| focus.go_to(run, Some(part))>
                    <span class="clamp conclusion" dir="auto">
                        {words}
                    </span>
                </button>
            }
            .into_any(),
        )
    };
    view! {
        <section class="box run-summary" aria-label=t!(panel.summary)>
            <div class="row">
                <RunFace run />
                <span class="lines-2">
                    <b class="cut">
                        <RunName run />
                    </b>
                    <small class="cut">
                        <Usage run />
                    </small>
                </span>
                <span class="end row">
                    <StatusTag look=look(run) />
                </span>
            </div>
            {conclusion}
            <Show when=move || !members.with(Vec::is_empty)>
                <h3>{t!(panel.members_and_steps)}</h3>
                <Paged items=members page=12 item=member />
            </Show>
            <Show when=move || !issues.with(Vec::is_empty)>
                <h3>{t!(panel.errors_and_warnings)}</h3>
                {move || issues.get().into_iter().take(MAX_ISSUES).map(issue).collect_view()}
                {move || {
                    issues
                        .with(Vec::len)
                        .checked_sub(MAX_ISSUES + 1)
                        .map(|over| view! { <small>{t!(panel.and_more_in_the_timeline, rest = over + 1)}</small> })
                }}
            </Show>
        </section>
    }
}

fn answer_line(producer: RunId, part: PartId) -> AnyView {
    let answer = Artifact { producer, source: ArtifactSource::Part(part) };
    let (title, kind, body) = Chat::get().peek(|all| all.open_artifact(answer));
    view! {
        <div class="row answer-line">
            <small>{t!(panel.answer)}</small>
            <span class="end row">{actions(kind, &body, &title)}</span>
        </div>
    }
    .into_any()
}
