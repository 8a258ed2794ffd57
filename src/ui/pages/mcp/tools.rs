//! The searchable list of all servers' tools.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::agno::manage::Server;
use crate::agno::registry::ToolSpec;
use crate::state::{is_match, use_page_query};
use crate::ui::managing::CurrentInventory;
use crate::ui::widgets::{Column, FilterBar, table, tag};
use crate::words::t;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ToolsQuery {
    search: String,
}

#[derive(Clone, PartialEq)]
struct Row {
    server: String,
    tool: ToolSpec,
    users: Vec<String>,
}

/// The tools of each server, and who uses them.
#[component]
pub fn Tools(servers: Memo<Vec<Server>>) -> impl IntoView {
    let inventory = CurrentInventory::get();
    let typed = use_page_query::<ToolsQuery>().text(|query| &mut query.search);
    let rows = Memo::new(move |_| {
        let mut rows = Vec::new();
        for server in servers.get() {
            for tool in server.tools {
                if is_match(&format!("{} {} {}", server.name, tool.name, tool.description), &typed.get()) {
                    let users = inventory.get().users_of(&server.name, &tool.name);
                    rows.push(Row { server: server.name.clone(), tool, users });
                }
            }
        }
        rows
    });
    let columns = vec![
        Column::new(t!(common.tool), |row: Row| tool_cell(row.tool)),
        Column::new(t!(common.server), |row: Row| row.server),
        Column::new(t!(mcp.used_by), |row: Row| users_cell(row.users)),
    ];
    let empty = Signal::derive(move || {
        if typed.with(String::is_empty) { t!(mcp.no_tools_have_been_discovered) } else { t!(mcp.no_tool_matches_that) }
    });
    view! {
        <section aria-label=t!(mcp.discovered_tools)>
            <FilterBar title=t!(mcp.discovered_tools) label=t!(common.search_tools) typed />
            {table(t!(mcp.discovered_tools), rows, columns, empty)}
        </section>
    }
}

fn tool_cell(tool: ToolSpec) -> impl IntoView {
    let signature = format!("({})", tool.signature());
    view! {
        <code>
            <b>{tool.name}</b>
            <span class="muted">{signature}</span>
        </code>
        <p class="clamp muted" dir="auto">
            {tool.description}
        </p>
    }
}

fn users_cell(users: Vec<String>) -> impl IntoView {
    view! { <span class="row wrap users">{users.into_iter().map(|name| tag("agent", name)).collect_view()}</span> }
}
