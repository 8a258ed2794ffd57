//! What the centre shows until a server has answered.

use leptos::prelude::*;

use super::form::ServerForm;
use super::problem::ProblemNotice;
use crate::state::{App, Phase};
use crate::ui::widgets::{button, pick_recording, waiting};

#[component]
pub fn ConnectScreen() -> impl IntoView {
    let app = App::get();
    let outcome = move || match app.connection.phase.get() {
        Phase::Connecting => waiting("Asking the server what it has"),
        Phase::Failed(problem) => view! { <ProblemNotice problem /> }.into_any(),
        Phase::Disconnected | Phase::Connected => ().into_any(),
    };
    view! {
        <div class="page">
            <div class="welcome narrow">
                <h2>"Connect to an AgentOS"</h2>
                <p class="muted">"Runlane talks to your server straight from this browser."</p>
                <ServerForm />
                {outcome}
                <div class="no-server">
                    <p class="muted">"No server at hand? A recording needs none."</p>
                    <div class="row wrap">
                        {button("", "Watch the demo", move || app.play_demo())}
                        {button("", "Open a recording", pick_recording)}
                    </div>
                </div>
            </div>
        </div>
    }
}
