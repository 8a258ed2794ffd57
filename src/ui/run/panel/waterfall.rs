//! A run's work as bars on a line of time.

use leptos::prelude::*;

use crate::model::views::{BarKind, LANE_HEIGHT, STEPS};
use crate::model::{RunId, Status, TurnId};
use crate::state::Chat;
use crate::ui::run::process::Directory;
use crate::ui::widgets::ticking_now;
use crate::words::t;

/// Each with its class and its name.
fn kinds() -> [(BarKind, &'static str, &'static str); 5] {
    [
        (BarKind::Model, "unread", t!(common.model)),
        (BarKind::Tool, "agent", t!(common.tool)),
        (BarKind::Mcp, "mcp", "MCP"),
        (BarKind::Waiting, "input", t!(panel.waiting_for_you)),
        (BarKind::Failed, "failed", t!(panel.failed)),
    ]
}

#[component]
pub fn WaterfallView(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    let directory = Directory::get();
    let waterfall = Memo::new(move |_| chat.outline(turn, |all| all.waterfall(turn, &directory.server_of())));
    let status = Memo::new(move |_| chat.outline(turn, |all| all.root(turn).status.clone()));
    let axis = Memo::new(move |_| {
        let (start, end) = waterfall.with(|waterfall| (waterfall.start, waterfall.end));
        match status.get() {
            Status::Running => (start, end.max(ticking_now())),
            // An open wait has no length yet, and may last days. It gets a share, so that the work stays visible.
            Status::Paused => (start, end + (end - start).max(1_000.0) * 0.15),
            _ => (start, end),
        }
    });
    let lanes = Memo::new(move |_| waterfall.with(|all| all.lanes.iter().map(|(run, _)| *run).collect::<Vec<_>>()));
    let names = Memo::new(move |_| {
        let name = |run: &RunId| chat.run(*run, |run| directory.name(run)).replace(char::is_control, " ");
        lanes.with(|lanes| lanes.iter().map(name).collect::<Vec<_>>().join("\n"))
    });
    let bars = move |kind: BarKind, class: &'static str| {
        let path = Memo::new(move |_| waterfall.with(|all| all.path(kind, axis.get())));
        view! { <path class=class d=path></path> }
    };
    let used = Memo::new(move |_| {
        let is_used =
            |kind| waterfall.with(|all| all.lanes.iter().flat_map(|(_, bars)| bars).any(|bar| bar.kind == kind));
        kinds().into_iter().filter(|(kind, ..)| is_used(*kind)).collect::<Vec<_>>()
    });
    let key = |(_, class, name): (BarKind, &'static str, &'static str)| {
        view! {
            <span class=class>
                <span class="dot"></span>
                {name}
            </span>
        }
    };
    view! {
        <div class="waterfall" role="img" aria-label=t!(panel.waterfall)>
            <span class="cut lane-names">{names}</span>
            <svg
                viewBox=move || format!("0 0 {STEPS} {}", lanes.with(Vec::len).max(1) * LANE_HEIGHT)
                preserveAspectRatio="none"
            >
                {bars(BarKind::Run, "whole")}
                {kinds().map(|(kind, class, _)| bars(kind, class))}
            </svg>
            <small class="legend">{move || used.get().into_iter().map(key).collect_view()}</small>
        </div>
    }
}
