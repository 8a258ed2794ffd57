//! The card of a member, a nested team or a workflow step.

use leptos::prelude::*;

use super::frame::{CancelButton, CardHead, InnerErrors};
use super::nested::{NestedLane, NestedParts};
use super::{Directory, RunFace, TaskList};
use crate::agno::step::StepKind;
use crate::model::views::RowKind;
use crate::model::{PartKind, RunId, Source, Status};
use crate::state::{Chat, Focus, Scope};
use crate::ui::run::content::excerpt::{first_words, latest_words, part_words};
use crate::ui::run::panel::{ArtifactList, Steps};
use crate::ui::run::turn::{Badge, InspectButton, RunReports, error_text};
use crate::ui::widgets::{Folded, RunTime, Tabs, aria};
use crate::words::t;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Transcript,
    Steps,
    Artifacts,
}

/// A step and its one agent are one card.
#[component]
pub fn StepCard(step: RunId) -> impl IntoView {
    let chat = Chat::get();
    let worker = Memo::new(move |_| chat.run(step, |_| chat.peek(|all| all.sole_worker(step))));
    let name = chat.peek(|all| all[step].name.clone());
    move || match worker.get() {
        Some(run) => view! {
            <div class="step-card" data-run=step.number() role="group" aria-label=name.clone()>
                <RunCard run step />
            </div>
        }
        .into_any(),
        None => view! { <RunCard run=step /> }.into_any(),
    }
}

/// `step` is the step of which the run is all the work.
#[component]
pub fn RunCard(run: RunId, #[prop(optional)] step: Option<RunId>) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let directory = Directory::get();
    let (turn, is_step) = chat.peek(|all| (all[run].turn, all[run].entity().is_none()));
    let name = Memo::new(move |_| chat.run(run, |run| directory.name(run)));
    let source = Memo::new(move |_| {
        chat.run(run, |run| match &run.source {
            Source::Entity(_) if directory.is_a2a(run) => "A2A",
            Source::Entity(entity) => entity.kind.word(),
            Source::Step(kind) => kind.word(),
        })
    });
    let step_name =
        step.map(|step| chat.peek(|all| all[step].name.clone())).filter(|name| name != StepKind::Step.name());
    let has_step = step_name.is_some();
    let title = move || step_name.clone().unwrap_or_else(|| name.get());
    let subtitle = move || if has_step { name.get() } else { source.get().to_owned() };
    // A step can fail after its agent has done well.
    let status = Memo::new(move |_| {
        let of_step = step.map(|step| chat.run(step, |step| step.status.clone())).filter(Status::is_cut_short);
        let own = chat.run(run, |run| run.status.clone());
        if own.is_cut_short() { own } else { of_step.unwrap_or(own) }
    });
    let open = RwSignal::new(false);
    let tab = RwSignal::new(Tab::Transcript);
    Effect::new(move || {
        if focus.leads_into(run) {
            open.set(true);
            tab.set(Tab::Transcript);
        }
    });
    let artifacts = Memo::new(move |_| chat.branch(run, |all| all.artifacts(run)));
    let steps = Memo::new(move |_| {
        let rows = chat.branch(run, |all| all.timeline(run));
        rows.iter().filter(|row| !matches!(row.kind, RowKind::Started | RowKind::Ended)).count()
    });
    let panel = move |tab| match tab {
        Tab::Transcript => view! { <CardTranscript run /> }.into_any(),
        Tab::Steps => view! { <Steps run /> }.into_any(),
        Tab::Artifacts => view! { <ArtifactList artifacts /> }.into_any(),
    };
    let count_of = move |tab| match tab {
        Tab::Transcript => 0,
        Tab::Steps => steps.get(),
        Tab::Artifacts => artifacts.with(Vec::len),
    };
    // A step that runs an agent shows that agent's card in place of a preview.
    let inner_lanes = Memo::new(move |_| {
        let lanes = |_: &_| {
            chat.peek(|all| {
                all.parts(run).filter(|(_, part)| matches!(part.kind, PartKind::Lane(_))).map(|(id, _)| id).collect()
            })
        };
        if is_step && !open.get() { chat.run(run, lanes) } else { Vec::new() }
    });
    let holds_cards = Memo::new(move |_| !inner_lanes.with(Vec::is_empty));
    // A function has no steps to count.
    let has_foot = Memo::new(move |_| !holds_cards.get() && (!is_step || status.get() == Status::Running));
    let shows_summary = Memo::new(move |_| !holds_cards.get() && (!open.get() || tab.get() != Tab::Transcript));
    let counts = move || match (t!(counts.steps, count = steps.get()), artifacts.with(Vec::len)) {
        (steps, 0) => steps,
        (steps, count) => format!("{steps} · {}", t!(counts.artifacts, count = count)),
    };
    view! {
        <div
            class="card"
            class:agent=!is_step
            class:open=open
            class:picked=move || focus.scope.with(|scope| *scope == Scope::Run(run))
            data-run=run.number()
            role="group"
            aria-label=name
            aria-busy=aria(move || status.get().is_active())
        >
            <CardHead turn scope=Scope::Run(run) open status time=view! { <RunTime run /> }.into_any()>
                <RunFace run />
                <b class="cut">{title}</b>
                <small class="cut source">{subtitle}</small>
            </CardHead>
            <Folded open>
                <Tabs
                    tabs=vec![
                        (Tab::Transcript, t!(common.transcript)),
                        (Tab::Steps, t!(common.steps)),
                        (Tab::Artifacts, t!(common.artifacts)),
                    ]
                    chosen=tab
                    on_choose=move |chosen| tab.set(chosen)
                    count=count_of
                    panel
                />
            </Folded>
            <For each=move || inner_lanes.get() key=|part| *part let:part>
                <NestedLane part />
            </For>
            {move || match status.get() {
                Status::Failed(error) => view! { <p class="card-error">{error_text(&error)}</p> }.into_any(),
                _ => {
                    view! {
                        <Show when=move || shows_summary.get()>
                            <Preview run />
                        </Show>
                    }
                        .into_any()
                }
            }}
            <RunReports run />
            <Show when=move || has_foot.get()>
                <div class="row card-foot">
                    {move || match open.get() {
                        true => view! { <Badge run /> }.into_any(),
                        false if is_step => ().into_any(),
                        false => view! { <small>{counts}</small> }.into_any(),
                    }} <InnerErrors run /> {move || (open.get() && !is_step).then(|| view! { <InspectButton run /> })}
                    <CancelButton turn status />
                </div>
            </Show>
        </div>
    }
}

#[component]
fn CardTranscript(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let task = Memo::new(move |_| chat.run(run, |run| run.task.clone()));
    view! {
        {move || {
            task.get()
                .map(|task| {
                    view! {
                        <p class="task verbatim" dir="auto">
                            <small>{t!(process.task)}</small>
                            {task}
                        </p>
                    }
                })
        }}
        <TaskList run />
        <NestedParts run />
    }
}

/// The latest lines of a run that is going on, and then its summary: the start of what it said last.
#[component]
fn Preview(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let shown = Memo::new(move |_| {
        chat.run(run, |own| {
            let conclusion = chat.peek(|all| all.conclusion(run)).filter(|_| own.status.has_ended());
            (conclusion.or(own.parts.last().copied()), own.status.has_ended())
        })
    });
    let is_relayed = Memo::new(move |_| chat.run(run, |run| run.is_relayed));
    let words = move || match shown.get() {
        _ if is_relayed.get() => t!(process.answers_for_the_team).to_owned(),
        (Some(part), has_ended) => chat.part(part, |part| match (&part.kind, part.text()) {
            (_, Some(text)) if !has_ended => latest_words(text, 180),
            (PartKind::Lane(runs), _) => chat.peek(|all| {
                let members = runs.iter().map(|run| all[*run].name.as_str()).collect::<Vec<_>>().join(", ");
                t!(process.handed_to, members)
            }),
            _ => part_words(part, 300),
        }),
        (None, _) => chat.run(run, |run| first_words(run.task.as_deref().unwrap_or_default(), 240)),
    };
    view! {
        <p class=move || if shown.get().1 { "preview summary" } else { "preview growing" }>
            <span dir="auto">{words}</span>
        </p>
    }
}
