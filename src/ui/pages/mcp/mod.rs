//! The MCP page: the servers, and under them their tools.

mod paste;
mod server_form;
mod sign_in;
mod tool_form;
mod tools;

use icondata_lu::LuPlug;
use leptos::prelude::*;

use self::server_form::server_form;
use self::sign_in::{returning, sign_in_button};
use self::tool_form::tool_form;
use self::tools::Tools;
use crate::agno::manage::Server;
use crate::agno::registry::Toolkit;
use crate::state::Inventory;
use crate::ui::managing::actions::{health_tag, opener, switches};
use crate::ui::managing::gaps::gaps;
use crate::ui::managing::impact::{Ending, ending_dialog};
use crate::ui::managing::{CurrentInventory, inventory_page};
use crate::ui::widgets::{Icon, facts, note, tag};
use crate::words::t;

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

pub fn view() -> AnyView {
    inventory_page(t!(mcp.title), || Servers().into_any())
}

#[component]
fn Servers() -> impl IntoView {
    let inventory = CurrentInventory::get();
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
        <section aria-label=t!(mcp.configured_servers)>
            <div class="row toolbar">
                <h3>{t!(mcp.configured_servers)}</h3>
                {move || {
                    is_managed
                        .get()
                        .then(|| opener("end", t!(mcp.add_server), |close| server_form(Server::default(), close)))
                }}
            </div>
            {returning()}
            <div class="listings">
                <For each=names key=Clone::clone children=card />
            </div>
            {move || servers.with(Vec::is_empty).then(|| note(t!(mcp.no_servers)))}
            {gaps(t!(mcp.what_managing_adds))}
        </section>
        <Tools servers />
    }
}

fn server_card(server: Memo<Server>, is_managed: bool) -> AnyView {
    let about = move || {
        let Server { name, is_in_code, transport, address, tools, headers, state, .. } = server.get();
        let headers: Vec<_> = headers.into_iter().map(|(name, _)| name).collect();
        let users: Vec<_> = state.users.iter().map(|user| user.name.as_str()).collect();
        view! {
            <div class="row">
                <span class="face mcp">
                    <Icon icon=LuPlug />
                </span>
                <h4 class="cut">{name}</h4>
                <span class="end row">{is_managed.then(|| health_tag(&state))}</span>
            </div>
            {facts(
                vec![
                    (if transport == "stdio" { t!(mcp.command) } else { t!(common.address) }, address),
                    (t!(mcp.headers), headers.join(", ")),
                    (t!(mcp.used_by), users.join(", ")),
                ],
            )}
            <div class="row wrap labels">
                {is_managed.then(|| tag("mcp", if transport == "http" { "HTTP".into() } else { transport }))}
                {is_managed.then(|| tag("idle", if is_in_code { t!(mcp.code) } else { t!(mcp.added_here) }))}
                {tag("idle", t!(counts.tools, count = tools.len()))}
            </div>
        }
    };
    view! {
        <article class="box listing" aria-label=server.get_untracked().name>
            {about}
            {is_managed.then(|| controls(server))}
        </article>
    }
    .into_any()
}

fn controls(server: Memo<Server>) -> AnyView {
    let first_tool = move || server.with(|server| server.tools.first().map(|tool| tool.name.clone()));
    let can_call = Memo::new(move |_| first_tool().is_some() && server.with(|server| server.state.is_enabled));
    let call = move |close| tool_form(server.get(), first_tool().unwrap_or_default(), close);
    let calling = move || can_call.get().then(|| opener("", t!(mcp.call_a_tool), call));
    let editing = (!server.get_untracked().is_in_code).then(|| {
        let delete = move |close| ending_dialog(Ending::Delete, &server.get().name, server.get().state, close);
        (
            opener("", t!(common.edit), move |close| server_form(server.get(), close)),
            opener("danger", t!(common.delete), delete),
        )
    });
    let (sign_in, sign_in_failure) = sign_in_button(server);
    let name = Signal::derive(move || server.get().name);
    let state = Memo::new(move |_| server.get().state);
    (switches(name, state, (calling, sign_in, editing).into_any()), sign_in_failure).into_any()
}
