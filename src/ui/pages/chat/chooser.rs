//! What the centre shows before something is chosen to talk to.

use leptos::prelude::*;

use super::sidebar::describe;
use crate::agno::entity::Entity;
use crate::state::App;
use crate::ui::widgets::{Face, Notice, Tone, button};
use crate::words::t;

#[component]
pub fn Chooser() -> impl IntoView {
    let app = App::get();
    let entities = move || app.catalog().map(|catalog| catalog.entities.clone()).unwrap_or_default();
    let card = move |entity: Entity| {
        view! {
            <a class="choice" href=app.route_to(Some(entity.key.clone()), None).query()>
                <span class="row">
                    <Face kind=entity.key.kind name=entity.name.clone() />
                    <b class="cut">{entity.name.clone()}</b>
                    <small class="end">{entity.key.kind.word()}</small>
                </span>
                <span class="clamp muted">{entity.description.clone().unwrap_or_else(|| describe(&entity))}</span>
            </a>
        }
    };
    let missing = move || {
        let key = app.route.with(|route| route.entity.clone().filter(|_| route.session.is_none()))?;
        let kind = key.kind.word();
        let gap = app.catalog()?.gap(key.kind).map(|error| key.kind.not_listed(error));
        let retry = gap.is_some().then(|| button("", t!(common.try_again), move || app.discover()));
        let text = gap.unwrap_or_else(|| t!(chat.no_such_entity, kind, id = key.id));
        Some(view! {
            <Notice tone=Tone::Warning>
                <p>{text}</p>
                {retry}
            </Notice>
        })
    };
    view! {
        <div class="page">
            <div class="welcome">
                <h2>{t!(chat.choose_entity)}</h2>
                {missing}
                <Show when=move || {
                    entities().is_empty() && app.catalog().is_some_and(|catalog| catalog.gaps.is_empty())
                }>
                    <p class="muted">{t!(chat.no_entities)}</p>
                </Show>
                <div class="choices">{move || entities().into_iter().map(card).collect_view()}</div>
            </div>
        </div>
    }
}
