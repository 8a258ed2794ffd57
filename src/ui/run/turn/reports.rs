//! Events of the user's own, and the progress that a tool or a step reports.

use leptos::prelude::*;

use crate::agno::tool::read_progress;
use crate::json::JsonBuf;
use crate::model::RunId;
use crate::state::Chat;
use crate::ui::run::content::JsonTree;
use crate::ui::run::content::excerpt::one_line;
use crate::ui::widgets::{Chevron, FoldHead, Folded};
use crate::words::t;

fn words(report: &JsonBuf) -> String {
    read_progress(report).1.unwrap_or_else(|| one_line(report))
}

#[component]
pub fn Progress(report: JsonBuf) -> impl IntoView {
    let bar = |percent: f64| view! { <progress max="100" value=percent.round() as u8 aria-label=t!(turn.progress)></progress> };
    view! {
        <div class="tool-progress row">
            {read_progress(&report).0.map(bar)} <small class="cut">{words(&report)}</small>
        </div>
    }
}

/// The latest on one line, which opens them all.
pub fn reports_view(reports: Memo<Vec<JsonBuf>>) -> AnyView {
    let has_any = Memo::new(move |_| !reports.with(Vec::is_empty));
    let open = RwSignal::new(false);
    let view = move || {
        has_any.get().then(|| {
            view! {
                <div class="thinking reports">
                    <FoldHead open>
                        {move || t!(counts.events, count = reports.with(Vec::len))} <Chevron />
                        <small class="cut">{move || reports.with(|all| all.last().map(words))}</small>
                    </FoldHead>
                    <Folded open>{move || view! { <JsonTree value=JsonBuf::array(reports.get()) /> }}</Folded>
                </div>
            }
        })
    };
    view.into_any()
}

#[component]
pub fn RunReports(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    reports_view(Memo::new(move |_| chat.run(run, |run| run.reports.clone())))
}
