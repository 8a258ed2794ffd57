//! Picking the agent, team or workflow to talk to.

use leptos::prelude::*;

use crate::agno::entity::{Entity, Kind};
use crate::state::{App, is_match};
use crate::ui::widgets::{Face, aria, note, search_box};
use crate::words::t;

/// Mode and members, or role and model.
pub fn describe(entity: &Entity) -> String {
    let facts = match entity.key.kind {
        Kind::Team => [entity.mode.clone(), Some(t!(counts.members, count = entity.members.len()))],
        Kind::Agent => [entity.model.clone(), entity.role.clone().or(entity.description.clone())],
        Kind::Workflow => [entity.description.clone(), None],
    };
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// With more than this many, each kind shows only its most recent, and a search finds the rest.
const FEW: usize = 8;
const SHOWN_OF_A_KIND: usize = 2;
const REMEMBERED: usize = 60;

#[component]
pub fn Entities() -> impl IntoView {
    let app = App::get();
    let typed = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| Some((app.catalog()?.address.clone(), app.list.scope.get()?)));
    let is_long = Memo::new(move |_| app.catalog().is_some_and(|catalog| catalog.entities.len() > FEW));
    // The order on screen lags behind the stored one, so that a row does not move away from under a click.
    let order = RwSignal::new(app.settings.recent_entities.get_untracked());
    let of_kind = move |kind: Kind| {
        let Some(catalog) = app.catalog() else { return Vec::new() };
        let mut entities: Vec<_> = catalog.entities.iter().filter(|entity| entity.key.kind == kind).cloned().collect();
        if is_long.get() {
            let rank = |entity: &Entity| {
                order.with(|order| {
                    order.iter().position(|(server, key)| *server == catalog.address && *key == entity.key)
                })
            };
            entities.sort_by_cached_key(|entity| rank(entity).unwrap_or(usize::MAX));
        }
        entities
    };
    Effect::new(move |_| {
        let chosen = chosen.get()?;
        let put_first = |list: &mut Vec<_>| {
            list.retain(|other| *other != chosen);
            list.insert(0, chosen.clone());
            list.truncate(REMEMBERED);
        };
        app.settings.recent_entities.update(put_first);
        if !untrack(|| of_kind(chosen.1.kind)).iter().take(SHOWN_OF_A_KIND).any(|entity| entity.key == chosen.1) {
            order.update(put_first);
        }
        typed.set(String::new());
        Some(())
    });
    let is_wanted = move |entity: &Entity| is_match(&format!("{} {}", entity.name, entity.key.id), &typed.get());
    let group = move |(kind, title): (Kind, &'static str)| {
        let is_whole = RwSignal::new(false);
        let matching = Memo::new(move |_| of_kind(kind).into_iter().filter(is_wanted).collect::<Vec<_>>());
        let can_fold =
            move || is_long.get() && typed.with(String::is_empty) && matching.with(Vec::len) > SHOWN_OF_A_KIND;
        let shown = move || {
            let limit = if can_fold() && !is_whole.get() { SHOWN_OF_A_KIND } else { usize::MAX };
            matching.with(|all| all.iter().take(limit).cloned().collect::<Vec<_>>())
        };
        let gap = move || Some(kind.not_listed(app.catalog()?.gap(kind)?));
        let fold = move || {
            let label = move || {
                if is_whole.get() {
                    t!(sidebar.fewer).into()
                } else {
                    t!(sidebar.all_counted, total = matching.with(Vec::len))
                }
            };
            view! {
                <button
                    type="button"
                    class="quiet end"
                    aria-expanded=aria(move || is_whole.get())
                    on:click=move |_| is_whole.set(!is_whole.get())
                >
                    {label}
                </button>
            }
        };
        view! {
            <Show when=move || !matching.with(Vec::is_empty) || gap().is_some()>
                <div class="row group-head">
                    <h2>{title}</h2>
                    <Show when=can_fold>{fold}</Show>
                </div>
                {move || gap().map(|gap| view! { <p class="mistake">{gap}</p> })}
                <For
                    each=shown
                    key=|entity| (entity.key.clone(), entity.name.clone(), describe(entity))
                    children=move |entity| row(app, &entity)
                />
            </Show>
        }
    };
    let has_no_match =
        move || is_long.get() && app.catalog().is_some_and(|catalog| !catalog.entities.iter().any(is_wanted));
    view! {
        <nav class="entities" aria-label=t!(sidebar.agents_teams_and_workflows)>
            {move || {
                is_long
                    .get()
                    .then(|| search_box(
                        t!(sidebar.find_agent_team_or_workflow),
                        t!(sidebar.agent_team_or_workflow),
                        typed,
                    ))
            }}
            {[
                (Kind::Agent, t!(common.agents)),
                (Kind::Team, t!(sidebar.teams)),
                (Kind::Workflow, t!(sidebar.workflows)),
            ]
                .map(group)}
            {move || has_no_match().then(|| note(t!(sidebar.no_entity_matches)))}
        </nav>
    }
}

fn row(app: App, entity: &Entity) -> AnyView {
    let key = entity.key.clone();
    let target = key.clone();
    let href = move || app.route_to(Some(target.clone()), None).query();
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
