//! Renaming a session in its row.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::agno::session::SessionEntry;
use crate::state::App;
use crate::words::t;

#[component]
pub fn Rename(entry: SessionEntry, on_done: Callback<()>) -> impl IntoView {
    let app = App::get();
    let name = RwSignal::new(entry.name.clone());
    let failure = RwSignal::new(None);
    let input = NodeRef::<html::Input>::new();
    Effect::new(move |_| input.get().map(|input| (input.focus(), input.select())));
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let entry = entry.clone();
        let name = name.get().trim().to_owned();
        if name.is_empty() {
            return failure.set(Some(t!(sidebar.enter_a_name).to_owned()));
        }
        spawn_local(async move {
            match app.rename_session(entry, name).await {
                Ok(()) => _ = on_done.try_run(()),
                Err(error) => {
                    _ = failure.try_set(Some(error.explain(t!(sidebar.not_renamed), t!(sidebar.maybe_not_renamed))))
                }
            }
        });
    };
    let cancel_on_escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            event.stop_propagation();
            on_done.run(());
        }
    };
    view! {
        <form class="rename" on:submit=save on:keydown=cancel_on_escape>
            <input node_ref=input aria-label=t!(sidebar.session_name) bind:value=name />
            {move || {
                failure
                    .get()
                    .map(|failure| {
                        view! {
                            <p class="mistake" role="alert">
                                {failure}
                            </p>
                        }
                    })
            }}
            <div class="row">
                <button type="button" class="end" on:click=move |_| on_done.run(())>
                    {t!(common.cancel)}
                </button>
                <button class="main">{t!(sidebar.rename)}</button>
            </div>
        </form>
    }
}
