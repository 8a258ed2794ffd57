//! A card for each run, newest first.

use leptos::prelude::*;

use super::Steps;
use super::summary::Usage;
use super::waterfall::WaterfallView;
use crate::model::{RunId, TurnId};
use crate::state::{Chat, Focus, Scope};
use crate::ui::run::process::{Directory, RunName};
use crate::ui::widgets::{Chevron, Folded, Look, Paged, StatusTag, aria};
use crate::words::figures::clip;
use crate::words::t;

#[component]
pub fn Timeline() -> impl IntoView {
    let chat = Chat::get();
    let turns = Memo::new(move |_| chat.turns(|turns| turns.iter().rev().copied().collect::<Vec<_>>()));
    let latest = Memo::new(move |_| turns.with(|turns| turns.first().copied()));
    let card = move |turn: TurnId| {
        let root = Memo::new(move |_| chat.turn(turn, |turn| turn.root));
        let open = RwSignal::new(latest.get_untracked() == Some(turn));
        let is_latest = Memo::new(move |_| latest.get() == Some(turn));
        Effect::watch(move || is_latest.get(), move |is_latest, _, _| open.set(*is_latest), false);
        (move || view! { <RunTimeline turn run=root.get() open /> }).into_any()
    };
    view! { <Paged items=turns page=12 item=card /> }
}

#[component]
fn RunTimeline(turn: TurnId, run: RunId, open: RwSignal<bool>) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let directory = Directory::get();
    let prompt = chat.peek(|all| clip(&all[turn].prompt, 120));
    let about = Memo::new(move |_| {
        chat.run(run, |run| {
            let kind = || run.entity().map(|entity| entity.kind.word().to_owned()).unwrap_or_default();
            format!("{} · {}", directory.name(run), directory.mode(run).unwrap_or_else(kind))
        })
    });
    let toggle = move |_| {
        open.set(!open.get());
        if open.get() {
            focus.select(Some(turn), Scope::All);
        }
    };
    view! {
        <article class="box run-timeline" aria-label=prompt.clone()>
            <button type="button" class="fold-head" aria-expanded=aria(move || open.get()) on:click=toggle>
                <span class="lines-2">
                    <b class="cut" dir="auto">
                        {prompt.clone()}
                    </b>
                    <small class="cut">{about}</small>
                </span>
                <span class="end row">
                    <StatusTag look=Memo::new(move |_| chat.run(run, |run| Look::of_run(&run.status))) />
                    <Chevron />
                </span>
            </button>
            <Folded open>
                <Inside turn run />
            </Folded>
        </article>
    }
}

#[component]
fn Inside(turn: TurnId, run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let agents = Memo::new(move |_| chat.outline(turn, |all| all.agents(turn)));
    view! {
        <div class="row wrap badges">
            <For each=move || agents.get() key=|run| *run let:agent>
                <span class=if agent == run { "tag team" } else { "tag agent" }>
                    <RunName run=agent />
                </span>
            </For>
        </div>
        <WaterfallView turn />
        <Steps run />
        <small class="row timeline-foot">
            <span>
                <Usage run />
            </span>
            {move || {
                chat.turn(turn, |turn| turn.coarse)
                    .then(|| view! { <span class="end">{t!(panel.times_are_to_the_second)}</span> })
            }}
        </small>
    }
}
