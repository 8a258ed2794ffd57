//! The form of an input schema. Its JSON is the message, or a factory's input, so both views show the same draft.

use leptos::prelude::*;

use crate::agno::input::{Input, InputKind};
use crate::agno::options::RunOptions;
use crate::browser::focus::focus_first_mistake;
use crate::json::{JsonBuf, Shape};
use crate::state::SessionHandle;
use crate::ui::widgets::{Binding, button, input_members, toggle};
use crate::words::t;

#[derive(Clone, PartialEq)]
pub enum Schema {
    OfMessage(JsonBuf),
    OfFactory(JsonBuf),
}

/// Says whether the draft may be sent, and shows why not.
pub type Gate = StoredValue<Option<Callback<(), bool>>>;

pub fn input_form(schema: Schema, session: SessionHandle, gate: Gate, send: Callback<()>) -> AnyView {
    let (is_message, input) = match schema {
        Schema::OfMessage(schema) => (true, Input::of_schema(schema.json())),
        Schema::OfFactory(schema) => (false, Input::of_schema(schema.json())),
    };
    let InputKind::Object(members) = input.kind.clone() else { return ().into_any() };
    let input = StoredValue::new(input);
    let text = Memo::new(move |_| match is_message {
        true => session.get().draft.text.get(),
        false => session.get().draft.options.get().factory_input,
    });
    let set_text = move |text: String| {
        let draft = &session.get().draft;
        match is_message {
            true => draft.set_text(text),
            false => draft.set_options(RunOptions { factory_input: text, ..draft.options.get_untracked() }),
        }
    };
    let value = move || match text.get().trim() {
        "" => Some(input.with_value(Input::initial)),
        text => JsonBuf::parse(text).filter(|value| value.json().shape() == Shape::Object),
    };
    let is_json = RwSignal::new(false);
    let is_checked = RwSignal::new(false);
    // Text that is no object leaves the fields as they were.
    let last_object = Memo::new(move |last: Option<&JsonBuf>| {
        value().or_else(|| last.cloned()).unwrap_or_else(|| input.with_value(Input::initial))
    });
    // The fields are drawn again when the draft changes by any other way than through them.
    let written = StoredValue::new(None::<JsonBuf>);
    let edition = Memo::new(move |edition: Option<&u32>| {
        let is_own = written.get_value() == Some(last_object.get());
        written.set_value(None);
        edition.map_or(0, |edition| if is_own { *edition } else { edition + 1 })
    });
    let on_change = Callback::new(move |value: JsonBuf| {
        written.set_value(Some(value.clone()));
        set_text(value.json().raw().to_owned());
    });
    gate.set_value(Some(Callback::new(move |()| {
        let fitting = value().filter(|value| input.with_value(|input| input.check_all(value.json())).is_ok());
        is_checked.set(fitting.is_none());
        let Some(value) = fitting else {
            is_json.set(is_json.get() && value().is_none());
            focus_first_mistake();
            return false;
        };
        if text.get().trim().is_empty() {
            on_change.run(value);
        }
        true
    })));
    on_cleanup(move || _ = gate.try_set_value(None));

    let binding = Binding { on_change, is_checked: is_checked.into(), on_enter: Some(send) };
    let is_object = Memo::new(move |_| value().is_some());
    // Keyed, so that each edition has new controls, with nothing left of what was typed or chosen.
    let fields = move || {
        let members = members.clone();
        let draw = move |_| input_members(members.clone(), last_object.get_untracked(), binding);
        view! { <For each=move || [edition.get()] key=|edition| *edition children=draw /> }
    };
    let json = move || {
        let shown =
            move || Some(text.get()).filter(|text| !text.is_empty()).or_else(|| Some(value()?.json().raw().to_owned()));
        view! {
            <textarea
                class="mono growing"
                aria-label="JSON"
                spellcheck="false"
                prop:value=move || shown().unwrap_or_default()
                on:input=move |event| set_text(event_target_value(&event))
            ></textarea>
        }
    };
    view! {
        <div
            class="input-form"
            class:is-message=is_message
            role="group"
            aria-label=if is_message { t!(inputs.input) } else { t!(common.factory_input) }
        >
            <div class="row">
                <small>{if is_message { t!(inputs.input) } else { t!(common.factory_input) }}</small>
                <span class="end row">
                    {toggle(t!(inputs.form), Signal::derive(move || !is_json.get()), move |_| is_json.set(false))}
                    {toggle("JSON", is_json.into(), move |_| is_json.set(true))}
                </span>
            </div>
            <Show when=move || !is_object.get()>
                <p class="row wrap" class:mistake=is_checked role=move || is_checked.get().then_some("alert")>
                    <small>{t!(inputs.not_an_object)}</small>
                    {button("quiet", t!(inputs.use_the_form), move || on_change.run(last_object.get()))}
                </p>
            </Show>
            {move || if is_json.get() { json().into_any() } else { fields().into_any() }}
        </div>
    }
    .into_any()
}
