//! Filling in a server's form from the JSON that other MCP clients use.

use leptos::prelude::*;

use crate::agno::manage::{Pasted, PastedEntry, Server};
use crate::ui::managing::gaps::snippet;
use crate::ui::widgets::{Control, Field, Notice, Tone, button};
use crate::words::t;

/// JSON that lands in `address` by mistake is moved here. `fill` gets the name, address and headers.
pub fn paste_box(address: RwSignal<String>, fill: Callback<Server>) -> AnyView {
    let typed = RwSignal::new(String::new());
    let chosen = RwSignal::new(None::<Pasted>);
    let entries = Memo::new(move |_| typed.with(|typed| (!typed.trim().is_empty()).then(|| Pasted::parse_all(typed))));
    Effect::new(move || {
        if address.with(|text| Pasted::parse_all(text).is_ok()) {
            typed.set(address.get_untracked());
            address.set(String::new());
        }
    });
    let choose = move |pasted: Pasted| {
        if let PastedEntry::Http { url, headers } = pasted.entry.clone() {
            fill.run(Server { name: pasted.name.clone(), address: url, headers, ..Server::default() });
            // It may hold secrets, which the fields hide.
            typed.set(String::new());
        }
        chosen.set(Some(pasted));
    };
    Effect::new(move || match entries.get() {
        Some(Ok(mut entries)) if entries.len() == 1 => choose(entries.remove(0)),
        Some(_) => chosen.set(None),
        None => chosen.update(|chosen| _ = chosen.take_if(|one| matches!(one.entry, PastedEntry::Refused { .. }))),
    });
    let choices = move || match entries.get()? {
        Err(why) => Some(
            view! {
                <p class="mistake" role="status">
                    {why.to_string()}
                </p>
            }
            .into_any(),
        ),
        Ok(entries) if entries.len() > 1 => {
            let choice = |one: Pasted| button("", one.name.clone(), move || choose(one.clone()));
            Some(
                view! {
                    <div class="row wrap">
                        <small>{t!(mcp.which_entry)}</small>
                        {entries.into_iter().map(choice).collect_view()}
                    </div>
                }
                .into_any(),
            )
        }
        Ok(_) => None,
    };
    let outcome = move || match chosen.get()?.entry {
        PastedEntry::Refused { why, python } => Some(
            view! {
                <Notice tone=Tone::Error>
                    <p>{why.to_string()}</p>
                    {snippet(python)}
                </Notice>
            }
            .into_any(),
        ),
        PastedEntry::Http { headers, .. } => {
            let empty: Vec<_> =
                headers.into_iter().filter(|(_, value)| value.is_empty()).map(|(name, _)| name).collect();
            let rest = (!empty.is_empty()).then(|| (" ", t!(mcp.enter_missing_values, headers = empty.join(", "))));
            Some(view! { <small role="status">{t!(mcp.the_form_is_filled_in)}{rest}</small> }.into_any())
        }
    };
    view! {
        <Field label=t!(mcp.or_paste_json) name="pasted" value=typed control=Control::Lines hint=t!(mcp.paste_hint) />
        {choices}
        {outcome}
    }
    .into_any()
}
