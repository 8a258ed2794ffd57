//! How the connection stands, in the header.

use icondata_lu::{LuCircleAlert, LuCircleCheck, LuUnplug};
use leptos::prelude::*;

use crate::state::{App, Phase};
use crate::ui::widgets::{Icon, Spinner};

#[component]
pub fn ConnectionStatus() -> impl IntoView {
    let app = App::get();
    let status = move || {
        let (tone, word, icon) = match app.connection.phase.get() {
            Phase::Disconnected => ("idle", "Disconnected", Some(LuUnplug)),
            Phase::Connecting => ("input", "Connecting", None),
            Phase::Connected if app.connection.is_silent.get() => ("failed", "Not answering", Some(LuUnplug)),
            Phase::Connected => ("live", "Connected", Some(LuCircleCheck)),
            Phase::Failed(_) => ("failed", "Connection error", Some(LuCircleAlert)),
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
        <div class="connection row" role="status" aria-label="Connection">
            {status}
            <span class="cut on-wide">{move || app.connection.address.get().map(|server| server.short())}</span>
            <small class="on-wide">{version}</small>
        </div>
    }
}
