//! A form in a dialog that keeps what was typed.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{Attempt, Dialog, Form, Spinner, aria, button};
use crate::browser::leaving;
use crate::words::t;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Intent {
    /// What is typed is to be kept, so leaving asks first.
    #[default]
    Edit,
    /// Its fields are options for one action.
    Act,
    /// A question before something is lost.
    Destroy,
}

/// `action` names the button that submits, which is not there while `action` is empty.
#[component]
pub fn FormDialog(
    title: String,
    #[prop(into)] action: Signal<&'static str>,
    #[prop(optional)] intent: Intent,
    attempt: Attempt,
    on_submit: Callback<()>,
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    provide_context(attempt);
    let form = NodeRef::<html::Form>::new();
    let is_touched = RwSignal::new(false);
    let is_leaving = RwSignal::new(false);
    let focus = move |selector: &'static str| {
        request_animation_frame(move || {
            if let Some(found) =
                form.try_get_untracked().flatten().and_then(|form| form.query_selector(selector).ok()?)
            {
                // The actions are always in sight.
                if !selector.starts_with(".editor-actions") {
                    found.scroll_into_view();
                }
                let _ = found.unchecked_ref::<web_sys::HtmlElement>().focus();
            }
        });
    };
    // In a long form the mistake may be out of sight.
    Effect::new(move || {
        attempt.mistakes.track();
        focus("[aria-invalid='true'], [role='alert']");
    });
    let stay = move || {
        is_leaving.set(false);
        focus(".editor-actions .main");
    };
    let leave = Callback::new(move |()| {
        if is_leaving.get_untracked() {
            stay();
        } else if intent == Intent::Edit && is_touched.get_untracked() {
            is_leaving.set(true);
            focus(".editor-actions .main");
        } else {
            on_close.run(());
        }
    });
    // Each run drops the guards of the one before.
    Effect::new(move |_| {
        let has_edits = intent == Intent::Edit && is_touched.get();
        has_edits.then(|| (leaving::guard_reload(|| true), leaving::guard_travel(move || _ = leave.try_run(()))))
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if !action.get_untracked().is_empty() {
            on_submit.run(());
        }
    };
    let submit_button = move || {
        let class = if intent == Intent::Destroy { "danger" } else { "main" };
        let is_hidden = move || action.get().is_empty();
        view! {
            <button class=class hidden=is_hidden aria-disabled=aria(move || attempt.is_busy.get())>
                {action}
            </button>
        }
    };
    let actions = move || match is_leaving.get() {
        true => view! {
            <span role="status">{t!(widgets.discard_your_changes)}</span>
            {button("end danger", t!(widgets.discard), move || on_close.run(()))}
            {button("main", t!(widgets.keep_editing), stay)}
        }
        .into_any(),
        false => view! {
            {move || attempt.is_busy.get().then(Spinner)}
            {button("end", t!(common.cancel), move || on_close.run(()))}
            {submit_button()}
        }
        .into_any(),
    };
    view! {
        <Dialog title on_close=leave form=if intent == Intent::Destroy { Form::Small } else { Form::Editor }>
            <form class="editor" novalidate node_ref=form on:submit=submit on:input=move |_| is_touched.set(true)>
                {children()}
                {attempt.failure()}
                <div class="row editor-actions">{actions}</div>
            </form>
        </Dialog>
    }
}
