//! What sets one agent, team or workflow apart from the others.

use leptos::prelude::*;

use crate::state::{App, Listing};
use crate::ui::managing::actions::health_tag;
use crate::ui::widgets::{Face, facts, outage_notice, tag};
use crate::words::t;

/// A card names this many tools or members, and counts the rest.
const NAMED_ON_CARD: usize = 4;

pub fn card_body(listing: &Listing) -> AnyView {
    let entity = &listing.entity;
    view! {
        <div class="row">
            <Face kind=entity.key.kind name=entity.name.clone() />
            <h3 class="cut">{entity.name.clone()}</h3>
            <small class="end">{source_and_kind(listing)}</small>
        </div>
        <p class="clamp muted" dir="auto">
            {listing.description()}
        </p>
        {facts(makeup(listing, NAMED_ON_CARD))}
        {entity.outage.as_ref().map(outage_notice)}
        {labels(listing)}
    }
    .into_any()
}

pub fn source_and_kind(listing: &Listing) -> String {
    let kind = listing.entity.key.kind.word();
    match listing.entity.is_stored {
        _ if listing.entity.is_a2a => t!(agents.remote_kind, kind),
        true => t!(agents.stored_kind, kind),
        false => t!(agents.code_kind, kind),
    }
}

pub fn makeup(listing: &Listing, most_named: usize) -> Vec<(&'static str, String)> {
    let entity = &listing.entity;
    let some_of = |names: &[String]| match names.split_at_checked(most_named) {
        Some((named, rest)) if rest.len() > 1 => t!(agents.and_more, names = named.join(", "), rest = rest.len()),
        _ => names.join(", "),
    };
    let members: Vec<_> = entity.members.iter().map(|member| member.name.clone()).collect();
    let knowledge =
        entity.knowledge.as_ref().map(|_| listing.knowledge.clone().unwrap_or_else(|| t!(common.yes).into()));
    let remote = listing.remote.clone().unwrap_or_default();
    vec![
        (t!(common.address), remote.base_url),
        (t!(agents.aliases), remote.aliases.join(", ")),
        (t!(common.model), entity.model.clone().filter(|_| !entity.is_a2a).unwrap_or_default()),
        (t!(agents.tools), some_of(&entity.own_tools())),
        (t!(agents.knowledge), knowledge.unwrap_or_default()),
        (t!(agents.memory), if entity.has_memory { t!(agents.remembers_each_user).into() } else { String::new() }),
        (t!(agents.members), some_of(&members)),
        (t!(agents.mode), entity.mode.clone().unwrap_or_default()),
    ]
}

pub fn labels(listing: &Listing) -> AnyView {
    let mut tags: Vec<_> = listing.remote.iter().map(|remote| health_tag(&remote.state)).collect();
    if listing.entity.is_draft {
        tags.push(tag("input", t!(agents.draft)));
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
                    {t!(agents.start_chat)}
                </a>
            }
        })
        .into_any()
}
