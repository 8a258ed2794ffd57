//! Why part of a page is missing, and how to get it.

use leptos::prelude::*;

use super::CurrentInventory;
use crate::agno::error::ApiError;
use crate::agno::manage::TOKEN_HEADER;
use crate::state::App;
use crate::ui::widgets::{CopyButton, Notice, Tone};
use crate::words::t;

const TURN_ON: &str = "import runlane\napp = runlane.mount(agent_os, manage=True)";

/// `what` is what the management API would let the user do. It completes sentences such as "You cannot …".
pub fn gaps(what: &'static str) -> AnyView {
    let inventory = CurrentInventory::get();
    let unread = move || {
        let inventory = inventory.get();
        let lists = inventory.catalog.gaps.iter().map(|(kind, error)| kind.not_listed(error));
        let registry = inventory.registry.as_ref().err().map(|error| t!(managing.registry_could_not_be_read, error));
        lists.chain(registry).map(warning).collect_view()
    };
    // By itself, so that a refresh does not empty the field for the token.
    let refusal = Memo::new(move |_| inventory.get().managed.as_ref().err().cloned());
    let unmanaged = move || match refusal.get()? {
        error if error.status() == Some(404) => {
            let lead = t!(managing.turn_on_to, what);
            Some(
                view! {
                    <div class="box hint">
                        <p>{lead}</p>
                        {snippet(TURN_ON.into())}
                    </div>
                }
                .into_any(),
            )
        }
        error if error.is_about(TOKEN_HEADER) => Some(token_form(what, &error)),
        error => Some(warning(t!(managing.you_cannot, what, error))),
    };
    (unread, unmanaged).into_any()
}

fn warning(text: String) -> AnyView {
    view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any()
}

pub fn snippet(code: String) -> AnyView {
    let shown = code.clone();
    view! {
        <div class="snippet">
            <code class="lines" tabindex="0">
                {shown}
            </code>
            <CopyButton label=t!(managing.copy_these_lines) text=move || code.clone() />
        </div>
    }
    .into_any()
}

fn token_form(what: &str, refusal: &ApiError) -> AnyView {
    let app = App::get();
    let pasted = RwSignal::new(String::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        app.use_management_token(&pasted.get_untracked());
    };
    let why = refusal.mistakes().first().map(|(_, why)| why.clone());
    view! {
        <form class="box hint" on:submit=submit>
            <p role="status">{why}" "{t!(managing.paste_token, what)}</p>
            <div class="row">
                <input
                    type="password"
                    aria-label=t!(managing.management_token)
                    autocomplete="off"
                    placeholder=t!(managing.token_or_link)
                    bind:value=pasted
                />
                <button>{t!(managing.unlock)}</button>
            </div>
        </form>
    }
    .into_any()
}
