//! What can be done with a server, a remote agent or a stored one.

use leptos::prelude::*;

use crate::agno::manage::{Health, Standing};
use crate::agno::routes::Call;
use crate::model::Status;
use crate::state::App;
use crate::ui::widgets::{Attempt, FormDialog, Look, Spinner, StatusTag, button};

/// Makes the call, and then closes the dialog.
pub fn save(app: App, attempt: Attempt, call: Call, on_close: Callback<()>) {
    attempt.run(async move { app.change(call).await.map(|_| _ = on_close.try_run(())) });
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

pub fn delete_dialog(name: &str, used_by: &[String], call: Call, on_close: Callback<()>) -> AnyView {
    let (app, attempt) = (App::get(), Attempt::default());
    let on_submit = Callback::new(move |()| save(app, attempt, call.clone(), on_close));
    let users = match used_by {
        [] => "No agent or team uses it.".into(),
        users => format!("It is used by {}.", users.join(", ")),
    };
    view! {
        <FormDialog title=format!("Delete {name}?") action="Delete" attempt on_submit on_close>
            <p>{users}" Its past sessions stay on the server."</p>
        </FormDialog>
    }
    .into_any()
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

/// Test and Enable, then `more`, and under them how the last one went.
pub fn switches(standing: Memo<Standing>, more: AnyView) -> AnyView {
    let (app, attempt, has_passed) = (App::get(), Attempt::default(), RwSignal::new(false));
    let test = move || {
        has_passed.set(false);
        let call = standing.get_untracked().test();
        attempt.run(async move {
            let reply = app.change(call).await?;
            has_passed.try_set(Health::parse(&reply) == Some(Health::Connected));
            Ok(())
        });
    };
    let toggle = move |_| {
        has_passed.set(false);
        let call = standing.with_untracked(|standing| standing.enable(!standing.is_enabled));
        attempt.run(async move { app.change(call).await.map(drop) });
    };
    let error = move || match standing.get().health {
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
            <small role="status">{move || has_passed.get().then_some("The test passed.")}</small>
        </div>
        {attempt.failure()}
    }
    .into_any()
}
