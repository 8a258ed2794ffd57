//! The request that starts a run, as curl and as Python.

use leptos::prelude::*;

use crate::agno::routes::Body;
use crate::agno::snippet::{self, TOKEN_VARIABLE};
use crate::state::Request;
use crate::ui::run::content::PlainText;
use crate::ui::widgets::{CopyButton, note};

pub fn view(Request { server, call, is_exact }: Request) -> AnyView {
    let has_files = matches!(&call.body, Body::Form { files, .. } if !files.is_empty());
    let notes = [
        Some(format!("Each sends the message again, and reads the token from {TOKEN_VARIABLE}.")),
        has_files.then(|| "Run it in a folder that holds the attached files.".into()),
        (!is_exact).then(|| "This request was not sent from this page, so its run options are not known.".into()),
    ];
    let section = |(title, text): (&'static str, String)| {
        let copied = text.clone();
        view! {
            <section class="box" aria-label=title>
                <div class="row">
                    <b>{title}</b>
                    <span class="end">
                        <CopyButton label=format!("Copy as {title}") text=move || copied.clone() />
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
