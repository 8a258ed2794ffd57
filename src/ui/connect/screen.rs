//! What the centre shows until a server has answered.

use leptos::prelude::*;

use super::form::ServerForm;
use super::problem::ProblemNotice;
use crate::state::{App, Phase};
use crate::ui::widgets::{button, pick_recording, waiting};
use crate::words::t;

#[component]
pub fn ConnectScreen() -> impl IntoView {
    let app = App::get();
    let outcome = move || match app.connection.phase.get() {
        Phase::Connecting => waiting(t!(common.asking_the_server)),
        Phase::Failed(problem) => view! { <ProblemNotice problem /> }.into_any(),
        Phase::Disconnected | Phase::Connected => ().into_any(),
    };
    view! {
        <div class="page">
            <div class="welcome narrow">
                <h2>{t!(connect.connect_to_an_agentos)}</h2>
                <p class="muted">{t!(connect.talks_directly)}</p>
                <ServerForm />
                {outcome}
                <div class="no-server">
                    <p class="muted">{t!(connect.no_server_at_hand)}</p>
                    <div class="row wrap">
                        {button("", t!(common.watch_the_demo), move || app.play_demo())}
                        {button("", t!(common.open_a_recording), pick_recording)}
                    </div>
                </div>
            </div>
        </div>
    }
}
