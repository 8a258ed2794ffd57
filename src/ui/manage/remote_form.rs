//! The form of a remote A2A agent.

use leptos::prelude::*;

use super::Stock;
use super::actions::save;
use super::stored_form::id_field;
use crate::agno::manage::Remote;
use crate::state::App;
use crate::ui::widgets::{Attempt, Check, Control, Field, FormDialog, button};

pub fn remote_form(remote: Remote, on_close: Callback<()>) -> AnyView {
    let (app, attempt, is_new) = (App::get(), Attempt::default(), remote.standing.is_new());
    let title = if is_new { "Add a remote agent".into() } else { format!("Edit {}", remote.name) };
    let Remote { id, name, description, base_url, endpoint, card_url, auth_env, tags, aliases, .. } = remote.clone();
    let [id, name, description, base_url, endpoint, card_url, auth_env, tags, aliases, protocol] = [
        id,
        name,
        description,
        base_url,
        endpoint,
        card_url,
        auth_env,
        tags.join(", "),
        aliases.join(", "),
        "A2A".into(),
    ]
    .map(RwSignal::new);
    let is_enabled = RwSignal::new(is_new || remote.standing.is_enabled);
    let list =
        |typed: String| typed.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect();
    let edited = Callback::new(move |()| {
        let mut standing = remote.standing.clone();
        standing.is_enabled = is_enabled.get();
        Remote {
            id: id.get(),
            name: name.get(),
            description: description.get(),
            base_url: base_url.get(),
            endpoint: endpoint.get(),
            card_url: card_url.get(),
            auth_env: auth_env.get(),
            tags: list(tags.get()),
            aliases: list(aliases.get()),
            streams: remote.streams,
            standing,
        }
    });
    let read_card = move || {
        let call = edited.run(()).card();
        attempt.run(async move {
            let card = app.current_client()?.read(&call, Remote::parse).await?;
            let found = [card.name, card.description, card.endpoint, card.card_url, card.tags.join(", ")];
            for (field, text) in [name, description, endpoint, card_url, tags].into_iter().zip(found) {
                if field.try_get_untracked().is_some_and(|typed| typed.trim().is_empty()) {
                    field.set(text);
                }
            }
            Ok(())
        });
    };
    let allowed = Stock::get()
        .get_untracked()
        .managed
        .as_ref()
        .map(|managed| managed.remotes.auth_env.clone())
        .unwrap_or_default();
    let variables =
        [(String::new(), "No token".into())].into_iter().chain(allowed.into_iter().map(|name| (name.clone(), name)));
    let variables = Control::Choice(variables.collect());
    let on_submit = Callback::new(move |()| save(app, attempt, edited.run(()).save(), on_close));
    view! {
        <FormDialog title action="Save" attempt on_submit on_close>
            <Field label="Base URL" name="base_url" value=base_url />
            <Field label="Card URL" name="card_url" value=card_url hint="If it is not at the usual place" />
            <Field label="Token variable" name="auth_env" value=auth_env control=variables hint="One that the operator listed in auth_env" />
            <div class="row wrap">{button("", "Read agent card", read_card)}<small>"Fills in the fields that are empty"</small></div>
            <div class="pair"><Field label="Name" name="name" value=name />{id_field(id, name, is_new)}</div>
            <Field label="Description" name="description" value=description />
            <div class="pair">
                <Field label="Endpoint" name="endpoint" value=endpoint />
                <Field label="Protocol" name="protocol" value=protocol control=Control::Fixed />
            </div>
            <div class="pair">
                <Field label="Tags" name="tags" value=tags hint="With commas between" />
                <Field label="Aliases" name="aliases" value=aliases hint="With commas between" />
            </div>
            <Check label="Enabled" value=is_enabled />
        </FormDialog>
    }
    .into_any()
}
