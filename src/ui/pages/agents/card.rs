//! What sets one agent, team or workflow apart from the others.

use leptos::prelude::*;

use crate::agno::manage::Outage;
use crate::state::{App, Listing};
use crate::ui::managing::actions::health_tag;
use crate::ui::widgets::{Face, Notice, Tone, facts, tag};

/// A card names this many tools or members, and counts the rest.
const NAMED_ON_CARD: usize = 4;

pub fn card_body(listing: &Listing) -> AnyView {
    let entity = &listing.entity;
    view! {
        <div class="row">
            <Face kind=entity.key.kind name=entity.name.clone() />
            <h3 class="cut">{entity.name.clone()}</h3>
            <small class="end">{format!("{} {}", source(listing), entity.key.kind.name())}</small>
        </div>
        <p class="clamp muted" dir="auto">
            {listing.description()}
        </p>
        {facts(makeup(listing, NAMED_ON_CARD))}
        {listing.outage.as_ref().map(outage)}
        {labels(listing)}
    }
    .into_any()
}

pub fn source(listing: &Listing) -> &'static str {
    match listing.entity.is_stored {
        _ if listing.entity.is_a2a => "Remote",
        true => "Stored",
        false => "Code",
    }
}

pub fn makeup(listing: &Listing, most_named: usize) -> Vec<(&'static str, String)> {
    let entity = &listing.entity;
    let some_of = |names: &[String]| match names.split_at_checked(most_named) {
        Some((named, rest)) if rest.len() > 1 => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    };
    let members: Vec<_> = entity.members.iter().map(|member| member.name.clone()).collect();
    let knowledge = entity.knowledge.as_ref().map(|_| listing.knowledge.clone().unwrap_or_else(|| "Yes".into()));
    let remote = listing.remote.clone().unwrap_or_default();
    vec![
        ("Address", remote.base_url),
        ("Aliases", remote.aliases.join(", ")),
        ("Model", entity.model.clone().filter(|_| !entity.is_a2a).unwrap_or_default()),
        ("Tools", some_of(&entity.own_tools())),
        ("Knowledge", knowledge.unwrap_or_default()),
        ("Memory", if entity.has_memory { "Remembers each user".into() } else { String::new() }),
        ("Members", some_of(&members)),
        ("Mode", entity.mode.clone().unwrap_or_default()),
    ]
}

pub fn outage(outage: &Outage) -> AnyView {
    let lead = if outage.stops { "Cannot run. " } else { "Lacks tools. " };
    let reason = outage.reason.clone();
    view! {
        <Notice tone=Tone::Warning>
            <p>
                <b>{lead}</b>
                {reason}
            </p>
        </Notice>
    }
    .into_any()
}

pub fn labels(listing: &Listing) -> AnyView {
    let mut tags: Vec<_> = listing.remote.iter().map(|remote| health_tag(&remote.state)).collect();
    if listing.entity.is_draft {
        tags.push(tag("input", "Draft"));
    }
    tags.extend(listing.labels().into_iter().map(|label| tag("idle", label)));
    view! { <div class="row wrap labels">{tags}</div> }.into_any()
}

pub fn chat_link(listing: &Listing) -> AnyView {
    let href = App::get().route_to(Some(listing.entity.key.clone()), None).query();
    listing
        .can_run
        .then(|| {
            view! {
                <a class="button" href=href>
                    "Start chat"
                </a>
            }
        })
        .into_any()
}
