//! What the centre shows before there is a conversation.

use icondata_lu::LuArrowUpRight;
use leptos::prelude::*;

use crate::agno::entity::Entity;
use crate::agno::schema;
use crate::state::{App, Phase, SessionHandle};
use crate::ui::composer::focus_composer;
use crate::ui::connect::{ProblemNotice, ServerForm};
use crate::ui::shell::pick_recording;
use crate::ui::sidebar::describe;
use crate::ui::widgets::{Face, Icon, Notice, Tone, button, waiting};

#[component]
pub fn ConnectScreen() -> impl IntoView {
    let app = App::get();
    let outcome = move || match app.connection.phase.get() {
        Phase::Connecting => waiting("Asking the server what it has"),
        Phase::Failed(problem) => view! { <ProblemNotice problem /> }.into_any(),
        Phase::Disconnected | Phase::Connected => ().into_any(),
    };
    // A quick connection should not flash the form.
    let is_first_try = app.connection.phase.get_untracked() == Phase::Disconnected;
    view! {
        <div class="page">
            <div class="welcome narrow" class:delayed=is_first_try>
                <h2>"Connect to an AgentOS"</h2>
                <p class="muted">"Runlane talks to your server straight from this browser."</p>
                <ServerForm />
                {outcome}
                <div class="no-server">
                    <p class="muted">"No server at hand? A recording needs none."</p>
                    <div class="row wrap">{button("", "Watch the demo", move || app.play_demo())} {button("", "Open a recording", pick_recording)}</div>
                </div>
            </div>
        </div>
    }
}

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
                    <small class="end">{entity.key.kind.name()}</small>
                </span>
                <span class="clamp muted">{entity.description.clone().unwrap_or_else(|| describe(&entity))}</span>
            </a>
        }
    };
    let missing = move || {
        let key = app.route.with(|route| route.entity.clone().filter(|_| route.session.is_none()))?;
        let text = format!("This server has no {} with the id “{}”. Choose another.", key.kind.name(), key.id);
        Some(view! { <Notice tone=Tone::Warning>{text}</Notice> })
    };
    view! {
        <div class="page">
            <div class="welcome">
                <h2>"Who do you want to talk to?"</h2>
                {missing}
                <Show when=move || entities().is_empty()>
                    <p class="muted">"This server lists no agents, teams or workflows. Add one to your AgentOS, then refresh."</p>
                </Show>
                <div class="choices">{move || entities().into_iter().map(card).collect_view()}</div>
            </div>
        </div>
    }
}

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
