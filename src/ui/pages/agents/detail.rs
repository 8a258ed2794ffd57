//! All that is known of one agent, team or workflow, and what can be done with it.

use leptos::prelude::*;

use super::card::{chat_link, labels, makeup, outage, source};
use super::remote_form::remote_form;
use super::stored_form::{Start, stored_form};
use crate::agno::component::{Blueprint, Version};
use crate::agno::entity::{Kind, parse_steps};
use crate::agno::routes;
use crate::browser::clock::day;
use crate::state::{App, Listing};
use crate::ui::managing::CurrentInventory;
use crate::ui::managing::actions::{opener, switches};
use crate::ui::managing::impact::{Ending, delete_stored_dialog, ending_dialog};
use crate::ui::widgets::{Attempt, Dialog, Form, Spinner, button, facts, not_loaded, tag};

pub fn detail_dialog(listing: Memo<Listing>, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let first = listing.get_untracked();
    let is_workflow = first.entity.key.kind == Kind::Workflow;
    let question = is_workflow.then(|| routes::entity(&first.entity.key));
    let steps = app.read(move || question.clone(), |client, call| async move { client.read(&call, parse_steps).await });
    let about = move || {
        let listing = listing.get();
        let steps: Vec<_> =
            steps.value().unwrap_or_default().into_iter().map(|(depth, step)| "    ".repeat(depth) + &step).collect();
        let mut all = vec![
            ("Kind", format!("{} {}", source(&listing), listing.entity.key.kind.name())),
            ("Id", listing.entity.key.id.clone()),
            ("Description", listing.description().unwrap_or_default()),
            ("Instructions", listing.entity.instructions.clone()),
        ];
        all.extend(makeup(&listing, usize::MAX));
        all.push(("Steps", steps.join("\n")));
        if let Some(remote) = listing.remote.clone() {
            let streaming = if remote.streams { "streams" } else { "does not stream" };
            let protocol = format!("A2A {}, {streaming}", remote.protocol_version);
            all.push(("Protocol", if remote.endpoint.is_empty() { String::new() } else { protocol }));
            all.extend([
                ("Endpoint", remote.endpoint),
                ("Agent card", remote.card_url),
                ("Token from", remote.auth_env),
            ]);
        }
        (labels(&listing), listing.outage.as_ref().map(outage), facts(all))
    };
    let common = (duplicate(listing), move || chat_link(&listing.get())).into_any();
    let title = first.entity.name.clone();
    view! {
        <Dialog title form=Form::Editor on_close>
            {about}
            {is_workflow.then(|| not_loaded(steps, "Reading its steps"))}
            {match first.remote {
                Some(_) => remote_actions(listing, common),
                None if first.entity.is_stored => stored_actions(listing, common),
                None => {
                    view! {
                        <p class="muted">
                            "It is defined in the server's Python code, so only that code can change it."
                        </p>
                        <div class="row wrap">{common}</div>
                    }
                        .into_any()
                }
            }}
        </Dialog>
    }
    .into_any()
}

fn duplicate(listing: Memo<Listing>) -> AnyView {
    let app = App::get();
    let inventory = CurrentInventory::get();
    let attempt = Attempt::default();
    let copy = RwSignal::new(None::<(Blueprint, Vec<String>)>);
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
    (move || is_possible.get().then(|| button("", "Duplicate", read)), attempt.failure(), form).into_any()
}

fn remote_actions(listing: Memo<Listing>, common: AnyView) -> AnyView {
    let remote = move || listing.get().remote.unwrap_or_default();
    let edit = opener("", "Edit", move |close| remote_form(remote(), close));
    let delete =
        opener("danger", "Delete", move |close| ending_dialog(Ending::Delete, &remote().name, remote().state, close));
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
            _ if Some(version.number) == current => tag("done", "Current"),
            true => button("quiet", "Publish", choose),
            false if Some(version.number) > current => button("quiet", "Use this", choose),
            false => button("quiet", "Roll back to this", choose),
        };
        view! {
            <li class="row">
                {format!("Version {}", version.number)}<small>{day(version.created_at)}</small>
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
        <ul class="task-list" aria-label="Versions">
            {rows}
        </ul>
        {not_loaded(read, "Reading its versions")}
        {changing.failure()}
        <div class="row wrap">
            {move || can_edit.get().then(|| opener("", "Edit", edit))}
            {opener("danger", "Delete", move |close| delete_stored_dialog(&listing.get().entity, close))} {common}
            {move || changing.is_busy.get().then(Spinner)}
        </div>
    }
    .into_any()
}
