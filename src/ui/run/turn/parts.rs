//! What a run did, in the order it happened.

use leptos::prelude::*;

use super::attempt::FailedAttempt;
use super::thinking::Thinking;
use super::tool::ToolCard;
use crate::browser::on_demand::on_demand;
use crate::model::{Part, PartId, PartKind, RunId};
use crate::state::Chat;
use crate::ui::run::content::{MediaView, Said, voice_view};
use crate::ui::run::pause::{DecisionView, PauseView};
use crate::ui::run::process::{Lane, McpLane, NestedViews};
use crate::ui::widgets::{Notice, Tone};

/// The browser skips a group that is far from the screen.
const GROUP: usize = 16;

on_demand!(static VOICE: fn(PartId) -> AnyView, in extras = voice_view);

pub fn provide_nested_views() {
    provide_context(NestedViews {
        parts: |run| view! { <Parts run /> }.into_any(),
        lane: |part| view! { <Lane part /> }.into_any(),
    });
}

#[component]
pub fn Parts(run: RunId) -> impl IntoView {
    let chat = Chat::get();

    let part = move |id: PartId| {
        view! {
            <div class="part" data-part=id.number()>
                {chat.peek(|all| part_view(id, &all[id]))}
            </div>
        }
    };
    let group = move |from: usize| {
        let parts = Memo::new(move |_| {
            chat.run(run, |run| run.parts.iter().skip(from).take(GROUP).copied().collect::<Vec<_>>())
        });
        view! {
            <div class="group parts">
                <For each=move || parts.get() key=|id| *id children=part />
            </div>
        }
    };
    let groups = Memo::new(move |_| chat.run(run, |run| run.parts.len().div_ceil(GROUP)));
    view! {
        <div>
            <For each=move || (0..groups.get()).map(|at| at * GROUP) key=|from| *from children=group />
        </div>
    }
}

/// A part never changes its kind, so this is decided once.
fn part_view(part: PartId, Part { kind, .. }: &Part) -> AnyView {
    match kind {
        PartKind::Text(_) | PartKind::Structured(_) => view! { <Said part /> }.into_any(),
        PartKind::Voice(_) => (move || VOICE.get().map(|view| untrack(|| view(part)))).into_any(),
        PartKind::Reasoning(_) => view! { <Thinking part /> }.into_any(),
        PartKind::FailedAttempt(text) => view! { <FailedAttempt part text=text.clone() /> }.into_any(),
        PartKind::Tool(_) => view! {
            <ToolCard part />
            <McpLane part />
        }
        .into_any(),
        PartKind::Lane(_) => view! { <Lane part /> }.into_any(),
        PartKind::Pause(_) => view! { <PauseView part /> }.into_any(),
        PartKind::Media(media) => view! { <MediaView media=media.clone() /> }.into_any(),
        PartKind::Decision { step, question, verdict } => {
            view! { <DecisionView step=step.clone() question=question.clone() verdict=verdict.clone() /> }.into_any()
        }
        PartKind::Warning(text) => {
            let text = text.clone();
            view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any()
        }
    }
}
