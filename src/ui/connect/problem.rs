use leptos::prelude::*;

use crate::state::Problem;
use crate::ui::widgets::{CopyButton, Notice, Tone};

#[component]
pub fn ProblemNotice(problem: Problem) -> impl IntoView {
    let snippet = |line: String| {
        view! { <div class="snippet"><code>{line.clone()}</code><CopyButton label="Copy this line" text=move || line.clone() /></div> }
    };
    view! {
        <Notice tone=Tone::Error>
            <b>{problem.cause}</b>
            <p>{problem.fix}</p>
            {problem.snippets.into_iter().map(snippet).collect_view()}
        </Notice>
    }
}
