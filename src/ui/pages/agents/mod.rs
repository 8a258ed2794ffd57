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
use self::detail::detail_dialog;
use self::remote_form::remote_form;
use self::stored_form::{Start, stored_form};
use crate::agno::component::Blueprint;
use crate::agno::entity::Kind;
use crate::agno::manage::Remote;
use crate::state::{App, Listing, is_match, use_page_query};
use crate::ui::managing::actions::opener;
use crate::ui::managing::gaps::gaps;
use crate::ui::managing::{CurrentInventory, inventory_page};
use crate::ui::widgets::{Paged, button, note, search_box};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct AgentsQuery {
    search: String,
    /// The identity of the listing whose details are shown.
    open: Option<String>,
}

pub fn view() -> AnyView {
    inventory_page("Agents", || Agents().into_any())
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
    // By key, so that the dialog outlives a refresh and closes when its subject is deleted.
    let detail = Memo::new(move |_| {
        let key = query.get().open?;
        listings.with(|all| all.iter().find(|listing| listing.identity() == key).cloned())
    });
    let detail = app.with_stored_config(detail);
    let opened = Memo::new(move |_| detail.with(|detail| detail.as_ref().map(Listing::identity)));
    // Or a later one with the same id would open by itself.
    Effect::watch(
        move || opened.get(),
        move |opened, _, _| {
            if opened.is_none() {
                query.replace(|query| query.open = None)
            }
        },
        false,
    );
    let close = Callback::new(move |()| query.replace(|query| query.open = None));
    let card = move |at: usize| {
        let listing = app.with_stored_config(Memo::new(move |_| listings.with(|all| all.get(at).cloned())));
        let open = move || query.push(|query| query.open = listing.get_untracked().map(|listing| listing.identity()));
        let name = move || listing.get().map(|listing| listing.entity.name);
        view! {
            <article class="box listing" aria-label=name>
                {move || listing.get().map(|listing| card_body(&listing))}
                <div class="row">
                    {button("", "Details", open)} {move || listing.get().map(|listing| chat_link(&listing))}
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
        <div class="row wrap toolbar">
            {search_box("Search agents", "Search by name, id, label or alias", typed)} {new("New agent", Kind::Agent)}
            {new("New team", Kind::Team)}
            {move || {
                is_managed.get().then(|| opener("", "Add remote agent", |close| remote_form(Remote::default(), close)))
            }}
        </div>
        <div class="listings">
            <Paged items=shown page=48 item=card />
        </div>
        {move || {
            shown
                .with(Vec::is_empty)
                .then(|| note(
                    if typed.get().is_empty() { "This server has no agents yet." } else { "Nothing matches that." },
                ))
        }}
        {gaps("add remote A2A agents")}
        {move || {
            opened
                .get()
                .map(|_| untrack(|| {
                    detail
                        .get()
                        .map(|first| detail_dialog(
                            Memo::new(move |_| detail.get().unwrap_or_else(|| first.clone())),
                            close,
                        ))
                }))
        }}
    }
}
