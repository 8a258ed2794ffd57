//! The question before sessions are deleted.

use leptos::prelude::*;

use super::naming::display_name;
use crate::agno::session::SessionEntry;
use crate::state::App;
use crate::ui::widgets::figures::count;
use crate::ui::widgets::{Attempt, FormDialog, Intent};

#[component]
pub fn DeleteDialog(doomed: Vec<SessionEntry>, on_close: Callback<()>) -> impl IntoView {
    let app = App::get();
    let title = format!("Delete {}?", count(doomed.len(), "session"));
    let names = doomed
        .iter()
        .map(|entry| {
            view! {
                <li class="cut" dir="auto">
                    {display_name(entry)}
                </li>
            }
        })
        .collect_view();
    let attempt = Attempt::default();
    let on_submit = Callback::new(move |()| {
        let doomed = doomed.clone();
        attempt.run(async move { app.delete_sessions(doomed).await.map(|()| _ = on_close.try_run(())) });
    });
    view! {
        <FormDialog title action="Delete" intent=Intent::Destroy attempt on_submit on_close>
            <ul class="doomed box" tabindex="0" aria-label="Sessions to delete">
                {names}
            </ul>
            <p>"The conversations are removed from the server. This cannot be undone."</p>
        </FormDialog>
    }
}
