//! What one run came to, and what it produced.

use icondata_lu::{LuChevronLeft, LuChevronRight};
use leptos::prelude::*;

use super::ArtifactList;
use super::summary::RunSummary;
use crate::model::TurnId;
use crate::model::views::Artifact;
use crate::state::{Chat, Focus, Scope};
use crate::ui::run::process::{Directory, RunName};
use crate::ui::widgets::{IconButton, aria};
use crate::words::figures::clip;
use crate::words::t;

#[component]
pub fn Results(turn: Memo<Option<TurnId>>) -> impl IntoView {
    view! {
        <RunPicker turn />
        {move || turn.get().map(|turn| view! { <RunResults turn /> })}
    }
}

#[component]
fn RunResults(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let directory = Directory::get();
    let scope = Memo::new(move |_| focus.scope.get());
    let subject = Memo::new(move |_| match scope.get() {
        Scope::Run(run) | Scope::Agent(run) => run,
        Scope::All | Scope::Mcp(_) => chat.turn(turn, |turn| turn.root),
    });
    let artifacts = Memo::new(move |_| {
        let scope = scope.get();
        let server_of = directory.server_of();
        chat.outline(turn, |all| {
            let is_wanted = |artifact: &Artifact| match &scope {
                Scope::All => true,
                Scope::Run(run) => all.lineage(artifact.producer).any(|other| other == *run),
                Scope::Agent(run) => all.is_same_agent(artifact.producer, *run),
                Scope::Mcp(wanted) => {
                    let server = artifact.part().and_then(|part| all.mcp_server(part, &server_of));
                    server.is_some() && (wanted.is_none() || server == *wanted)
                }
            };
            all.artifacts(all[turn].root).into_iter().filter(is_wanted).collect()
        })
    });
    view! {
        <Filters turn />
        {move || view! { <RunSummary run=subject.get() /> }}
        <h3>{t!(common.artifacts)}</h3>
        <ArtifactList artifacts />
    }
}

#[component]
fn RunPicker(turn: Memo<Option<TurnId>>) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let place = Memo::new(move |_| {
        chat.turns(|turns| (turns.iter().position(|other| Some(*other) == turn.get()).unwrap_or(0), turns.len()))
    });
    let neighbour = move |by: isize| chat.turns(|turns| turns.get(place.get().0.checked_add_signed(by)?).copied());
    let step = move |icon, label: &'static str, by| {
        let go = move |_| _ = neighbour(by).map(|turn| focus.select(Some(turn), Scope::All));
        view! { <IconButton icon label disabled=Signal::derive(move || neighbour(by).is_none()) on_click=go /> }
    };
    view! {
        <div class="row run-picker">
            <span class="lines-2">
                <b class="cut" dir="auto">
                    {move || turn.get().map(|turn| chat.peek(|all| clip(&all[turn].prompt, 120)))}
                </b>
                <small>{move || t!(panel.run_of_total, number = place.get().0 + 1, total = place.get().1)}</small>
            </span>
            <span class="end row">
                {step(LuChevronLeft, t!(panel.earlier_run), -1)} {step(LuChevronRight, t!(panel.later_run), 1)}
            </span>
        </div>
    }
}

#[component]
fn Filters(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let directory = Directory::get();
    let agents = Memo::new(move |_| chat.outline(turn, |all| all.agents(turn)));
    let has_mcp =
        Memo::new(move |_| chat.outline(turn, |all| !all.mcp_groups(turn, &directory.server_of()).is_empty()));
    let chip = move |scope: Scope, label: AnyView| {
        let own = scope.clone();
        let is_on = move || match (focus.scope.get(), &own) {
            (Scope::Run(picked), Scope::Agent(agent)) => chat.peek(|all| all.is_same_agent(picked, *agent)),
            (Scope::Mcp(_), Scope::Mcp(_)) => true,
            (picked, own) => picked == *own,
        };
        view! {
            <button
                type="button"
                class="filter"
                aria-pressed=aria(is_on)
                on:click=move |_| focus.scope.set(scope.clone())
            >
                {label}
            </button>
        }
    };
    view! {
        <div class="filters" role="group" aria-label=t!(panel.filters)>
            {chip(Scope::All, t!(common.all).into_any())}
            <For
                each=move || agents.get()
                key=|run| *run
                children=move |run| chip(Scope::Agent(run), view! { <RunName run /> }.into_any())
            />
            <Show when=move || has_mcp.get()>{chip(Scope::Mcp(None), t!(panel.mcp_outputs).into_any())}</Show>
        </div>
    }
}
