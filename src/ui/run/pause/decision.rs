//! How a pause was answered.

use icondata_lu::LuUserCheck;
use leptos::prelude::*;

use crate::agno::pause::Verdict;
use crate::json::Shape;
use crate::ui::widgets::Icon;
use crate::words::t;

/// What the user answered to a workflow's question.
#[component]
pub fn DecisionView(step: String, question: Option<String>, verdict: Verdict) -> impl IntoView {
    let answer = match verdict {
        Verdict::Approved => t!(pause.approved).into(),
        Verdict::Rejected { note } => note.map_or(t!(pause.rejected).into(), |note| t!(common.rejected_note, note)),
        Verdict::Answered(value) => match value.json().shape() {
            Shape::Array => value.json().texts().join(", "),
            Shape::Object => {
                let fields = value.json().fields();
                fields.iter().map(|(key, value)| format!("{key}: {}", value.display())).collect::<Vec<_>>().join(", ")
            }
            _ => value.json().display(),
        },
    };
    view! {
        <p class="decision">
            <Icon icon=LuUserCheck />
            <span class="verbatim">
                <span class="muted">{question.unwrap_or(step)}</span>
                " "
                <b>{answer}</b>
            </span>
        </p>
    }
}
