//! All that is known of one agent, team or workflow, and what can be done with it.

use leptos::prelude::*;

use super::card::{chat_link, labels, makeup, source_and_kind};
use super::remote_form::remote_form;
use super::stored_form::{Start, stored_form};
use crate::agno::component::{Blueprint, Loss, Version};
use crate::agno::entity::Kind;
use crate::agno::routes;
use crate::agno::workflow::{Plan, WorkflowDetail};
use crate::state::{App, Listing};
use crate::ui::managing::CurrentInventory;
use crate::ui::managing::actions::{opener, switches};
use crate::ui::managing::impact::{Ending, delete_stored_dialog, ending_dialog};
use crate::ui::run::graph::plan_graph;
use crate::ui::widgets::{Attempt, Spinner, Subject, button, facts, not_loaded, outage_notice, tag};
use crate::words::dates::day;
use crate::words::t;

impl Subject for Listing {
    fn identity(&self) -> String {
        let kind = if self.remote.is_some() { "remote" } else { self.entity.key.kind.name() };
        format!("{kind}:{}", self.entity.key.id)
    }

    fn title(&self) -> String {
        self.entity.name.clone()
    }
}

pub fn details(listing: Memo<Listing>) -> AnyView {
    let app = App::get();
    let first = listing.get_untracked();
    let is_workflow = first.entity.key.kind == Kind::Workflow;
    let question = is_workflow.then(|| routes::entity(&first.entity.key));
    let steps =
        app.read(move || question.clone(), |client, call| async move { client.get::<WorkflowDetail>(&call).await });
    let about = move || {
        let listing = listing.get();
        let mut all = vec![
            (t!(common.kind), source_and_kind(&listing)),
            (t!(agents.id), listing.entity.key.id.clone()),
            (t!(agents.description), listing.description().unwrap_or_default()),
            (t!(agents.instructions), listing.entity.instructions.clone()),
        ];
        all.extend(makeup(&listing, usize::MAX));
        if let Some(remote) = listing.remote.clone() {
            let version = remote.protocol_version;
            let protocol =
                if remote.streams { t!(agents.a2a_streams, version) } else { t!(agents.a2a_does_not_stream, version) };
            all.push((t!(agents.protocol), if remote.endpoint.is_empty() { String::new() } else { protocol }));
            all.extend([
                (t!(agents.endpoint), remote.endpoint),
                (t!(agents.agent_card), remote.card_url),
                (t!(agents.token_from), remote.auth_env),
            ]);
        }
        (labels(&listing), listing.entity.outage.as_ref().map(outage_notice), facts(all))
    };
    let plan =
        Memo::new(move |_| steps.value().map_or_else(|| Plan::of_team(&listing.get().entity), |detail| detail.plan()));
    let graph = move || plan_graph(plan.get());
    let common = (duplicate(listing), move || chat_link(&listing.get())).into_any();
    let actions = match first.remote {
        Some(_) => remote_actions(listing, common),
        None if first.entity.is_stored => stored_actions(listing, common),
        None => view! {
            <p class="muted">{t!(agents.defined_in_code)}</p>
            <div class="row wrap">{common}</div>
        }
        .into_any(),
    };
    (about, graph, is_workflow.then(|| not_loaded(steps, t!(agents.reading_its_steps))), actions).into_any()
}

fn duplicate(listing: Memo<Listing>) -> AnyView {
    let app = App::get();
    let inventory = CurrentInventory::get();
    let attempt = Attempt::default();
    let copy = RwSignal::new(None::<(Blueprint, Vec<Loss>)>);
    let read = move || {
        let key = listing.get_untracked().entity.key;
        let inventory = inventory.get_untracked();
        attempt.run(async move { app.duplicate(&key, &inventory).await.map(|read| _ = copy.try_set(Some(read))) });
    };
    let close = Callback::new(move |()| copy.set(None));
    let form =
        move || copy.get().map(|(blueprint, lost)| untrack(|| stored_form(blueprint, Start::Copy { lost }, close)));
    // AgentOS does not describe a disabled remote agent.
    let is_possible = Memo::new(move |_| {
        listing
            .with(|listing| listing.entity.key.kind != Kind::Workflow && (listing.can_run || listing.remote.is_none()))
    });
    (move || is_possible.get().then(|| button("", t!(agents.duplicate), read)), attempt.failure(), form).into_any()
}

fn remote_actions(listing: Memo<Listing>, common: AnyView) -> AnyView {
    let remote = move || listing.get().remote.unwrap_or_default();
    let edit = opener("", t!(common.edit), move |close| remote_form(remote(), close));
    let delete = opener("danger", t!(common.delete), move |close| {
        ending_dialog(Ending::Delete, &remote().name, remote().state, close)
    });
    let name = Signal::derive(move || remote().name);
    switches(name, Memo::new(move |_| remote().state), (edit, delete, common).into_any())
}

fn stored_actions(listing: Memo<Listing>, common: AnyView) -> AnyView {
    let app = App::get();
    let changing = Attempt::default();
    let read = app.use_history(listing.get_untracked().entity.key);
    let history = Memo::new(move |_| read.value().unwrap_or_default());
    // The facts above the versions are those of another version, if another tab has changed it since the page was read.
    Effect::new(move |has_refreshed: Option<bool>| {
        let is_behind = read.value().is_some_and(|history| history.current != listing.get_untracked().entity.version);
        if is_behind && has_refreshed != Some(true) {
            untrack(|| app.discover());
        }
        is_behind || has_refreshed == Some(true)
    });
    let row = move |version: &Version, current: Option<u64>| {
        let call = version.make_current();
        let choose = move || {
            let call = call.clone();
            changing.run(async move { app.change(call).await.map(drop) });
        };
        let state = match version.is_draft {
            _ if Some(version.number) == current => tag("done", t!(agents.current)),
            true => button("quiet", t!(agents.publish), choose),
            false if Some(version.number) > current => button("quiet", t!(agents.use_this), choose),
            false => button("quiet", t!(agents.roll_back_to_this), choose),
        };
        view! {
            <li class="row">
                {t!(agents.version_number, number = version.number)}<small>{day(version.created_at)}</small>
                <span class="end row">{state}</span>
            </li>
        }
    };
    let rows = move || history.with(|all| all.versions.iter().map(|version| row(version, all.current)).collect_view());
    let can_edit = Memo::new(move |_| {
        history.with(|all| all.shown().is_some()) && listing.get().entity.key.kind != Kind::Workflow
    });
    let edit = move |close| {
        let shown = history.with(|all| all.shown().cloned());
        shown.map(|version| stored_form(version.blueprint, Start::Version(version.number), close)).into_any()
    };
    view! {
        <ul class="task-list" aria-label=t!(agents.versions)>
            {rows}
        </ul>
        {not_loaded(read, t!(agents.reading_its_versions))}
        {changing.failure()}
        <div class="row wrap">
            {move || can_edit.get().then(|| opener("", t!(common.edit), edit))}
            {opener("danger", t!(common.delete), move |close| delete_stored_dialog(&listing.get().entity, close))}
            {common} {move || changing.is_busy.get().then(Spinner)}
        </div>
    }
    .into_any()
}
