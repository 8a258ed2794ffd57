//! The form of an MCP server on HTTP.

use icondata_lu::LuX;
use leptos::prelude::*;

use super::actions::save;
use crate::agno::manage::Server;
use crate::state::App;
use crate::ui::widgets::{Attempt, Check, Control, Field, FormDialog, IconButton, button};

/// A header's name and value, and whether the server has a value for it.
type Header = (RwSignal<String>, RwSignal<String>, bool);

pub fn server_form(server: Server, on_close: Callback<()>) -> AnyView {
    let (app, attempt, is_new) = (App::get(), Attempt::default(), server.standing.is_new());
    let title = if is_new { "Add an MCP server".into() } else { format!("Edit {}", server.name) };
    let [name, url, timeout] =
        [&server.name, &server.address, &server.timeout_seconds].map(|text| RwSignal::new(text.clone()));
    let is_enabled = RwSignal::new(is_new || server.standing.is_enabled);
    let owner = Owner::current().unwrap_or_default();
    let header =
        move |name: String| owner.with(|| (RwSignal::new(name.clone()), RwSignal::default(), !name.is_empty()));
    let headers = RwSignal::<Vec<Header>>::new(server.headers.iter().map(|(name, _)| header(name.clone())).collect());
    let on_submit = Callback::new(move |()| {
        let mut edited =
            Server { name: name.get(), address: url.get(), timeout_seconds: timeout.get(), ..server.clone() };
        edited.headers = headers.get().into_iter().map(|(name, value, _)| (name.get(), value.get())).collect();
        edited.standing.is_enabled = is_enabled.get();
        save(app, attempt, edited.save(), on_close);
    });
    let row = move |(name, value, is_stored): Header| {
        view! {
            <div class="row">
                <input aria-label="Header name" placeholder="Authorization" spellcheck="false" bind:value=name />
                <input type="password" aria-label="Header value" autocomplete="off" placeholder=if is_stored { "Set. Type to replace it" } else { "Value" } bind:value=value />
                <IconButton icon=LuX label="Remove header" on_click=move |_| headers.update(|all| all.retain(|other| other.0 != name)) />
            </div>
        }
    };
    view! {
        <FormDialog title action="Save" attempt on_submit on_close>
            <Field label="Name" name="name" value=name control=if is_new { Control::Line } else { Control::Fixed } />
            <Field label="Address" name="url" value=url hint="Streamable HTTP. Servers on stdio are declared in Python" />
            <fieldset class="question headers">
                <legend>"Headers"</legend>
                <For each=move || headers.get() key=|header| header.0 children=row />
                <div class="row wrap">
                    {button("", "Add header", move || headers.update(|all| all.push(header(String::new()))))}
                    <small>"Values are never shown again, and are dropped if the host changes"</small>
                </div>
                {attempt.mistake("headers")}
            </fieldset>
            <Field label="Tool timeout" name="timeout_seconds" value=timeout hint="In seconds" />
            <Check label="Enabled" value=is_enabled />
        </FormDialog>
    }
    .into_any()
}
