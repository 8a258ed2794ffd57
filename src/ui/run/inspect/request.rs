//! The request that starts a run, as curl and as Python.

use leptos::prelude::*;

use crate::agno::routes::Body;
use crate::agno::snippet::{self, TOKEN_VARIABLE};
use crate::state::Request;
use crate::ui::run::content::PlainText;
use crate::ui::widgets::{CopyButton, note};
use crate::words::t;

pub fn view(Request { server, call, is_exact }: Request) -> AnyView {
    let has_files = matches!(&call.body, Body::Form { files, .. } if !files.is_empty());
    let notes = [
        Some(t!(inspect.sends_again, variable = TOKEN_VARIABLE)),
        has_files.then(|| t!(inspect.needs_files).into()),
        (!is_exact).then(|| t!(inspect.options_unknown).into()),
    ];
    let section = |(title, text): (&'static str, String)| {
        let copied = text.clone();
        view! {
            <section class="box" aria-label=title>
                <div class="row">
                    <b>{title}</b>
                    <span class="end">
                        <CopyButton label=t!(inspect.copy_as, title) text=move || copied.clone() />
                    </span>
                </div>
                <div class="mono">
                    <PlainText text />
                </div>
            </section>
        }
    };
    let sections = [("curl", snippet::curl(&server, &call)), ("Python", snippet::python(&server, &call))].map(section);
    (note(notes.into_iter().flatten().collect::<Vec<_>>().join(" ")), sections).into_any()
}
