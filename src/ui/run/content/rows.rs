//! Rows as a table that sorts. Only those in sight are on the page.

use std::sync::Arc;

use icondata_lu::LuDownload;
use leptos::prelude::*;

use super::rows_chart::rows_chart;
use crate::browser::files::download;
use crate::browser::on_demand::on_demand;
use crate::rows::{Rows, Sorting};
use crate::ui::widgets::{IconButton, pending, toggle};
use crate::words::figures::clip;
use crate::words::t;

/// As in `style/data.css`.
const ROW_PX: usize = 28;
/// A table of no more is on the page whole, and its cells wrap.
const WHOLE_ROWS: usize = 50;
/// A longer one mounts three stretches of this many, and moves on by one at a time.
const STRETCH: usize = 20;
const MAX_CELL_CHARS: usize = 2_000;

on_demand!(static ROWS: fn(Arc<Rows>) -> AnyView, in extras = rows_view);

pub fn table(rows: Arc<Rows>) -> AnyView {
    (move || ROWS.get().map_or_else(pending, |view| untrack(|| view(rows.clone())))).into_any()
}

fn rows_view(rows: Arc<Rows>) -> AnyView {
    let count = rows.count();
    let is_numeric: Vec<bool> = (0..rows.columns.len()).map(|column| rows.is_numeric(column)).collect();
    let can_chart = is_numeric.contains(&true);
    let footnote = rows.footnote.clone();
    let rows = StoredValue::new(rows);
    let is_numeric = StoredValue::new(is_numeric);
    let sorting = RwSignal::new(None::<Sorting>);
    let order = Memo::new(move |_| rows.get_value().order(sorting.get()));
    let is_chart = RwSignal::new(false);
    let save = move |_| download("rows.csv", &order.with(|order| rows.get_value().to_csv(order)));
    let body = move || match is_chart.get() {
        true => untrack(|| rows_chart(rows.get_value(), is_numeric.get_value(), order)),
        false => untrack(|| grid(rows.get_value(), is_numeric.get_value(), sorting, order)),
    };
    view! {
        <div class="rows">
            {body} <div class="row rows-foot">
                <small class="cut">{t!(data.rows, count = count)} " " {footnote}</small>
                <span class="end row">
                    {can_chart.then(|| toggle(t!(data.chart), is_chart.into(), move |is_on| is_chart.set(is_on)))}
                    <IconButton icon=LuDownload label=t!(data.download_csv) on_click=save />
                </span>
            </div>
        </div>
    }
    .into_any()
}

fn grid(
    rows: Arc<Rows>,
    is_numeric: Vec<bool>,
    sorting: RwSignal<Option<Sorting>>,
    order: Memo<Vec<usize>>,
) -> AnyView {
    let count = rows.count();
    let is_windowed = count > WHOLE_ROWS;
    let heads = (0..rows.columns.len()).map(|column| head(&rows, column, is_numeric[column], sorting)).collect_view();
    let scrolled = RwSignal::new(0_usize);
    let window = Memo::new(move |_| {
        let first = (scrolled.get() / ROW_PX / STRETCH).saturating_sub(1) * STRETCH;
        if is_windowed { first.min(count)..count.min(first + 3 * STRETCH) } else { 0..count }
    });
    let shown = move || order.with(|order| window.get().map(|place| (place, order[place])).collect::<Vec<_>>());
    let line = move |(place, row): (usize, usize)| {
        let cell = |(column, is_numeric): (usize, &bool)| {
            let text = clip(rows.cell(row, column), MAX_CELL_CHARS);
            let title = (is_windowed && text.len() > 30).then(|| text.clone());
            view! {
                <td class:right=*is_numeric dir="auto" title=title>
                    {text}
                </td>
            }
        };
        view! { <tr aria-rowindex=(place + 2).to_string()>{is_numeric.iter().enumerate().map(cell).collect_view()}</tr> }
    };
    let px = |rows: usize| format!("{}px", rows * ROW_PX);
    view! {
        <div
            class="rows-scroller"
            class:windowed=is_windowed
            tabindex="0"
            on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize)
        >
            <table
                aria-label=t!(data.table)
                aria-rowcount=(count + 1).to_string()
                style=("--above", move || px(window.get().start))
                style=("--below", move || px(count - window.get().end))
            >
                <thead>
                    <tr aria-rowindex="1">{heads}</tr>
                </thead>
                <tbody>
                    <For each=shown key=|key| *key children=line />
                </tbody>
            </table>
        </div>
    }
    .into_any()
}

/// A click sorts up, the next down, and the third gives the order as sent.
fn head(rows: &Rows, column: usize, is_numeric: bool, sorting: RwSignal<Option<Sorting>>) -> AnyView {
    let is_descending = move || sorting.get().filter(|sorting| sorting.column == column).map(|it| it.is_descending);
    let sort = move |_| {
        sorting.set(match is_descending() {
            None => Some(Sorting { column, is_descending: false }),
            Some(false) => Some(Sorting { column, is_descending: true }),
            Some(true) => None,
        });
    };
    let title = rows.columns[column].clone();
    // Columns keep their widths while rows come and go.
    let samples = (0..rows.count()).step_by(rows.count().div_ceil(200)).chain([rows.count() - 1]);
    let widest = samples.map(|row| rows.cell(row, column).chars().count()).max().unwrap_or(0);
    let width = format!("{}ch", widest.max(title.chars().count() + 2).min(48) + 3);
    view! {
        <th
            scope="col"
            class:right=is_numeric
            style=("--width", width)
            aria-sort=move || is_descending().map(|is_down| if is_down { "descending" } else { "ascending" })
        >
            <button type="button" aria-label=title.is_empty().then_some(t!(data.index)) on:click=sort>
                {title.clone()}
            </button>
        </th>
    }
    .into_any()
}
