//! What can be done with a server or a remote agent.

use leptos::prelude::*;

use super::impact::{Ending, ending_dialog};
use super::saving::users_now;
use crate::agno::manage::{Health, ManagedState};
use crate::model::Status;
use crate::state::App;
use crate::ui::widgets::{Attempt, Look, Spinner, StatusTag, button};
use crate::words::t;

/// A button, and the dialog that it opens. `dialog` is given the way to close.
pub fn opener(
    class: &'static str,
    label: &'static str,
    dialog: impl Fn(Callback<()>) -> AnyView + Send + 'static,
) -> AnyView {
    fn build(class: &'static str, label: &'static str, dialog: Box<dyn Fn(Callback<()>) -> AnyView + Send>) -> AnyView {
        let open = RwSignal::new(false);
        let close = Callback::new(move |()| open.set(false));
        (button(class, label, move || open.set(true)), move || open.get().then(|| untrack(|| dialog(close)))).into_any()
    }
    build(class, label, Box::new(dialog))
}

pub fn health_tag(state: &ManagedState) -> AnyView {
    let look = match state.health {
        _ if !state.is_enabled => Look::of_run(&Status::Cancelled).called(t!(managing.disabled)),
        Health::Connected => Look::of_run(&Status::Completed).called(t!(common.connected)),
        Health::Disconnected => {
            Look { tone: "idle", ..Look::of_run(&Status::Interrupted) }.called(t!(common.disconnected))
        }
        Health::Failed(_) => Look::of_run(&Status::Failed(String::new())),
    };
    view! { <StatusTag look /> }.into_any()
}

/// Test and Enable, then `more`, and with them how the last one went.
pub fn switches(name: Signal<String>, state: Memo<ManagedState>, more: AnyView) -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    let tested = RwSignal::new(None::<Health>);
    let is_asking = RwSignal::new(false);
    // A result holds only until the server says something else.
    Effect::new(move |before: Option<ManagedState>| {
        let now = state.get();
        let is_edited =
            before.is_some_and(|before| (before.edition, before.is_enabled) != (now.edition, now.is_enabled));
        if is_edited || (now.is_enabled && tested.get_untracked().is_some_and(|tested| tested != now.health)) {
            tested.set(None);
        }
        now
    });
    let test = move || {
        tested.set(None);
        let call = state.get_untracked().test();
        attempt.run(async move {
            tested.try_set(Health::parse(&app.change(call).await?));
            Ok(())
        });
    };
    let toggle = move |_| {
        tested.set(None);
        let state = state.get_untracked();
        attempt.run(async move {
            if state.is_enabled && !users_now(app, &state).await?.is_empty() {
                is_asking.try_set(true);
            } else {
                app.change(state.enable(!state.is_enabled)).await?;
            }
            Ok(())
        });
    };
    let close = Callback::new(move |()| is_asking.set(false));
    let question =
        move || is_asking.get().then(|| untrack(|| ending_dialog(Ending::Disable, &name.get(), state.get(), close)));
    let error = move || match tested.get().unwrap_or_else(|| state.get().health) {
        Health::Failed(error) => Some(view! { <p class="mistake verbatim">{error}</p> }),
        _ => None,
    };
    view! {
        {error}
        <div class="row wrap">
            {button("", t!(managing.test), test)} <button type="button" on:click=toggle>
                {move || if state.get().is_enabled { t!(managing.disable) } else { t!(managing.enable) }}
            </button> {more} {move || attempt.is_busy.get().then(Spinner)}
            <small role="status">
                {move || (tested.get() == Some(Health::Connected)).then_some(t!(managing.the_test_passed))}
            </small>
        </div>
        {attempt.failure()}
        {question}
    }
    .into_any()
}
