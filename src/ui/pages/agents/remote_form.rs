//! The form of a remote A2A agent.

use leptos::prelude::*;

use super::stored_fields::id_field;
use crate::agno::manage::Remote;
use crate::state::App;
use crate::ui::managing::CurrentInventory;
use crate::ui::managing::impact::Warning;
use crate::ui::managing::saving::{save, save_edit, users_now};
use crate::ui::widgets::{Attempt, Check, Control, Field, FormDialog, button};
use crate::words::t;

pub fn remote_form(before: Remote, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    let warning = Warning::default();
    let is_new = before.state.is_new();
    let title = if is_new { t!(agents.add_a_remote_agent).into() } else { t!(common.edit_name, name = before.name) };
    let field = |text: &String| RwSignal::new(text.clone());
    let id = field(&before.id);
    let name = field(&before.name);
    let description = field(&before.description);
    let base_url = field(&before.base_url);
    let endpoint = field(&before.endpoint);
    let card_url = field(&before.card_url);
    let auth_env = field(&before.auth_env);
    let tags = field(&before.tags.join(", "));
    let aliases = field(&before.aliases.join(", "));
    let is_enabled = RwSignal::new(is_new || before.state.is_enabled);
    let edition = RwSignal::new(before.state.edition);
    let before = StoredValue::new(before);
    let edited = move || {
        let list =
            |typed: String| typed.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect();
        let mut remote = Remote {
            id: id.get(),
            name: name.get(),
            description: description.get(),
            base_url: base_url.get(),
            endpoint: endpoint.get(),
            card_url: card_url.get(),
            auth_env: auth_env.get(),
            tags: list(tags.get()),
            aliases: list(aliases.get()),
            ..before.get_value()
        };
        remote.state.is_enabled = is_enabled.get();
        remote.state.edition = edition.get_untracked();
        remote
    };

    // What the old address led to must not be saved with a new one. What the user typed stays.
    let from_card = StoredValue::new(vec![(endpoint, endpoint.get_untracked()), (card_url, card_url.get_untracked())]);
    let forget_card = move || {
        for (field, text) in from_card.try_update_value(std::mem::take).unwrap_or_default() {
            if field.get_untracked() == text {
                field.set(String::new());
            }
        }
    };
    Effect::watch(move || base_url.get(), move |_, _, _| forget_card(), false);
    let read_card = move || {
        let call = edited().card();
        let asked_at = base_url.get();
        attempt.run(async move {
            let card: Remote = app.current_client()?.get(&call).await?;
            if base_url.try_get_untracked() != Some(asked_at) {
                return Ok(());
            }
            forget_card();
            let found = [card.name, card.description, card.endpoint, card.card_url, card.tags.join(", ")];
            for (field, text) in [name, description, endpoint, card_url, tags].into_iter().zip(found) {
                if field.with_untracked(|typed| typed.trim().is_empty()) {
                    field.set(text.clone());
                    from_card.update_value(|filled| filled.push((field, text)));
                }
            }
            Ok(())
        });
    };

    let on_submit = Callback::new(move |()| {
        let remote = edited();
        let before = before.get_value();
        if is_new {
            return attempt.run(save(app, remote.add(), on_close));
        }
        let needs_warning = before.state.is_enabled && !remote.state.is_enabled && !warning.is_raised();
        save_edit(attempt, edition, async move {
            if needs_warning && warning.raise(users_now(app, &before.state).await?, t!(agents.will_be_disabled).into())
            {
                return Ok(());
            }
            save(app, remote.save(&before), on_close).await
        });
    });
    let mut variables = vec![(String::new(), t!(agents.no_token).into())];
    if let Ok(managed) = &CurrentInventory::get().get_untracked().managed {
        variables.extend(managed.remotes.auth_env.iter().map(|name| (name.clone(), name.clone())));
    }
    view! {
        <FormDialog title action=warning.action() attempt on_submit on_close>
            <Field label=t!(agents.base_url) name="base_url" value=base_url />
            <Field label=t!(agents.card_url) name="card_url" value=card_url hint=t!(agents.card_url_hint) />
            <Field
                label=t!(agents.token_variable)
                name="auth_env"
                value=auth_env
                control=Control::Choice(variables)
                hint=t!(agents.token_variable_hint)
            />
            <div class="row wrap">
                {button("", t!(agents.read_agent_card), read_card)}<small>{t!(agents.fills_empty_fields)}</small>
            </div>
            <div class="pair">
                <Field label=t!(common.name) name="name" value=name />
                {id_field(id, name, is_new)}
            </div>
            <Field label=t!(agents.description) name="description" value=description />
            <Field label=t!(agents.endpoint) name="endpoint" value=endpoint hint=t!(agents.endpoint_hint) />
            <div class="pair">
                <Field label=t!(agents.tags) name="tags" value=tags hint=t!(agents.with_commas_between) />
                <Field label=t!(agents.aliases) name="aliases" value=aliases hint=t!(agents.with_commas_between) />
            </div>
            <Check label=t!(common.enabled) value=is_enabled />
            {warning.view(move || drop(edited()))}
        </FormDialog>
    }
    .into_any()
}
