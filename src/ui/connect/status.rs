//! How the connection stands, in the header.

use icondata_lu::{LuCircleAlert, LuCircleCheck, LuUnplug};
use leptos::prelude::*;

use crate::state::{App, Phase};
use crate::ui::widgets::{Icon, Spinner};
use crate::words::t;

#[component]
pub fn ConnectionStatus() -> impl IntoView {
    let app = App::get();
    let status = move || {
        let (tone, word, icon) = match app.connection.phase.get() {
            Phase::Disconnected => ("idle", t!(common.disconnected), Some(LuUnplug)),
            Phase::Connecting => ("input", t!(connect.connecting), None),
            Phase::Connected if app.connection.is_silent.get() => ("failed", t!(connect.not_answering), Some(LuUnplug)),
            Phase::Connected => ("live", t!(common.connected), Some(LuCircleCheck)),
            Phase::Failed(_) => ("failed", t!(connect.connection_error), Some(LuCircleAlert)),
        };
        let glyph = icon.map_or_else(|| Spinner().into_any(), |icon| view! { <Icon icon /> }.into_any());
        view! {
            <span class=format!("status {tone}") title=word>
                {glyph}
                <span class="word">{word}</span>
            </span>
        }
    };
    let version = move || app.catalog().map(|catalog| format!("Agno {}", catalog.version.as_deref().unwrap_or("2")));
    view! {
        <div class="connection row" role="status" aria-label=t!(connect.connection)>
            {status}
            <span class="cut on-wide">{move || app.connection.address.get().map(|server| server.short())}</span>
            <small class="on-wide">{version}</small>
        </div>
    }
}
