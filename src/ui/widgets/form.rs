//! Forms that call the server: fields with their mistakes beside them.

use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Notice, Tone, aria};
use crate::agno::error::{ApiError, Mistakes};
use crate::browser::ids::uuid;

/// One request at a time, and why the last one failed.
#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub is_busy: RwSignal<bool>,
    pub mistakes: RwSignal<Mistakes>,
    /// The fields on show. A mistake in any other is told under the form.
    fields: StoredValue<Vec<String>>,
}

impl Attempt {
    pub fn run(self, request: impl Future<Output = Result<(), ApiError>> + 'static) {
        self.run_boxed(Box::pin(request));
    }

    fn run_boxed(self, request: Pin<Box<dyn Future<Output = Result<(), ApiError>>>>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.mistakes.set(Vec::new());
        spawn_local(async move {
            if let Err(error) = request.await {
                let general = || vec![(String::new(), error.to_string())];
                self.mistakes.try_set(if error.mistakes().is_empty() { general() } else { error.mistakes().to_vec() });
            }
            self.is_busy.try_set(false);
        });
    }

    /// For a mistake that the page finds by itself. An empty `field` stands for the whole form.
    pub fn object(self, field: &str, why: impl Into<String>) {
        self.mistakes.try_update(|all| all.push((field.into(), why.into())));
    }

    pub fn has_mistake(self, field: &str) -> bool {
        self.about(|other| other == field).is_some()
    }

    fn about(self, is_it: impl Fn(&str) -> bool) -> Option<String> {
        self.mistakes.with(|all| all.iter().find(|(field, _)| is_it(field)).map(|(_, why)| why.clone()))
    }

    pub fn mistake(self, field: impl Into<String>) -> AnyView {
        let field = field.into();
        self.fields.update_value(|fields| fields.push(field.clone()));
        let text = move || self.about(|other| other == field);
        (move || {
            text().map(|why| {
                view! {
                    <p class="mistake verbatim" role="alert">
                        {why}
                    </p>
                }
            })
        })
        .into_any()
    }

    /// The failure that belongs to no field.
    pub fn failure(self) -> AnyView {
        let text =
            move || self.about(|field| !self.fields.with_value(|fields| fields.iter().any(|shown| shown == field)));
        (move || text().map(|why| view! { <Notice tone=Tone::Error>{why}</Notice> })).into_any()
    }
}

#[derive(Clone, Default)]
pub enum Control {
    #[default]
    Line,
    Fixed,
    Lines,
    /// One line, until more are pasted or typed.
    Growing,
    /// Each option's value and label.
    Choice(Vec<(String, String)>),
}

/// `name` is what the server calls the field in its refusal.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    #[prop(into)] name: String,
    value: RwSignal<String>,
    #[prop(optional, into)] hint: String,
    #[prop(optional)] control: Control,
) -> impl IntoView {
    let attempt = expect_context::<Attempt>();
    let id = uuid();
    let own = id.clone();
    let field = StoredValue::new(name.clone());
    let invalid = aria(move || field.with_value(|field| attempt.has_mistake(field)));
    let control = match control {
        Control::Lines => {
            view! { <textarea id=own rows="4" aria-invalid=invalid bind:value=value></textarea> }.into_any()
        }
        Control::Growing => {
            let submit_on_enter = |event: web_sys::KeyboardEvent| {
                if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
                    event.prevent_default();
                    let _ =
                        event_target::<web_sys::HtmlTextAreaElement>(&event).form().map(|form| form.request_submit());
                }
            };
            view! {
                <textarea
                    id=own
                    class="growing"
                    rows="1"
                    spellcheck="false"
                    aria-invalid=invalid
                    bind:value=value
                    on:keydown=submit_on_enter
                ></textarea>
            }
            .into_any()
        }
        Control::Choice(options) => {
            let option = |(own, label): (String, String)| {
                let this = own.clone();
                view! {
                    <option prop:selected=move || value.with(|value| *value == this) value=own>
                        {label}
                    </option>
                }
            };
            let options = options.into_iter().map(option).collect_view();
            view! {
                <select id=own aria-invalid=invalid on:change=move |event| value.set(event_target_value(&event))>
                    {options}
                </select>
            }
            .into_any()
        }
        line => view! {
            <input
                id=own
                readonly=matches!(line, Control::Fixed)
                spellcheck="false"
                aria-invalid=invalid
                bind:value=value
            />
        }
        .into_any(),
    };
    view! {
        <div class="field">
            <span class="row wrap">
                <label for=id>{label}</label>
                <small>{hint}</small>
            </span>
            {control}
            {attempt.mistake(name)}
        </div>
    }
}

#[component]
pub fn Check(label: &'static str, value: RwSignal<bool>) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" bind:checked=value />
            {label}
        </label>
    }
}
