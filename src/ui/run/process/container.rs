//! A workflow's step that holds other steps.

use leptos::prelude::*;

use super::frame::{CardHead, InnerErrors};
use super::nested::NestedParts;
use super::{RunFace, RunName};
use crate::agno::step::StepKind;
use crate::model::{RunId, Status};
use crate::state::{Chat, Focus, Scope};
use crate::ui::run::turn::error_text;
use crate::ui::widgets::{Folded, RunTime};

/// A sequence, a parallel, a loop, a condition or a router: a branch of the workflow's tree.
#[component]
pub fn StepContainer(run: RunId, kind: StepKind) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let (turn, name) = chat.peek(|all| (all[run].turn, all[run].name.clone()));
    let open = RwSignal::new(true);
    let status = Memo::new(move |_| chat.run(run, |run| run.status.clone()));
    Effect::new(move || _ = focus.leads_into(run).then(|| open.set(true)));
    let shows_kind = kind != StepKind::Iteration && !name.eq_ignore_ascii_case(kind.name());
    let about = move || {
        let facts = [shows_kind.then(|| kind.word().to_owned()), chat.run(run, |run| run.task.clone())];
        facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    view! {
        <div class="container" data-run=run.number() role="group" aria-label=name>
            <CardHead turn scope=Scope::Run(run) open status time=view! { <RunTime run /> }.into_any()>
                <RunFace run />
                <b class="cut">
                    <RunName run />
                </b>
                <small class="cut source">{about}</small>
                <InnerErrors run />
            </CardHead>
            <Folded open>
                <NestedParts run />
            </Folded>
            {move || {
                if let Status::Failed(error) = status.get() {
                    Some(view! { <p class="card-error">{error_text(&error)}</p> })
                } else {
                    None
                }
            }}
        </div>
    }
}
