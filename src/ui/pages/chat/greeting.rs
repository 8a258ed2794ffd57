//! What a new chat shows before its first message.

use icondata_lu::LuArrowUpRight;
use leptos::prelude::*;

use crate::agno::entity::Entity;
use crate::agno::options::RunOptions;
use crate::agno::schema;
use crate::state::{App, SessionHandle};
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Face, Icon, button};
use crate::words::{t, t_view};

#[component]
pub fn Greeting(session: SessionHandle, options_open: RwSignal<bool>) -> impl IntoView {
    let app = App::get();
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
        let member = |member: &Entity| view! { <span class="tag agent">{member.name.clone()}</span> };
        let about = entity.description.or(entity.role).unwrap_or_else(|| t!(chat.send_a_message_to_start).into());
        let facts: Vec<_> =
            [Some(entity.key.kind.word().to_owned()), entity.mode, entity.model].into_iter().flatten().collect();
        let input = entity.input_schema.map(|input| {
            let template = schema::template(input.json());
            let fill = move || {
                session.get().draft.set_text(template.json().raw().into());
                focus_composer();
            };
            let fields = schema::signature(input.json());
            schema_hint(t_view!(chat.takes_json, fields, <code> = <code />).into_any(), fill)
        });
        let factory_input = entity.factory_schema.map(|input| {
            let template = schema::template(input.json());
            let fill = move || {
                let draft = &session.get().draft;
                let factory_input = template.json().raw().into();
                draft.set_options(RunOptions { factory_input, ..draft.options.get_untracked() });
                options_open.set(true);
            };
            let fields = schema::signature(input.json());
            schema_hint(t_view!(chat.takes_factory_input, fields, <code> = <code />).into_any(), fill)
        });
        Some(view! {
            <div class="welcome greeting">
                <Face kind=entity.key.kind name=entity.name.clone() />
                <h2>{entity.name}</h2>
                <p class="muted clamp">{about}</p>
                <div class="row wrap">
                    <small>{facts.join(" · ")}</small>
                    {entity.members.iter().map(member).collect_view()}
                </div>
                {input}
                {factory_input}
                <div class="choices">
                    {catalog.config.prompts(&entity.key.id).into_iter().map(suggestion).collect_view()}
                </div>
            </div>
        })
    }
}

fn schema_hint(sentence: AnyView, fill: impl Fn() + 'static) -> AnyView {
    view! {
        <div class="box hint">
            <p>{sentence}</p>
            <p>{button("", t!(chat.start_from_a_template), fill)}</p>
        </div>
    }
    .into_any()
}
