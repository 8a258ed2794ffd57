//! A card for each agent, team and workflow.

mod card;
mod detail;
mod picker;
mod remote_form;
mod stored_fields;
mod stored_form;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::card::{card_body, chat_link};
use self::detail::details;
use self::remote_form::remote_form;
use self::stored_form::{Start, stored_form};
use crate::agno::component::Blueprint;
use crate::agno::entity::Kind;
use crate::agno::manage::Remote;
use crate::state::{App, is_match, use_page_query};
use crate::ui::managing::actions::opener;
use crate::ui::managing::gaps::gaps;
use crate::ui::managing::{CurrentInventory, inventory_page};
use crate::ui::widgets::{FilterBar, Paged, Subject, button, detail_panel, note};
use crate::words::t;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct AgentsQuery {
    search: String,
    /// The identity of the listing whose details are shown.
    open: Option<String>,
}

pub fn view() -> AnyView {
    inventory_page(t!(common.agents), || Agents().into_any())
}

#[component]
fn Agents() -> impl IntoView {
    let inventory = CurrentInventory::get();
    let query = use_page_query::<AgentsQuery>();
    let typed = query.text(|query| &mut query.search);
    let app = App::get();
    let listings = Memo::new(move |_| inventory.get().listings());
    let shown = Memo::new(move |_| {
        let typed = typed.get();
        listings.with(|all| (0..all.len()).filter(|at| is_match(&all[*at].keywords(), &typed)).collect::<Vec<_>>())
    });
    let detail = Memo::new(move |_| {
        let key = query.get().open?;
        listings.with(|all| all.iter().find(|listing| listing.identity() == key).cloned())
    });
    let detail = app.with_stored_config(detail);
    let close = Callback::new(move |()| query.replace(|query| query.open = None));
    let card = move |at: usize| {
        let listing = app.with_stored_config(Memo::new(move |_| listings.with(|all| all.get(at).cloned())));
        let open = move || query.push(|query| query.open = listing.get_untracked().map(|listing| listing.identity()));
        let name = move || listing.get().map(|listing| listing.entity.name);
        view! {
            <article class="box listing" aria-label=name>
                {move || listing.get().map(|listing| card_body(&listing))}
                <div class="row">
                    {button("", t!(agents.details), open)} {move || listing.get().map(|listing| chat_link(&listing))}
                </div>
            </article>
        }
        .into_any()
    };
    let new = move |label, kind| {
        opener("", label, move |close| {
            stored_form(Blueprint::new(kind, inventory.get().catalog.config.databases.first()), Start::Blank, close)
        })
    };
    let is_managed = Memo::new(move |_| inventory.get().managed.is_ok());
    view! {
        <FilterBar label=t!(agents.search_agents) placeholder=t!(agents.search_hint) typed>
            {new(t!(agents.new_agent), Kind::Agent)}
            {new(t!(agents.new_team), Kind::Team)}
            {move || {
                is_managed
                    .get()
                    .then(|| opener("", t!(agents.add_remote_agent), |close| remote_form(Remote::default(), close)))
            }}
        </FilterBar>
        <div class="listings">
            <Paged items=shown page=48 item=card />
        </div>
        {move || {
            shown
                .with(Vec::is_empty)
                .then(|| note(
                    if typed.get().is_empty() { t!(agents.none_yet) } else { t!(common.nothing_matches_that) },
                ))
        }}
        {gaps(t!(agents.what_managing_adds))}
        {detail_panel(detail, close, details)}
    }
}
