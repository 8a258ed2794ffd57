//! All that is known of one agent, team or workflow, and what can be done with it.

use leptos::prelude::*;

use super::Stock;
use super::actions::{delete_dialog, opener, switches};
use super::agents::{chat_link, identity, labels};
use super::remote_form::remote_form;
use super::stored_form::stored_form;
use crate::agno::component::{self, Version};
use crate::agno::entity::{Kind, parse_steps};
use crate::agno::routes;
use crate::browser::clock::day;
use crate::state::{App, Listing};
use crate::ui::widgets::{Attempt, Dialog, Form, Spinner, button, facts, tag};

pub fn detail_dialog(listing: Memo<Listing>, on_close: Callback<()>) -> AnyView {
    let (app, first) = (App::get(), listing.get_untracked());
    let (attempt, steps) = (Attempt::default(), RwSignal::new(Vec::new()));
    if first.entity.key.kind == Kind::Workflow {
        let call = routes::entity(&first.entity.key);
        attempt.run(
            async move { app.current_client()?.read(&call, parse_steps).await.map(|read| _ = steps.try_set(read)) },
        );
    }
    let about = move || {
        let listing = listing.get();
        let (entity, remote) = (listing.entity.clone(), listing.remote.clone().unwrap_or_default());
        let steps: Vec<_> = steps.get().into_iter().map(|(depth, step)| "    ".repeat(depth) + &step).collect();
        let members: Vec<_> = entity.members.into_iter().map(|member| member.name).collect();
        let mut all = identity(&listing);
        all.extend([
            ("Description", entity.description.or(entity.role).unwrap_or_default()),
            ("Endpoint", remote.endpoint),
            ("Agent card", remote.card_url),
            ("Token from", remote.auth_env),
            ("Model", entity.model.filter(|_| !entity.is_a2a).unwrap_or_default()),
            ("Mode", entity.mode.unwrap_or_default()),
            ("Instructions", entity.instructions),
            ("Tools", entity.tools.join(", ")),
            ("Members", members.join(", ")),
            ("Steps", steps.join("\n")),
        ]);
        (labels(&listing), facts(all))
    };
    let title = first.entity.name.clone();
    view! {
        <Dialog title form=Form::Editor on_close>
            {about}
            {attempt.failure()}
            {match first.remote {
                Some(_) => remote_actions(listing),
                None if first.entity.is_stored => stored_actions(listing),
                None => view! {
                    <p class="muted">"It is defined in the server's Python code, so only that code can change it."</p>
                    <div class="row">{chat_link(&listing.get_untracked())}</div>
                }.into_any(),
            }}
        </Dialog>
    }
    .into_any()
}

fn remote_actions(listing: Memo<Listing>) -> AnyView {
    let remote = move || listing.get().remote.unwrap_or_default();
    let edit = opener("", "Edit", move |close| remote_form(remote(), close));
    let delete = opener("danger", "Delete", move |close| {
        let standing = remote().standing;
        delete_dialog(&remote().name, &standing.used_by, standing.delete(), close)
    });
    switches(Memo::new(move |_| remote().standing), (edit, delete, move || chat_link(&listing.get())).into_any())
}

fn stored_actions(listing: Memo<Listing>) -> AnyView {
    let (app, inventory) = (App::get(), Stock::get());
    let (reading, changing, versions) = (Attempt::default(), Attempt::default(), RwSignal::new(Vec::<Version>::new()));
    Effect::new(move || {
        let key = listing.get().entity.key;
        reading.run(async move {
            let parse = |body: &str| Version::parse_list(&key, body);
            versions.try_set(app.current_client()?.read(&component::versions(&key.id), parse).await?);
            Ok(())
        });
    });
    let is_current = move |version: &Version| listing.with(|listing| listing.entity.version == Some(version.number));
    let row = move |version: Version| {
        let (call, label) = (version.make_current(), if version.is_draft { "Publish" } else { "Roll back to this" });
        let choose = move || {
            let call = call.clone();
            changing.run(async move { app.change(call).await.map(drop) });
        };
        let state = if is_current(&version) { tag("done", "Current") } else { button("quiet", label, choose) };
        view! { <li class="row">{format!("Version {}", version.number)}<small>{day(version.created_at)}</small><span class="end row">{state}</span></li> }
    };
    let can_edit = Memo::new(move |_| !versions.with(Vec::is_empty) && listing.get().entity.key.kind != Kind::Workflow);
    let edit = move |close| {
        let versions = versions.get();
        let current = versions.iter().find(|version| is_current(version)).or(versions.first());
        current.map(|version| stored_form(version.blueprint.clone(), false, close)).into_any()
    };
    let delete = move |close| {
        let entity = listing.get().entity;
        delete_dialog(&entity.name, &inventory.get().teams_of(&entity.key), component::delete(&entity.key.id), close)
    };
    view! {
        <ul class="task-list" aria-label="Versions">{move || versions.get().into_iter().map(row).collect_view()}</ul>
        {reading.failure()}
        {changing.failure()}
        <div class="row wrap">
            {move || can_edit.get().then(|| opener("", "Edit", edit))}
            {opener("danger", "Delete", delete)}
            {move || chat_link(&listing.get())}
            {move || (reading.is_busy.get() || changing.is_busy.get()).then(Spinner)}
        </div>
    }
    .into_any()
}
