//! The Agents and MCP pages.

mod actions;
mod agents;
mod card;
mod detail;
mod gaps;
mod impact;
mod paste;
mod picker;
mod remote_form;
mod server_form;
mod servers;
mod sign_in;
mod stored_fields;
mod stored_form;
mod tool_form;
mod tools;

use std::sync::Arc;

use icondata_lu::LuRefreshCw;
use leptos::prelude::*;

use super::widgets::{IconButton, waiting};
use crate::state::{App, Inventory, Page};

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
