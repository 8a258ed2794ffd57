//! The form of an MCP server on HTTP.

use icondata_lu::LuX;
use leptos::prelude::*;

use super::paste::paste_box;
use crate::agno::manage::{Impact, Server};
use crate::state::App;
use crate::ui::managing::impact::Warning;
use crate::ui::managing::saving::{save, save_edit};
use crate::ui::widgets::{Attempt, Check, Control, Field, FormDialog, IconButton, button};
use crate::words::t;

#[derive(Clone, Copy)]
struct Header {
    name: RwSignal<String>,
    value: RwSignal<String>,
}

pub fn server_form(before: Server, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    let warning = Warning::default();
    let is_new = before.state.is_new();
    let title = if is_new { t!(mcp.add_an_mcp_server).into() } else { t!(common.edit_name, name = before.name) };
    let name = RwSignal::new(before.name.clone());
    let url = RwSignal::new(before.address.clone());
    let timeout = RwSignal::new(before.timeout_seconds.clone());
    let is_enabled = RwSignal::new(is_new || before.state.is_enabled);
    let edition = RwSignal::new(before.state.edition);
    // A row is made in an event handler, which owns nothing.
    let owner = StoredValue::new(Owner::current().unwrap_or_default());
    let header = move |(name, value)| {
        owner.get_value().with(|| Header { name: RwSignal::new(name), value: RwSignal::new(value) })
    };
    let headers = RwSignal::<Vec<Header>>::new(before.headers.iter().cloned().map(header).collect());
    let before = StoredValue::new(before);
    let edited = move || {
        let mut server = Server {
            name: name.get(),
            address: url.get(),
            timeout_seconds: timeout.get(),
            headers: headers.get().into_iter().map(|header| (header.name.get(), header.value.get())).collect(),
            ..before.get_value()
        };
        server.state.is_enabled = is_enabled.get();
        server.state.edition = edition.get_untracked();
        server
    };
    let on_submit = Callback::new(move |()| {
        let server = edited();
        let before = before.get_value();
        if let Some(name) = server.repeated_header() {
            return attempt.mistakes.set(vec![("headers".into(), t!(mcp.repeated_header, name))]);
        }
        if is_new {
            return attempt.run(save(app, server.add(), on_close));
        }
        let is_warned = warning.is_raised();
        save_edit(attempt, edition, async move {
            if !is_warned {
                let Impact { users, error } = app.current_client()?.get(&server.try_edit(&before)).await?;
                if warning.raise(users, error.unwrap_or_else(|| t!(mcp.edit_loses_tools).into())) {
                    return Ok(());
                }
            }
            save(app, server.save(&before), on_close).await
        });
    });
    let row = move |Header { name, value }| {
        let is_stored = move || {
            let is_this = |(stored, _): &(String, String)| stored.eq_ignore_ascii_case(name.get().trim());
            before.with_value(|before| !before.is_locked && before.headers.iter().any(is_this))
        };
        let placeholder = move || if is_stored() { t!(common.secret_is_set) } else { t!(mcp.value) };
        view! {
            <div class="row">
                <input aria-label=t!(mcp.header_name) placeholder="Authorization" spellcheck="false" bind:value=name />
                <input
                    type="password"
                    aria-label=t!(mcp.header_value)
                    autocomplete="off"
                    placeholder=placeholder
                    bind:value=value
                />
                <IconButton
                    icon=LuX
                    label=t!(mcp.remove_header)
                    on_click=move |_| headers.update(|all| all.retain(|other| other.name != name))
                />
            </div>
        }
    };
    let fill = Callback::new(move |pasted: Server| {
        if !pasted.name.is_empty() {
            name.set(pasted.name);
        }
        url.set(pasted.address);
        headers.set(pasted.headers.into_iter().map(header).collect());
    });
    view! {
        <FormDialog title action=warning.action() attempt on_submit on_close>
            <Field
                label=t!(common.name)
                name="name"
                value=name
                control=if is_new { Control::Line } else { Control::Fixed }
            />
            <Field label=t!(common.address) name="url" value=url hint=t!(mcp.address_hint) />
            <fieldset class="question headers">
                <legend>{t!(mcp.headers)}</legend>
                <For each=move || headers.get() key=|header| header.name children=row />
                <div class="row wrap">
                    {button("", t!(mcp.add_header), move || headers.update(|all| all.push(header(Default::default()))))}
                    <small>{t!(mcp.values_are_stored_encrypted)}</small>
                </div>
                {attempt.mistake("headers")}
            </fieldset>
            <Field label=t!(mcp.tool_timeout) name="timeout_seconds" value=timeout hint=t!(mcp.timeout_hint) />
            <Check label=t!(common.enabled) value=is_enabled />
            {is_new.then(|| paste_box(url, fill))}
            {warning.view(move || drop(edited()))}
        </FormDialog>
    }
    .into_any()
}
