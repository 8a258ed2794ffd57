//! One message from the user, and the run that answers it.

mod actions;
mod attempt;
mod ending;
mod parts;
mod prompt;
mod reports;
mod sources;
mod thinking;
mod tool;

use leptos::prelude::*;

pub use self::actions::InspectButton;
pub use self::ending::{Badge, error_text};
use self::parts::Parts;
pub use self::parts::provide_nested_views;
pub use self::reports::RunReports;
pub use self::sources::source_details;
pub use self::tool::ToolCard;
use crate::agno::entity::Kind;
use crate::model::{Link, RunId, Status, TurnId};
use crate::state::Chat;
use crate::ui::run::graph::run_graph;
use crate::ui::run::process::{InnerErrors, RunFace, RunName, TaskList, provide_mcp_groups};
use crate::ui::widgets::{Look, StatusIcon, toggle};
use crate::words::t;

#[component]
pub fn TurnView(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let root = Memo::new(move |_| chat.turn(turn, |turn| turn.root));
    let is_new = chat.peek(|all| !all[turn].coarse && all.root(turn).status.is_active());
    view! {
        <article class="turn" class:new=is_new>
            <prompt::Prompt turn />
            {move || view! { <Reply turn run=root.get() /> }}
        </article>
    }
}

#[component]
fn Reply(turn: TurnId, run: RunId) -> impl IntoView {
    let chat = Chat::get();
    provide_mcp_groups(turn);
    provide_nested_views();
    let link = Memo::new(move |_| chat.turn(turn, |turn| turn.link));
    let look = Memo::new(move |_| {
        chat.run(run, |run| Look::of_run(if link.get() == Link::Queued { &Status::Queued } else { &run.status }))
    });
    let label = chat.peek(|all| match all[run].entity().map(|entity| entity.kind) {
        Some(Kind::Team) => Some(t!(turn.team_response)),
        Some(Kind::Workflow) => Some(t!(turn.workflow)),
        _ => None,
    });
    let shows_graph = RwSignal::new(chat.peek(|all| all[run].is(Kind::Workflow)));
    let link_note = move || match link.get() {
        Link::Normal => None,
        Link::Queued => Some(t!(turn.queued)),
        Link::Unconfirmed => Some(t!(turn.unconfirmed)),
        Link::Polling => Some(t!(turn.polling)),
        Link::Reconnecting => Some(t!(turn.reconnecting)),
        Link::Stopping => Some(t!(turn.stopping)),
        Link::StopOverdue => Some(t!(turn.stop_overdue)),
    };
    let is_silent = Memo::new(move |_| {
        chat.run(run, |run| run.status == Status::Running && run.parts.is_empty()) && link.get() == Link::Normal
    });
    view! {
        <div class="reply" data-run=run.number()>
            <div class="row reply-head">
                <RunFace run />
                <b class="cut">
                    <RunName run />
                </b>
                {label.map(|label| view! { <small>{label}</small> })}
                <StatusIcon look />
                {label.map(|_| view! { <InnerErrors run /> })}
                <span class="end row">
                    {label.map(|_| toggle(t!(graph.title), shows_graph.into(), move |is_on| shows_graph.set(is_on)))}
                    <InspectButton run />
                </span>
            </div>
            {move || shows_graph.get().then(|| run_graph(run))}
            <TaskList run />
            <Parts run />
            <RunReports run />
            <sources::Sources run />
            <Show when=move || is_silent.get()>
                <div class="typing" role="img" aria-label=t!(turn.typing)>
                    <i></i>
                    <i></i>
                    <i></i>
                </div>
            </Show>
            <div class="link-note" role="status">
                {move || link_note().map(|note| view! { <span class="tag input">{note}</span> })}
            </div>
            <ending::Ending run />
            <ending::Forgotten turn />
            <actions::Footer turn run />
            <actions::Followups turn run />
        </div>
    }
}
