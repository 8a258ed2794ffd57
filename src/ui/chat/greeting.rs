//! What a new chat shows before its first message.

use icondata_lu::LuArrowUpRight;
use leptos::prelude::*;

use crate::agno::entity::Entity;
use crate::agno::schema;
use crate::state::{App, SessionHandle};
use crate::ui::composer::focus_composer;
use crate::ui::widgets::{Face, Icon, button};

#[component]
pub fn Greeting(session: SessionHandle) -> impl IntoView {
    let app = App::get();
    let suggestion = move |prompt: String| {
        let label = prompt.clone();
        let send = move |_| {
            session.get().send_suggestion(prompt.clone());
            focus_composer();
        };
        view! { <button type="button" class="choice suggestion" on:click=send><span>{label}</span><Icon icon=LuArrowUpRight /></button> }
    };
    move || {
        let catalog = app.catalog()?;
        let entity = catalog.entity(&session.get().entity())?.clone();
        let member = |member: &Entity| view! { <span class="tag agent">{member.name.clone()}</span> };
        let about = entity.description.or(entity.role).unwrap_or_else(|| "Send a message to start.".into());
        let facts: Vec<_> =
            [Some(entity.key.kind.name().to_owned()), entity.mode, entity.model].into_iter().flatten().collect();
        let input = entity.input_schema.map(|input| {
            let template = schema::template(input.json());
            let fill = move || {
                session.get().draft.set_text(template.json().raw().into());
                focus_composer();
            };
            view! { <div class="box hint"><p>"It takes JSON with "<code>{schema::signature(input.json())}</code></p><p>{button("", "Start from a template", fill)}</p></div> }
        });
        Some(view! {
            <div class="welcome greeting">
                <Face kind=entity.key.kind name=entity.name.clone() />
                <h2>{entity.name}</h2>
                <p class="muted clamp">{about}</p>
                <div class="row wrap"><small>{facts.join(" · ")}</small>{entity.members.iter().map(member).collect_view()}</div>
                {input}
                <div class="choices">{catalog.config.prompts(&entity.key.id).into_iter().map(suggestion).collect_view()}</div>
            </div>
        })
    }
}
