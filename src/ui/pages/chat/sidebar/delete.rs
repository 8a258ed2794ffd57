//! The question before sessions are deleted.

use leptos::prelude::*;

use super::naming::display_name;
use crate::agno::session::SessionEntry;
use crate::state::App;
use crate::ui::widgets::Confirmation;
use crate::words::t;

#[component]
pub fn DeleteDialog(doomed: Vec<SessionEntry>, on_close: Callback<()>) -> impl IntoView {
    let app = App::get();
    let title = t!(sidebar.delete_question, count = doomed.len());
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
    view! {
        <Confirmation title action=t!(common.delete) request=move || app.delete_sessions(doomed.clone()) on_close>
            <ul class="doomed box" tabindex="0" aria-label=t!(sidebar.sessions_to_delete)>
                {names}
            </ul>
            <p>{t!(sidebar.delete_is_final)}</p>
        </Confirmation>
    }
}
