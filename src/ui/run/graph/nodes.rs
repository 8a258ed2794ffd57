//! The boxes of a graph. Each follows the node at its path, so that it keeps its element while the run goes on.

use leptos::prelude::*;

use crate::agno::workflow::Form;
use crate::model::views::Node;
use crate::model::{RunId, Status};
use crate::state::Chat;
use crate::ui::widgets::{Look, RunTime, StatusMark, aria};
use crate::words::t;

/// What is nested deeper is one box.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy)]
pub struct Drawing {
    pub top: Memo<Node>,
    /// `None` where there is no run.
    pub chat: Option<Chat>,
    /// The path of the node whose output is open.
    pub chosen: RwSignal<Option<Vec<usize>>>,
}

/// A node without those inside it.
#[derive(Clone, Default, PartialEq)]
struct Facts {
    name: String,
    form: Form,
    worker: String,
    parts: usize,
    otherwise: usize,
    times: usize,
    current: Option<RunId>,
    is_passed_over: bool,
    is_asking: bool,
}

impl Drawing {
    fn facts(self, path: &[usize]) -> Memo<Facts> {
        let path = path.to_vec();
        let read = |node: &Node| Facts {
            name: node.name.clone(),
            form: node.form,
            worker: node.worker.clone(),
            parts: node.parts.len(),
            otherwise: node.otherwise.len(),
            times: node.runs.len(),
            current: node.current,
            is_passed_over: node.is_passed_over,
            is_asking: node.is_asking,
        };
        Memo::new(move |_| self.top.with(|top| top.at(&path).map(read).unwrap_or_default()))
    }

    fn status(self, facts: Memo<Facts>) -> Memo<Option<Status>> {
        Memo::new(move |_| match facts.with(|facts| (facts.is_asking, facts.current)) {
            (true, _) => Some(Status::Paused),
            (false, run) => Some(self.chat?.run(run?, |run| run.status.clone())),
        })
    }
}

pub fn top_view(drawing: Drawing) -> AnyView {
    let facts = drawing.facts(&[]);
    match facts.get_untracked().form {
        Form::Team => team(drawing, Vec::new(), facts),
        _ => children(drawing, Vec::new(), "flow", Memo::new(move |_| 0..facts.get().parts)),
    }
}

fn children(drawing: Drawing, path: Vec<usize>, layout: &'static str, places: Memo<std::ops::Range<usize>>) -> AnyView {
    let child = move |place: usize| view! { <li>{node_view(drawing, [&path[..], &[place]].concat())}</li> };
    view! {
        <ol class=layout>
            <For each=move || places.get() key=|place| *place children=child />
        </ol>
    }
    .into_any()
}

fn node_view(drawing: Drawing, path: Vec<usize>) -> AnyView {
    let facts = drawing.facts(&path);
    let is_deep = path.len() >= MAX_DEPTH;
    let form =
        Memo::new(move |_| facts.with(|facts| (facts.parts + facts.otherwise > 0 && !is_deep).then_some(facts.form)));
    let view = move || match form.get() {
        None => untrack(|| leaf(drawing, path.clone(), facts)),
        Some(Form::Team) => untrack(|| team(drawing, path.clone(), facts)),
        Some(form) => untrack(|| group(drawing, path.clone(), facts, form)),
    };
    view.into_any()
}

fn team(drawing: Drawing, path: Vec<usize>, facts: Memo<Facts>) -> AnyView {
    let members = children(drawing, path.clone(), "members", Memo::new(move |_| 0..facts.get().parts));
    view! {
        <ol class="flow">
            <li>{leaf(drawing, path, facts)}</li>
            <li class="grows">
                <div class="graph-group">
                    <small>{t!(graph.members)}</small>
                    {members}
                </div>
            </li>
        </ol>
    }
    .into_any()
}

fn group(drawing: Drawing, path: Vec<usize>, facts: Memo<Facts>, form: Form) -> AnyView {
    let parts = Memo::new(move |_| 0..facts.get().parts);
    let inside = match form {
        Form::Parallel | Form::Router => children(drawing, path, "stack", parts),
        Form::Condition => {
            let others = Memo::new(move |_| facts.with(|facts| facts.parts..facts.parts + facts.otherwise));
            let otherwise = children(drawing, path.clone(), "flow", others);
            view! {
                <div class="branch" role="group" aria-label=t!(graph.if_met)>
                    <small>{t!(graph.if_met)}</small>
                    {children(drawing, path, "flow", parts)}
                </div>
                <div class="branch" role="group" aria-label=t!(graph.otherwise) hidden=move || others.get().is_empty()>
                    <small>{t!(graph.otherwise)}</small>
                    {otherwise}
                </div>
            }
            .into_any()
        }
        _ => children(drawing, path, "flow", parts),
    };
    let status = drawing.status(facts);
    let is_marked = move |status: &Status| facts.get().is_asking || matches!(status, Status::Failed(_));
    view! {
        <div class="graph-group" class:dim=move || facts.get().is_passed_over>
            <span class="row">
                <small>{move || legend(drawing, &facts.get())}</small>
                {move || {
                    status.get().filter(is_marked).map(|status| view! { <StatusMark look=Look::of_run(&status) /> })
                }}
            </span>
            {inside}
        </div>
    }
    .into_any()
}

fn legend(drawing: Drawing, facts: &Facts) -> String {
    let round = || {
        let (round, course) = drawing.chat?.run(facts.current?, |run| (run.children().len(), run.course.clone()));
        let most = course.most_rounds?;
        Some(if course.is_out_of_rounds {
            t!(phrases.out_of_rounds, count = most)
        } else {
            t!(graph.round_of, round, most)
        })
    };
    let parts = [
        Some(facts.name.clone()).filter(|name| !name.eq_ignore_ascii_case(kind(facts.form))),
        Some(kind(facts.form).to_owned()),
        round(),
    ];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn kind(form: Form) -> &'static str {
    match form {
        Form::Step => t!(graph.function),
        Form::Sequence => t!(graph.in_order),
        Form::Parallel => t!(graph.at_the_same_time),
        Form::Loop => t!(names.a_loop),
        Form::Condition => t!(names.condition),
        Form::Router => t!(graph.one_of),
        Form::Workflow => t!(names.workflow),
        Form::Team => t!(graph.leader),
        Form::Member => t!(names.agent),
    }
}

fn leaf(drawing: Drawing, path: Vec<usize>, facts: Memo<Facts>) -> AnyView {
    let status = drawing.status(facts);
    let about = move || {
        let Facts { form, worker, times, .. } = facts.get();
        let worker = if form == Form::Step && !worker.is_empty() { worker } else { kind(form).to_owned() };
        if times > 1 { format!("{worker} · ×{times}") } else { worker }
    };
    let title = move || {
        let Facts { name, worker, .. } = facts.get();
        [name, worker].into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| t!(names.step).into())
    };
    let run = Memo::new(move |_| facts.get().current);
    let state = move || match status.get() {
        Some(status) => view! {
            <StatusMark look=Look::of_run(&status) />
            <small>{run.get().map(|run| view! { <RunTime run /> })}</small>
        }
        .into_any(),
        None => facts.get().is_passed_over.then(|| view! { <small>{t!(graph.not_run)}</small> }).into_any(),
    };
    let class = move || {
        let tone = status.get().map_or("", |status| Look::of_run(&status).tone);
        format!("graph-node {tone} {}", if facts.get().is_passed_over { "dim" } else { "" })
    };
    let inside = view! {
        <b dir="auto">{title}</b>
        <small>{about}</small>
        {drawing.chat.map(|_| view! { <span class="row">{state}</span> })}
    };
    if drawing.chat.is_none() {
        return view! { <div class=class>{inside}</div> }.into_any();
    }
    let path = StoredValue::new(Some(path));
    let is_chosen = move || drawing.chosen.get() == path.get_value();
    view! {
        <button
            type="button"
            class=class
            disabled=move || facts.get().times == 0
            aria-pressed=aria(is_chosen)
            on:click=move |_| drawing.chosen.set(path.get_value().filter(|_| !is_chosen()))
        >
            {inside}
        </button>
    }
    .into_any()
}
