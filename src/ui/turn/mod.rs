//! One message from the user, and the run that answers it.

mod actions;
mod card;
mod ending;
mod parts;
mod thinking;
mod tool;

use leptos::prelude::*;

use super::content::MediaView;
use super::widgets::{Face, Look, StatusIcon};
use crate::agno::entity::Kind;
use crate::model::{Link, Run, RunId, Status, TurnId};
use crate::state::{App, Chat};

/// History knows a run without events only by its id.
pub fn display_name(app: Option<App>, run: &Run) -> String {
    let unnamed = run.entity().filter(|entity| entity.id == run.name);
    let listed = || Some(app?.catalog()?.find(unnamed?)?.name.clone());
    listed().unwrap_or_else(|| run.name.clone())
}

#[component]
pub fn TurnView(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let root = Memo::new(move |_| chat.turn(turn, |turn| turn.root));
    let (prompt, attachments, is_new) = chat.peek(|all| {
        (
            all[turn].prompt.clone(),
            all[turn].attachments.clone(),
            !all[turn].coarse && all.root(turn).status.is_active(),
        )
    });
    view! {
        <article class="turn" class:new=is_new>
            <div class="prompt">
                {attachments.into_iter().map(|media| view! { <MediaView media /> }).collect_view()}
                {(!prompt.is_empty()).then(|| view! { <p class="bubble" dir="auto">{prompt}</p> })}
            </div>
            {move || view! { <Reply turn run=root.get() /> }}
        </article>
    }
}

#[component]
fn Reply(turn: TurnId, run: RunId) -> impl IntoView {
    let (chat, app) = (Chat::get(), use_context::<App>());
    let identity = Memo::new(move |_| {
        chat.run(run, |run| (run.entity().map(|entity| entity.kind).unwrap_or_default(), display_name(app, run)))
    });
    let link = Memo::new(move |_| chat.turn(turn, |turn| turn.link));
    let look = Memo::new(move |_| {
        chat.run(run, |run| Look::of_run(if link.get() == Link::Queued { &Status::Queued } else { &run.status }))
    });
    let head = move || {
        let (kind, name) = identity.get();
        let label = match kind {
            Kind::Agent => None,
            Kind::Team => Some("Team Response"),
            Kind::Workflow => Some("Workflow"),
        };
        view! { <Face kind name=name.clone() /> <b class="cut">{name}</b> {label.map(|label| view! { <small>{label}</small> })} }
    };
    let link_note = move || match link.get() {
        Link::Normal => None,
        Link::Queued => Some("Queued: four runs already use this browser's connections"),
        Link::Reconnecting => Some("Reconnecting…"),
        Link::Stopping => Some("Stopping…"),
    };
    let is_silent = Memo::new(move |_| {
        chat.run(run, |run| run.status == Status::Running && run.parts.is_empty()) && link.get() == Link::Normal
    });
    view! {
        <div class="reply">
            <div class="row reply-head">{head} <StatusIcon look /></div>
            <parts::Parts run />
            <Show when=move || is_silent.get()>
                <div class="typing" role="img" aria-label="Typing"><i></i><i></i><i></i></div>
            </Show>
            <div class="link-note" role="status">{move || link_note().map(|note| view! { <span class="tag input">{note}</span> })}</div>
            <ending::Ending run />
            <actions::Footer turn run />
        </div>
    }
}
