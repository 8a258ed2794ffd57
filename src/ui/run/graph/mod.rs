//! A workflow's steps or a team's members as a graph: by their plan alone, or with a run on it.

mod nodes;
mod output;

use leptos::prelude::*;

use self::nodes::{Drawing, top_view};
use self::output::output_view;
use crate::agno::workflow::Plan;
use crate::browser::on_demand::on_demand;
use crate::model::RunId;
use crate::model::views::Node;
use crate::state::Chat;
use crate::ui::run::process::Directory;
use crate::words::t;

on_demand!(static OF_PLAN: fn(&Plan) -> AnyView, in graph = draw_plan);
on_demand!(static OF_RUN: fn(RunId) -> AnyView, in graph = draw_run);

/// Nothing for a workflow that is one function.
pub fn plan_graph(plan: Plan) -> AnyView {
    (move || (!plan.parts.is_empty()).then(|| OF_PLAN.get()).flatten().map(|draw| untrack(|| draw(&plan)))).into_any()
}

pub fn run_graph(run: RunId) -> AnyView {
    (move || OF_RUN.get().map(|draw| untrack(|| draw(run)))).into_any()
}

fn draw_plan(plan: &Plan) -> AnyView {
    let top = Node::from(plan);
    figure(Drawing { top: Memo::new(move |_| top.clone()), chat: None, chosen: RwSignal::default() }, ().into_any())
}

fn draw_run(run: RunId) -> AnyView {
    let chat = Chat::get();
    let directory = Directory::get();
    let plan = Memo::new(move |_| directory.plan(&chat.run(run, |run| run.entity().cloned())?));
    let top = Memo::new(move |_| plan.with(|plan| chat.branch(run, |all| all.graph(run, plan.as_ref()))));
    let drawing = Drawing { top, chat: Some(chat), chosen: RwSignal::default() };
    let is_empty = Memo::new(move |_| top.with(|top| top.parts.is_empty()));
    let output = move || drawing.chosen.get().map(|path| untrack(|| output_view(top, path)));
    (move || (!is_empty.get()).then(|| untrack(|| figure(drawing, output.into_any())))).into_any()
}

fn figure(drawing: Drawing, output: AnyView) -> AnyView {
    view! {
        <figure class="graph" aria-label=t!(graph.title)>
            <div class="graph-sheet">{top_view(drawing)}</div>
            {output}
        </figure>
    }
    .into_any()
}
