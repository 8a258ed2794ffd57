//! What a new chat shows before its first message.

use icondata_lu::LuArrowUpRight;
use leptos::prelude::*;

use crate::state::{App, SessionHandle};
use crate::ui::run::graph::plan_graph;
use crate::ui::run::process::Directory;
use crate::ui::widgets::{Face, Icon, focus_composer};
use crate::words::t;

#[component]
pub fn Greeting(session: SessionHandle) -> impl IntoView {
    let app = App::get();
    let directory = Directory::get();
    let suggestion = move |prompt: String| {
        let label = prompt.clone();
        let send = move |_| {
            session.get().send_suggestion(prompt.clone());
            focus_composer();
        };
        view! {
            <button type="button" class="choice suggestion" on:click=send>
                <span>{label}</span>
                <Icon icon=LuArrowUpRight />
            </button>
        }
    };
    move || {
        let catalog = app.catalog()?;
        let entity = catalog.entity(&session.get().entity())?.clone();
        let about = entity.description.or(entity.role).unwrap_or_else(|| t!(chat.send_a_message_to_start).into());
        let facts: Vec<_> =
            [Some(entity.key.kind.word().to_owned()), entity.mode, entity.model].into_iter().flatten().collect();
        let key = entity.key.clone();
        Some(view! {
            <div class="welcome greeting">
                <Face kind=entity.key.kind name=entity.name.clone() />
                <h2>{entity.name}</h2>
                <p class="muted clamp">{about}</p>
                <small>{facts.join(" · ")}</small>
                {move || directory.plan(&key).map(plan_graph)}
                <div class="choices">
                    {catalog.config.prompts(&entity.key.id).into_iter().map(suggestion).collect_view()}
                </div>
            </div>
        })
    }
}
