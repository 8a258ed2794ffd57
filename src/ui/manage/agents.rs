//! A card for each agent, team and workflow.

use leptos::prelude::*;

use super::actions::{health_tag, opener};
use super::detail::detail_dialog;
use super::remote_form::remote_form;
use super::stored_form::stored_form;
use super::{Stock, gaps};
use crate::agno::component::Blueprint;
use crate::agno::entity::Kind;
use crate::agno::manage::Remote;
use crate::state::{App, Listing, is_match};
use crate::ui::widgets::{Face, Paged, button, facts, note, search_box, tag};

#[component]
pub fn Agents() -> impl IntoView {
    let (inventory, typed) = (Stock::get(), RwSignal::new(String::new()));
    let listings = Memo::new(move |_| inventory.get().listings());
    let shown = Memo::new(move |_| {
        let typed = typed.get();
        listings.with(|all| (0..all.len()).filter(|at| is_match(&all[*at].keywords(), &typed)).collect::<Vec<_>>())
    });
    // By key, so that the dialog outlives a refresh and closes when its subject is deleted.
    let opened = RwSignal::new(None);
    let detail = Memo::new(move |_| {
        let key = opened.get()?;
        listings.with(|all| all.iter().find(|listing| listing.entity.key == key).cloned())
    });
    let is_open = Memo::new(move |_| detail.with(Option::is_some));
    let close = Callback::new(move |()| opened.set(None));
    let card = move |at: usize| {
        let listing = Memo::new(move |_| listings.with(|all| all.get(at).cloned()));
        let open = move || opened.set(listing.get_untracked().map(|listing| listing.entity.key));
        let name = move || listing.get().map(|listing| listing.entity.name);
        view! {
            <article class="box listing" aria-label=name>
                {move || listing.get().map(|listing| card_body(&listing))}
                <div class="row">{button("", "Details", open)} {move || listing.get().map(|listing| chat_link(&listing))}</div>
            </article>
        }
        .into_any()
    };
    let new = move |label, kind| {
        opener("", label, move |close| {
            stored_form(Blueprint::new(kind, inventory.get().catalog.config.databases.first()), true, close)
        })
    };
    let is_managed = Memo::new(move |_| inventory.get().managed.is_ok());
    view! {
        <div class="row wrap toolbar">
            {search_box("Search agents", "Search by name, id, tag or alias", typed)}
            {new("New agent", Kind::Agent)}
            {new("New team", Kind::Team)}
            {move || is_managed.get().then(|| opener("", "Add remote agent", |close| remote_form(Remote::default(), close)))}
        </div>
        <div class="listings"><Paged items=shown page=48 item=card /></div>
        {move || shown.with(Vec::is_empty).then(|| note(if typed.get().is_empty() { "This server has no agents yet." } else { "Nothing matches that." }))}
        {gaps("add remote A2A agents")}
        {move || is_open.get().then(|| untrack(|| detail.get().map(|first| detail_dialog(Memo::new(move |_| detail.get().unwrap_or_else(|| first.clone())), close))))}
    }
}

pub(super) fn chat_link(listing: &Listing) -> AnyView {
    let href = App::get().route_to(Some(listing.entity.key.clone()), None).query();
    listing.can_run.then(|| view! { <a class="button" href=href>"Start chat"</a> }).into_any()
}

pub(super) fn labels(Listing { entity, remote, can_join, .. }: &Listing) -> AnyView {
    let source = match remote {
        Some(_) => "Added here",
        None if entity.is_stored => "Stored",
        None => "Code",
    };
    let streams = remote.as_ref().is_none_or(|remote| remote.streams);
    let labels = [
        remote.as_ref().map(|remote| health_tag(&remote.standing)),
        entity.is_draft.then(|| tag("input", "Draft")),
        Some(tag("idle", source)),
        Some(if entity.is_a2a { tag("unread", "A2A") } else { tag("idle", "Local") }),
        Some(tag("idle", if streams { "Streams" } else { "Does not stream" })),
        Some(tag("idle", if *can_join { "Can join a team" } else { "Cannot join a team" })),
    ];
    view! { <div class="row wrap labels">{labels.into_iter().flatten().collect_view()}</div> }.into_any()
}

pub(super) fn identity(Listing { entity, remote, .. }: &Listing) -> Vec<(&'static str, String)> {
    let server = App::get().connection.address.get().map(|server| server.short()).unwrap_or_default();
    let remote = remote.clone().unwrap_or(Remote { base_url: server, ..Remote::default() });
    vec![
        ("Id", entity.key.id.clone()),
        ("Address", remote.base_url),
        ("Tags", remote.tags.join(", ")),
        ("Aliases", remote.aliases.join(", ")),
    ]
}

fn card_body(listing: &Listing) -> AnyView {
    let entity = listing.entity.clone();
    view! {
        <div class="row">
            <Face kind=entity.key.kind name=entity.name.clone() />
            <h3 class="cut">{entity.name}</h3>
            <small class="end">{entity.key.kind.name()}</small>
        </div>
        <p class="clamp muted" dir="auto">{entity.description.or(entity.role)}</p>
        {facts([identity(listing), vec![("Model", entity.model.filter(|_| !entity.is_a2a).unwrap_or_default())]].concat())}
        {labels(listing)}
    }
    .into_any()
}
