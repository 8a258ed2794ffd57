//! The fields of Run options.

use leptos::prelude::*;

use crate::agno::options::RunOptions;
use crate::state::{App, SessionHandle};
use crate::ui::widgets::aria;
use crate::words::t;

type Field = fn(&mut RunOptions) -> &mut String;

#[component]
pub fn Options(session: SessionHandle) -> impl IntoView {
    let options = RwSignal::from(session.get().draft.options.clone());
    let read = move |field: Field| field(&mut options.get()).clone();
    let write = move |field: Field, event: web_sys::Event| {
        let mut changed = options.get_untracked();
        *field(&mut changed) = event_target_value(&event);
        session.get().draft.set_options(changed);
    };
    let json_field = move |label: &'static str, example: &'static str, field: Field| {
        let mistake = Memo::new(move |_| {
            RunOptions::check_object(&read(field)).err().map(|error| t!(chat.not_a_json_object, error))
        });
        view! {
            <div>
                <label class="field">
                    <span>{label}</span>
                    <textarea
                        class="mono"
                        rows="2"
                        spellcheck="false"
                        placeholder=example
                        aria-invalid=aria(move || mistake.get().is_some())
                        prop:value=move || read(field)
                        on:input=move |event| write(field, event)
                    ></textarea>
                </label>
                {move || mistake.get().map(|mistake| view! { <p class="mistake">{mistake}</p> })}
            </div>
        }
    };
    let user_id: Field = |options| &mut options.user_id;
    let entity = untrack(|| App::get().catalog()?.entity(&session.get().entity()).cloned());
    let factory_input = entity.filter(|entity| entity.is_factory).map(|_| {
        view! {
            <div class="whole-row">
                {json_field(t!(common.factory_input), "{}", |options| &mut options.factory_input)}
            </div>
        }
    });
    view! {
        <div class="run-options">
            {factory_input} <label class="field">
                <span>{t!(chat.user_id)}</span>
                <input
                    spellcheck="false"
                    placeholder=session.get().owner().unwrap_or(t!(common.optional).into())
                    prop:value=move || read(user_id)
                    on:input=move |event| write(user_id, event)
                />
            </label> {json_field(t!(common.session_state), "{\"plan\": \"pro\"}", |options| &mut options.session_state)}
            {json_field(t!(common.dependencies), "{\"region\": \"eu\"}", |options| &mut options.dependencies)}
        </div>
    }
}
