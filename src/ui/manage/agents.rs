//! A card for each agent, team and workflow.

use leptos::prelude::*;

use super::Stock;
use super::actions::opener;
use super::card::{card_body, chat_link};
use super::detail::detail_dialog;
use super::gaps::gaps;
use super::remote_form::remote_form;
use super::stored_form::{Start, stored_form};
use crate::agno::component::Blueprint;
use crate::agno::entity::Kind;
use crate::agno::manage::Remote;
use crate::state::{App, is_match};
use crate::ui::widgets::{Paged, button, note, search_box};

#[component]
pub fn Agents() -> impl IntoView {
    let (inventory, typed) = (Stock::get(), RwSignal::new(String::new()));
    let app = App::get();
    let listings = Memo::new(move |_| inventory.get().listings());
    let shown = Memo::new(move |_| {
        let typed = typed.get();
        listings.with(|all| (0..all.len()).filter(|at| is_match(&all[*at].keywords(), &typed)).collect::<Vec<_>>())
    });
    // By key, so that the dialog outlives a refresh and closes when its subject is deleted.
    let opened = RwSignal::new(None);
    let detail = Memo::new(move |_| {
        let key = opened.get()?;
        listings.with(|all| all.iter().find(|listing| listing.identity() == key).cloned())
    });
    let detail = app.with_stored_config(detail);
    let is_open = Memo::new(move |_| detail.with(Option::is_some));
    let close = Callback::new(move |()| opened.set(None));
    let card = move |at: usize| {
        let listing = app.with_stored_config(Memo::new(move |_| listings.with(|all| all.get(at).cloned())));
        let open = move || opened.set(listing.get_untracked().map(|listing| listing.identity()));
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
            stored_form(Blueprint::new(kind, inventory.get().catalog.config.databases.first()), Start::Blank, close)
        })
    };
    let is_managed = Memo::new(move |_| inventory.get().managed.is_ok());
    view! {
        <div class="row wrap toolbar">
            {search_box("Search agents", "Search by name, id, label or alias", typed)}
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
