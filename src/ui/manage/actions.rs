//! What can be done with a server or a remote agent.

use leptos::prelude::*;

use super::impact::{Ending, ending_dialog};
use crate::agno::error::ApiError;
use crate::agno::manage::{EDITION, Health, Standing, User};
use crate::agno::routes::Call;
use crate::model::Status;
use crate::state::App;
use crate::ui::widgets::{Attempt, Look, Spinner, StatusTag, button};

/// Makes the call, and then closes the dialog.
pub async fn save(app: App, call: Call, on_close: Callback<()>) -> Result<(), ApiError> {
    app.change(call).await?;
    on_close.try_run(());
    Ok(())
}

/// Runs the saving of an edit. If someone else's came first, the form says so, and the next try goes through.
pub fn save_edit(
    attempt: Attempt,
    edition: RwSignal<Option<u64>>,
    saving: impl Future<Output = Result<(), ApiError>> + 'static,
) {
    attempt.run(async move {
        match saving.await {
            Err(error) if error.is_about(EDITION) => {
                edition.try_set(None);
                let advice = "Save again to put the fields that you changed over that edit, or cancel to see it.";
                attempt.object("", format!("Not saved. It was edited elsewhere after you opened this form. {advice}"));
                Ok(())
            }
            outcome => outcome,
        }
    });
}

/// As the server knows them now. The page's own list may be hours old.
pub async fn users_now(app: App, standing: &Standing) -> Result<Vec<User>, ApiError> {
    app.current_client()?.read(&standing.list(), |body| standing.parse_users(body)).await
}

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

pub fn health_tag(standing: &Standing) -> AnyView {
    let look = match standing.health {
        _ if !standing.is_enabled => Look::of_run(&Status::Cancelled).called("Disabled"),
        Health::Connected => Look::of_run(&Status::Completed).called("Connected"),
        Health::Disconnected => Look { tone: "idle", ..Look::of_run(&Status::Interrupted) }.called("Disconnected"),
        Health::Failed(_) => Look::of_run(&Status::Failed(String::new())),
    };
    view! { <StatusTag look /> }.into_any()
}

/// Test and Enable, then `more`, and with them how the last one went.
pub fn switches(name: Signal<String>, standing: Memo<Standing>, more: AnyView) -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    let tested = RwSignal::new(None::<Health>);
    let is_asking = RwSignal::new(false);
    // A result holds only until the server says something else.
    Effect::new(move |before: Option<Standing>| {
        let now = standing.get();
        let is_edited =
            before.is_some_and(|before| (before.edition, before.is_enabled) != (now.edition, now.is_enabled));
        if is_edited || (now.is_enabled && tested.get_untracked().is_some_and(|tested| tested != now.health)) {
            tested.set(None);
        }
        now
    });
    let test = move || {
        tested.set(None);
        let call = standing.get_untracked().test();
        attempt.run(async move {
            tested.try_set(Health::parse(&app.change(call).await?));
            Ok(())
        });
    };
    let toggle = move |_| {
        tested.set(None);
        let standing = standing.get_untracked();
        attempt.run(async move {
            if standing.is_enabled && !users_now(app, &standing).await?.is_empty() {
                is_asking.try_set(true);
            } else {
                app.change(standing.enable(!standing.is_enabled)).await?;
            }
            Ok(())
        });
    };
    let close = Callback::new(move |()| is_asking.set(false));
    let question =
        move || is_asking.get().then(|| untrack(|| ending_dialog(Ending::Disable, &name.get(), standing.get(), close)));
    let error = move || match tested.get().unwrap_or_else(|| standing.get().health) {
        Health::Failed(error) => Some(view! { <p class="mistake verbatim">{error}</p> }),
        _ => None,
    };
    view! {
        {error}
        <div class="row wrap">
            {button("", "Test", test)}
            <button type="button" on:click=toggle>{move || if standing.get().is_enabled { "Disable" } else { "Enable" }}</button>
            {more}
            {move || attempt.is_busy.get().then(Spinner)}
            <small role="status">{move || (tested.get() == Some(Health::Connected)).then_some("The test passed.")}</small>
        </div>
        {attempt.failure()}
        {question}
    }
    .into_any()
}
