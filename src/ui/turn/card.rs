//! The card of a member, a nested team or a workflow step.

use icondata_lu::{LuGitBranch, LuListOrdered, LuRepeat, LuRows3, LuSignpost, LuSquareChevronRight};
use leptos::prelude::*;

use super::display_name;
use super::ending::{Badge, error_text};
use super::parts::Parts;
use crate::agno::step::StepKind;
use crate::markdown::plain_text;
use crate::model::{PartKind, RunId, Source, Status};
use crate::state::{App, Chat};
use crate::ui::widgets::{Chevron, Face, Folded, Icon, Look, StatusTag, aria};

/// The end of a text, on one line and without its markup.
pub fn latest_words(text: &str, bytes: usize) -> String {
    let start = text.floor_char_boundary(text.len().saturating_sub(bytes));
    let tail = if start > 0 { text[start..].split_once(' ').map_or(&text[start..], |(_, rest)| rest) } else { text };
    let words = plain_text(tail).replace("**", "");
    if start > 0 { format!("…{words}") } else { words }
}

#[component]
pub fn RunCard(run: RunId) -> impl IntoView {
    let (chat, app) = (Chat::get(), use_context::<App>());
    let identity = Memo::new(move |_| chat.run(run, |run| (run.source.clone(), display_name(app, run))));
    let status = Memo::new(move |_| chat.run(run, |run| run.status.clone()));
    let task = Memo::new(move |_| chat.run(run, |run| run.task.clone()));
    let is_step = matches!(identity.get_untracked().0, Source::Step(_));
    let open = RwSignal::new(is_step);
    let head = move || {
        let (source, name) = identity.get();
        let (face, kind) = match source {
            Source::Entity(entity) => (
                view! { <Face kind=crate::agno::entity::Kind::Agent name=name.clone() /> }.into_any(),
                entity.kind.name(),
            ),
            Source::Step(kind) => {
                (view! { <span class="face"><Icon icon=step_icon(kind) /></span> }.into_any(), kind.name())
            }
        };
        let note = task.get().filter(|_| is_step).map(|note| format!(" · {note}")).unwrap_or_default();
        view! { {face} <b class="cut">{name}</b> <small class="cut source">{format!("{kind}{note}")}</small> }
    };
    let last_part = Memo::new(move |_| chat.run(run, |run| run.parts.last().copied()));
    let preview = move || match last_part.get() {
        None => task.get().map(|task| latest_words(&task, 400)),
        Some(part) => chat.part(part, |part| match &part.kind {
            PartKind::Tool(tool) => Some(format!("{}(…)", tool.name)),
            _ => part.text().map(|text| latest_words(text, 240)),
        }),
    };
    let error = move || {
        if let Status::Failed(error) = status.get() {
            Some(view! { <p class="card-error">{error_text(&error)}</p> })
        } else {
            None
        }
    };
    view! {
        <div class="card" class:step=is_step class:open=open role="group" aria-label=move || identity.get().1 aria-busy=aria(move || status.get().is_active())>
            <button type="button" class="fold-head" aria-expanded=aria(move || open.get()) on:click=move |_| open.set(!open.get())>
                {head}
                <span class="end row"><StatusTag look=Memo::new(move |_| Look::of_run(&status.get())) /><Chevron /></span>
            </button>
            <Show when=move || !open.get() && !is_step><p class="preview"><span>{preview}</span></p></Show>
            <Folded open>
                {move || task.get().filter(|_| !is_step).map(|task| view! { <p class="task verbatim" dir="auto"><small>"Task"</small>{task}</p> })}
                <Parts run />
                <Badge run />
            </Folded>
            {error}
        </div>
    }
}

fn step_icon(kind: StepKind) -> icondata_core::Icon {
    match kind {
        StepKind::Step => LuSquareChevronRight,
        StepKind::Sequence => LuListOrdered,
        StepKind::Parallel => LuRows3,
        StepKind::Loop | StepKind::Iteration => LuRepeat,
        StepKind::Condition => LuGitBranch,
        StepKind::Router => LuSignpost,
    }
}
