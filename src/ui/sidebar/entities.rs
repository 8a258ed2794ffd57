use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::agno::entity::{Entity, Kind};
use crate::state::{App, Catalog};
use crate::ui::widgets::Face;
use crate::ui::widgets::figures::count;

/// Mode and members, or role and model.
pub fn describe(entity: &Entity) -> String {
    let facts = match entity.key.kind {
        Kind::Team => [entity.mode.clone(), Some(count(entity.members.len(), "member"))],
        Kind::Agent => [entity.model.clone(), entity.role.clone().or(entity.description.clone())],
        Kind::Workflow => [entity.description.clone(), None],
    };
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

#[component]
pub fn Entities() -> impl IntoView {
    let app = App::get();
    let groups = [(Kind::Agent, "Agents"), (Kind::Team, "Teams"), (Kind::Workflow, "Workflows")];
    let (list, chosen) = (NodeRef::<leptos::html::Nav>::new(), Memo::new(move |_| app.list.scope.get()));
    Effect::new(move |_| {
        chosen.track();
        let list = list.get()?;
        // Measuring costs a layout, and a short list needs none.
        let row: web_sys::HtmlElement = list.query_selector("[aria-current]:nth-child(n+7)").ok()??.unchecked_into();
        let is_in_sight =
            (0..list.client_height() - row.offset_height()).contains(&(row.offset_top() - list.scroll_top()));
        (!is_in_sight).then(|| list.set_scroll_top(row.offset_top() - list.client_height() / 2))
    });
    view! {
        <nav node_ref=list class="entities" aria-label="Agents, teams and workflows">
            {move || app.catalog().map(|catalog| groups.map(|(kind, title)| group(app, &catalog, kind, title)).collect_view())}
        </nav>
    }
}

fn group(app: App, catalog: &Catalog, kind: Kind, title: &'static str) -> Option<AnyView> {
    let rows: Vec<_> =
        catalog.entities.iter().filter(|entity| entity.key.kind == kind).map(|entity| row(app, entity)).collect();
    let gap = catalog
        .gap(kind)
        .map(|error| view! { <p class="mistake">{format!("{title} could not be listed. {error}")}</p> });
    (!rows.is_empty() || gap.is_some()).then(|| view! { <h2>{title}</h2> {gap} {rows} }.into_any())
}

fn row(app: App, entity: &Entity) -> AnyView {
    let key = entity.key.clone();
    let href = untrack(|| app.route_to(Some(key.clone()), None).query());
    let members: Vec<_> = entity.members.iter().map(|member| member.name.as_str()).collect();
    let detail = if members.is_empty() { describe(entity) } else { members.join(", ") };
    let is_chosen = move || app.route.with(|route| route.entity.as_ref() == Some(&key)).then_some("true");
    view! {
        <a class="item row" href=href aria-current=is_chosen title=detail>
            <Face kind=entity.key.kind name=entity.name.clone() />
            <span class="lines-2">
                <span class="cut">{entity.name.clone()}</span>
                <small class="cut">{describe(entity)}</small>
            </span>
        </a>
    }
    .into_any()
}
