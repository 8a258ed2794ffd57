//! The Agents and MCP pages.

mod actions;
mod agents;
mod detail;
mod remote_form;
mod server_form;
mod servers;
mod stored_form;
mod tools;

use std::sync::Arc;

use icondata_lu::LuRefreshCw;
use leptos::prelude::*;

use super::widgets::{CopyButton, IconButton, Notice, Tone, waiting};
use crate::state::{App, Inventory, Page};

const TURN_ON: &str = "import runlane\napp = runlane.mount(agent_os, manage=True)";

/// The latest inventory. A page is shown only once there is one.
#[derive(Clone, Copy)]
struct Stock(Memo<Arc<Inventory>>);

impl Stock {
    fn get() -> Memo<Arc<Inventory>> {
        expect_context::<Self>().0
    }
}

#[component]
pub fn ManagePage(page: Page) -> impl IntoView {
    let app = App::get();
    let inventory = app.use_inventory();
    let is_read = Memo::new(move |_| inventory.with(Option::is_some));
    let body = move || {
        let Some(first) = is_read.get().then(|| inventory.get_untracked()).flatten() else {
            return waiting("Asking the server what it has");
        };
        provide_context(Stock(Memo::new(move |_| inventory.get().unwrap_or_else(|| Arc::clone(&first)))));
        untrack(|| if page == Page::Agents { agents::Agents().into_any() } else { servers::Servers().into_any() })
    };
    view! {
        <div class="page">
            <div class="manage">
                <div class="row">
                    <h2>{if page == Page::Agents { "Agents" } else { "MCP servers" }}</h2>
                    <IconButton icon=LuRefreshCw label="Refresh" on_click=move |_| app.discover() />
                </div>
                {body}
            </div>
        </div>
    }
}

/// Why part of a page is missing. `what` is what the management API would add.
fn gaps(what: &'static str) -> AnyView {
    let inventory = Stock::get();
    let warn = |text: String| view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any();
    let view = move || {
        let inventory = inventory.get();
        let lists = inventory
            .catalog
            .gaps
            .iter()
            .map(|(kind, error)| format!("The {}s could not be listed. {error}", kind.name()));
        let registry =
            inventory.registry.as_ref().err().map(|error| format!("The registry could not be read. {error}"));
        let managed = inventory.managed.as_ref().err().map(|error| match error.status() {
            Some(404) => view! {
                <div class="box hint">
                    <p>{format!("To {what}, serve your AgentOS with the management API on:")}</p>
                    <div class="snippet"><code class="verbatim">{TURN_ON}</code><CopyButton label="Copy these lines" text=|| TURN_ON.to_owned() /></div>
                </div>
            }
            .into_any(),
            _ => warn(format!("You cannot {what}. {error}")),
        });
        lists.chain(registry).map(warn).chain(managed).collect_view()
    };
    view.into_any()
}
