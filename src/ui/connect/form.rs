//! The form that takes a server's address and token.

use leptos::prelude::*;

use crate::agno::address::{Address, parse_token};
use crate::state::App;
use crate::words::t;

const SUGGESTED: [&str; 2] = ["localhost:7777", "localhost:9001"];

/// With `token_only`, asks for a new token for the current server.
#[component]
pub fn ServerForm(#[prop(optional)] token_only: bool) -> impl IntoView {
    let app = App::get();
    let deployment = app.deployment.get_value();
    let address = RwSignal::new(String::new());
    let token = RwSignal::new(String::new());
    let remember = RwSignal::new(false);
    let mistake = RwSignal::new(None);
    Effect::new(move || {
        let known = app.connection.address.get().or(app.settings.recent_servers.get_untracked().into_iter().next());
        let known = known.or(app.deployment.get_value().server);
        address.set(known.map_or(SUGGESTED[0].into(), |server| server.short()));
    });
    let with_token = Memo::new(move |_| Address::parse(&address.get()).ok().filter(|server| app.has_token(server)));
    Effect::new(move || {
        if let Some(server) = with_token.get() {
            remember.set(app.remembers_token(&server));
        }
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let parsed = Address::parse(&address.get()).and_then(|server| Ok((server, parse_token(&token.get())?)));
        mistake.set(parsed.as_ref().err().map(ToString::to_string));
        if let Ok((server, clean)) = parsed {
            token.set(String::new());
            app.connect(server, &clean, remember.get());
        }
    };
    let suggestions = move || {
        let known = app.settings.recent_servers.get().into_iter().chain(app.deployment.get_value().server);
        let mut all: Vec<String> = Vec::new();
        for server in known.map(|server| server.short()).chain(SUGGESTED.map(String::from)) {
            all.extend((!all.contains(&server)).then_some(server));
        }
        all.into_iter().map(|server| view! { <option value=server></option> }).collect_view()
    };
    let token_hint = move || {
        app.connection.phase.track();
        let is_set = Address::parse(&address.get()).is_ok_and(|server| app.has_token(&server));
        if token_only {
            t!(connect.paste_a_token)
        } else if is_set {
            t!(common.secret_is_set)
        } else {
            t!(common.optional)
        }
    };
    let can_disconnect = move || !token_only && !deployment.pinned && app.connection.address.with(Option::is_some);
    view! {
        <form class="server-form" class:inline=token_only on:submit=submit>
            {(!token_only)
                .then(|| {
                    view! {
                        <label class="field">
                            <span>{t!(connect.server_address)}</span>
                            <input
                                bind:value=address
                                list="servers"
                                readonly=deployment.pinned
                                inputmode="url"
                                autocapitalize="off"
                                spellcheck="false"
                            />
                            <datalist id="servers">{suggestions}</datalist>
                        </label>
                    }
                })}
            <label class="field">
                <span>{t!(connect.token)}</span>
                <input type="password" bind:value=token placeholder=token_hint autocomplete="off" />
            </label>
            <label class="check">
                <input type="checkbox" bind:checked=remember />
                {t!(connect.remember_on_this_device)}
            </label>
            {move || {
                mistake
                    .get()
                    .map(|mistake| {
                        view! {
                            <p class="mistake" role="alert">
                                {mistake}
                            </p>
                        }
                    })
            }}
            <div class="row">
                <button class="main">{t!(connect.connect)}</button>
                <Show when=can_disconnect>
                    <button type="button" on:click=move |_| app.disconnect()>
                        {t!(connect.disconnect)}
                    </button>
                </Show>
            </div>
        </form>
    }
}
