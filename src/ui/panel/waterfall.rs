use leptos::prelude::*;

use crate::model::views::{Bar, BarKind};
use crate::model::{RunId, Status, TurnId};
use crate::state::Chat;
use crate::ui::process::{Directory, RunName};
use crate::ui::widgets::ticking_now;

const KINDS: [(BarKind, &str, &str); 5] = [
    (BarKind::Model, "unread", "Model"),
    (BarKind::Tool, "agent", "Tool"),
    (BarKind::Mcp, "mcp", "MCP"),
    (BarKind::Waiting, "input", "Waiting for you"),
    (BarKind::Failed, "failed", "Failed"),
];
/// A lane's width in steps. Bars of one kind that would touch become one.
const STEPS: f64 = 400.0;

#[component]
pub fn WaterfallView(turn: TurnId) -> impl IntoView {
    let (chat, directory) = (Chat::get(), Directory::get());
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
    let lane = move |run: RunId| {
        let bars = Memo::new(move |_| {
            waterfall.with(|all| {
                all.lanes
                    .iter()
                    .find(|(first, _)| *first == run)
                    .map(|(_, bars)| place(bars, axis.get()))
                    .unwrap_or_default()
            })
        });
        let bar = move |at: usize| {
            let own = Memo::new(move |_| bars.with(|bars| bars.get(at).copied()).unwrap_or((BarKind::Run, 0, 0)));
            let class =
                move || KINDS.iter().find(|(kind, ..)| *kind == own.get().0).map_or("whole", |(_, class, _)| class);
            view! { <i class=class style:--from=move || own.get().1.to_string() style:--to=move || own.get().2.to_string()></i> }
        };
        view! {
            <span class="cut"><RunName run /></span>
            <span class="track"><For each=move || 0..bars.with(Vec::len) key=|at| *at children=bar /></span>
        }
    };
    let used = Memo::new(move |_| {
        let is_used =
            |kind| waterfall.with(|all| all.lanes.iter().flat_map(|(_, bars)| bars).any(|bar| bar.kind == kind));
        KINDS.into_iter().filter(|(kind, ..)| is_used(*kind)).collect::<Vec<_>>()
    });
    let key = |(_, class, name): (BarKind, &'static str, &'static str)| view! { <span class=class><span class="dot"></span>{name}</span> };
    view! {
        <div class="waterfall" role="img" aria-label="Waterfall of the run. The steps below give the same times.">
            <For each=move || waterfall.with(|all| all.lanes.iter().map(|(run, _)| *run).collect::<Vec<_>>()) key=|run| *run children=lane />
            <small class="legend">{move || used.get().into_iter().map(key).collect_view()}</small>
        </div>
    }
}

/// Each bar's kind, first step and last step.
fn place(bars: &[Bar], (start, end): (f64, f64)) -> Vec<(BarKind, u16, u16)> {
    let step = |time: f64| ((time - start) / (end - start).max(1.0) * STEPS).clamp(0.0, STEPS) as u16;
    let mut placed: Vec<(BarKind, u16, u16)> = Vec::new();
    for bar in bars {
        let (from, to) = (step(bar.span.start), step(bar.span.end.unwrap_or(end)));
        match placed.last_mut() {
            Some((kind, first, last)) if *kind == bar.kind && (*first..=*last + 1).contains(&from) => {
                *last = to.max(*last)
            }
            _ => placed.push((bar.kind, from, to)),
        }
    }
    placed
}
