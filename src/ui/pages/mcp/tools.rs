//! The searchable list of all servers' tools.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::agno::manage::Server;
use crate::agno::registry::ToolSpec;
use crate::state::{is_match, use_page_query};
use crate::ui::managing::CurrentInventory;
use crate::ui::widgets::{note, search_box, tag};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ToolsQuery {
    search: String,
}

/// The tools of each server, and who uses them.
#[component]
pub fn Tools(servers: Memo<Vec<Server>>) -> impl IntoView {
    let inventory = CurrentInventory::get();
    let typed = use_page_query::<ToolsQuery>().text(|query| &mut query.search);
    let group = move |server: &Server| {
        let is_wanted =
            |tool: &&ToolSpec| is_match(&format!("{} {} {}", server.name, tool.name, tool.description), &typed.get());
        let row = |tool: &ToolSpec| {
            let users = inventory.get().users_of(&server.name, &tool.name);
            view! {
                <li>
                    <div class="row wrap">
                        <code>
                            <b>{tool.name.clone()}</b>
                            <span class="muted">{format!("({})", tool.signature())}</span>
                        </code>
                        <span class="row wrap users">
                            {users.into_iter().map(|name| tag("agent", name)).collect_view()}
                        </span>
                    </div>
                    <p class="clamp muted" dir="auto">
                        {tool.description.clone()}
                    </p>
                </li>
            }
        };
        let rows = server.tools.iter().filter(is_wanted).map(row).collect_view();
        let name = server.name.clone();
        (!rows.is_empty()).then(|| {
            view! {
                <h4>{name.clone()}</h4>
                <ul class="task-list" aria-label=name>
                    {rows}
                </ul>
            }
            .into_any()
        })
    };
    let groups = move || match servers.with(|all| all.iter().filter_map(group).collect::<Vec<_>>()) {
        groups if groups.is_empty() => {
            note(if typed.get().is_empty() { "No tools have been discovered." } else { "No tool matches that." })
        }
        groups => groups.into_any(),
    };
    view! {
        <section aria-label="Discovered tools">
            <div class="row wrap toolbar">
                <h3>"Discovered tools"</h3>
                {search_box("Search tools", "Search tools", typed)}
            </div>
            {groups}
        </section>
    }
}
