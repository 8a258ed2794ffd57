//! The MCP page: the servers, and under them their tools.

use icondata_lu::LuPlug;
use leptos::prelude::*;

use super::actions::{delete_dialog, health_tag, opener, switches};
use super::server_form::server_form;
use super::tools::Tools;
use super::{Stock, gaps};
use crate::agno::manage::Server;
use crate::agno::registry::Toolkit;
use crate::state::Inventory;
use crate::ui::widgets::figures::count;
use crate::ui::widgets::{Icon, facts, note, tag};

/// Without the management API, the registry gives each one's name and tools.
fn servers_of(inventory: &Inventory) -> Vec<Server> {
    let registered = |toolkit: &Toolkit| Server {
        name: toolkit.name.clone(),
        tools: toolkit.tools.clone(),
        is_in_code: true,
        ..Server::default()
    };
    match &inventory.managed {
        Ok(managed) => managed.servers.clone(),
        Err(_) => inventory.registry.iter().flat_map(|registry| registry.mcp_servers()).map(registered).collect(),
    }
}

#[component]
pub fn Servers() -> impl IntoView {
    let inventory = Stock::get();
    let servers = Memo::new(move |_| servers_of(&inventory.get()));
    let is_managed = Memo::new(move |_| inventory.get().managed.is_ok());
    let names = move || {
        servers.with(|all| all.iter().map(|server| (server.name.clone(), is_managed.get())).collect::<Vec<_>>())
    };
    let card = move |(name, is_managed): (String, bool)| {
        server_card(
            Memo::new(move |_| {
                servers.with(|all| all.iter().find(|server| server.name == name).cloned()).unwrap_or_default()
            }),
            is_managed,
        )
    };
    view! {
        <section aria-label="Configured servers">
            <div class="row toolbar">
                <h3>"Configured servers"</h3>
                {move || is_managed.get().then(|| opener("end", "Add server", |close| server_form(Server::default(), close)))}
            </div>
            <div class="listings"><For each=names key=Clone::clone children=card /></div>
            {move || servers.with(Vec::is_empty).then(|| note("This AgentOS lists no MCP servers."))}
            {gaps("add, test and edit MCP servers")}
        </section>
        <Tools servers />
    }
}

fn server_card(server: Memo<Server>, is_managed: bool) -> AnyView {
    let about = move || {
        let Server { name, is_in_code, transport, address, tools, headers, standing, .. } = server.get();
        let headers: Vec<_> = headers.into_iter().map(|(name, _)| name).collect();
        view! {
            <div class="row">
                <span class="face mcp"><Icon icon=LuPlug /></span>
                <h4 class="cut">{name}</h4>
                <span class="end row">{is_managed.then(|| health_tag(&standing))}</span>
            </div>
            {facts(vec![
                (if transport == "stdio" { "Command" } else { "Address" }, address),
                ("Headers", headers.join(", ")),
                ("Used by", standing.used_by.join(", ")),
            ])}
            <div class="row wrap labels">
                {is_managed.then(|| tag("mcp", if transport == "http" { "HTTP".into() } else { transport }))}
                {tag("idle", if is_in_code { "Code" } else { "Added here" })}
                {tag("idle", count(tools.len(), "tool"))}
            </div>
        }
    };
    let editing = (!server.get_untracked().is_in_code).then(|| {
        let delete = move |close| {
            server.with(|server| delete_dialog(&server.name, &server.standing.used_by, server.standing.delete(), close))
        };
        (opener("", "Edit", move |close| server_form(server.get(), close)), opener("danger", "Delete", delete))
    });
    view! {
        <article class="box listing" aria-label=server.get_untracked().name>
            {about}
            {is_managed.then(|| switches(Memo::new(move |_| server.get().standing), editing.into_any()))}
        </article>
    }
    .into_any()
}
