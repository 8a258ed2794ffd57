//! Why a server cannot be used, and what to do about it.

use leptos::prelude::*;

use super::form::ServerForm;
use crate::state::{App, Problem};
use crate::ui::widgets::{CopyButton, Notice, Tone, button};
use crate::words::t;

#[component]
pub fn ProblemNotice(problem: Problem) -> impl IntoView {
    let snippet = |line: String| {
        view! {
            <div class="snippet">
                <code>{line.clone()}</code>
                <CopyButton label=t!(connect.copy_this_line) text=move || line.clone() />
            </div>
        }
    };
    view! {
        <Notice tone=Tone::Error>
            <b>{problem.cause}</b>
            <p>{problem.fix}</p>
            {problem.snippets.into_iter().map(snippet).collect_view()}
        </Notice>
    }
}

/// Above a chat whose server can no longer be used.
pub fn trouble_view(problem: Problem) -> AnyView {
    let app = App::get();
    let remedy = match problem.needs_token {
        true => view! { <ServerForm token_only=true /> }.into_any(),
        false => button("", t!(common.try_again), move || app.discover()),
    };
    view! {
        <div class="trouble column">
            <ProblemNotice problem />
            {remedy}
        </div>
    }
    .into_any()
}
