//! A series of numbers as bars or as a line.

use leptos::prelude::*;

use crate::rows::Series;
use crate::words::figures::plain_number;

/// The drawing's own units, each way. The page stretches it.
const SIZE: f64 = 10_000.0;
const MAX_LABELS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum ChartForm {
    Bars,
    Line,
}

/// `describe` gives a row's label and its value as written.
pub fn chart(name: String, series: &Series, form: ChartForm, describe: &dyn Fn(usize) -> (String, String)) -> AnyView {
    let count = series.points.len().max(1);
    let across = |place: f64| (place / count as f64 * SIZE) as u32;
    let down = |value: f64| ((1.0 - series.share(value)) * SIZE) as u32;
    let mut path = String::new();
    for (place, (_, value)) in (0_u32..).map(f64::from).zip(&series.points) {
        path += &match form {
            ChartForm::Bars => {
                format!("M{} {}V{}H{}V{1}z", across(place + 0.15), down(0.0), down(*value), across(place + 0.85))
            }
            // A stroke of no length shows as a dot, so a single point is seen too.
            ChartForm::Line => {
                format!("{}{} {}h0", if path.is_empty() { 'M' } else { 'L' }, across(place + 0.5), down(*value))
            }
        };
    }
    let grid: String = series.ticks.iter().map(|tick| format!("M0 {}H{}", down(*tick), SIZE as u32)).collect();
    let ticks = series.ticks.iter().rev().map(|tick| view! { <span>{plain_number(*tick)}</span> }).collect_view();
    let spot = |(row, _): &(usize, f64)| {
        let (label, value) = describe(*row);
        view! { <span title=format!("{label}: {value}")></span> }
    };
    let step = count.div_ceil(MAX_LABELS);
    let is_sparse = step > 1;
    let label = |stretch: &[(usize, f64)]| {
        let text = describe(stretch[0].0).0;
        view! {
            <span class="cut" style:flex-grow=stretch.len().to_string()>
                {text}
            </span>
        }
    };
    view! {
        <div class="chart" role="img" aria-label=name>
            <div class="chart-ticks">{ticks}</div>
            <div class="chart-plot">
                <svg viewBox=format!("0 0 {0} {0}", SIZE as u32) preserveAspectRatio="none">
                    <path class="grid" d=grid></path>
                    <path class=if form == ChartForm::Bars { "bars" } else { "line" } d=path></path>
                </svg>
                {series.points.iter().map(spot).collect_view()}
            </div>
            <div class="chart-labels" class:sparse=is_sparse>
                {series.points.chunks(step).map(label).collect_view()}
            </div>
        </div>
    }
    .into_any()
}
