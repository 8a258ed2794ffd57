//! Forms that call the server: fields with their mistakes beside them, in a dialog that keeps what was typed.

use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use super::{Dialog, Form, Notice, Spinner, Tone, aria};
use crate::agno::error::ApiError;
use crate::browser::ids::uuid;

/// One request at a time, and why the last one failed.
#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub is_busy: RwSignal<bool>,
    pub mistakes: RwSignal<Vec<(String, String)>>,
    /// The fields on show. A mistake in any other is told under the form.
    fields: StoredValue<Vec<&'static str>>,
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

    fn about(self, is_it: impl Fn(&str) -> bool) -> Option<String> {
        self.mistakes.with(|all| all.iter().find(|(field, _)| is_it(field)).map(|(_, why)| why.clone()))
    }

    pub fn mistake(self, field: &'static str) -> AnyView {
        self.fields.update_value(|fields| fields.push(field));
        let text = move || self.about(|other| other == field);
        (move || text().map(|why| view! { <p class="mistake" role="alert">{why}</p> })).into_any()
    }

    /// The failure that belongs to no field.
    pub fn failure(self) -> AnyView {
        let text = move || self.about(|field| !self.fields.with_value(|fields| fields.contains(&field)));
        (move || text().map(|why| view! { <Notice tone=Tone::Error>{why}</Notice> })).into_any()
    }
}

#[derive(Clone, Default)]
pub enum Control {
    #[default]
    Line,
    Fixed,
    Lines,
    /// Each option's value and label.
    Choice(Vec<(String, String)>),
}

/// `name` is what the server calls the field in its refusal.
#[component]
pub fn Field(
    label: &'static str,
    name: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] hint: &'static str,
    #[prop(optional)] control: Control,
) -> impl IntoView {
    let (attempt, id) = (expect_context::<Attempt>(), uuid());
    let (own, invalid) = (id.clone(), aria(move || attempt.about(|field| field == name).is_some()));
    let control = match control {
        Control::Lines => view! { <textarea id=own rows="4" aria-invalid=invalid bind:value=value></textarea> }.into_any(),
        Control::Choice(options) => {
            let option = |(own, label): (String, String)| view! { <option selected=own == value.get_untracked() value=own>{label}</option> };
            let options = options.into_iter().map(option).collect_view();
            view! { <select id=own aria-invalid=invalid on:change=move |event| value.set(event_target_value(&event))>{options}</select> }.into_any()
        }
        line => view! { <input id=own readonly=matches!(line, Control::Fixed) spellcheck="false" aria-invalid=invalid bind:value=value /> }.into_any(),
    };
    view! {
        <div class="field">
            <span class="row wrap"><label for=id>{label}</label><small>{hint}</small></span>
            {control}
            {attempt.mistake(name)}
        </div>
    }
}

#[component]
pub fn Check(label: &'static str, value: RwSignal<bool>) -> impl IntoView {
    view! { <label class="check"><input type="checkbox" bind:checked=value />{label}</label> }
}

/// `action` names the button that submits.
#[component]
pub fn FormDialog(
    title: String,
    action: &'static str,
    attempt: Attempt,
    on_submit: Callback<()>,
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    provide_context(attempt);
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    // In a long form the mistake may be out of sight.
    Effect::new(move || {
        attempt.mistakes.track();
        request_animation_frame(|| {
            let first =
                document().query_selector(".editor [aria-invalid='true'], .editor [role='alert']").ok().flatten();
            first.inspect(|first| {
                first.scroll_into_view();
                let _ = first.unchecked_ref::<web_sys::HtmlElement>().focus();
            });
        });
    });
    let is_deleting = action == "Delete";
    view! {
        <Dialog title on_close form=if is_deleting { Form::Small } else { Form::Editor }>
            <form class="editor" novalidate on:submit=submit>
                {children()}
                {attempt.failure()}
                <div class="row editor-actions">
                    {move || attempt.is_busy.get().then(Spinner)}
                    <button type="button" class="end" on:click=move |_| on_close.run(())>"Cancel"</button>
                    <button class=if is_deleting { "danger" } else { "main" } aria-disabled=aria(move || attempt.is_busy.get())>{action}</button>
                </div>
            </form>
        </Dialog>
    }
}
