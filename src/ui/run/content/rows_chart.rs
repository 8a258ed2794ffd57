//! A chart of rows, with the choice of its columns.

use std::sync::Arc;

use leptos::prelude::*;

use crate::rows::{Rows, Series};
use crate::ui::widgets::{ChartForm, chart, toggle};
use crate::words::figures::number;
use crate::words::t;

const MAX_POINTS: usize = 400;
/// More rows than this start as a line.
const MAX_BARS: usize = 40;

pub fn rows_chart(rows: Arc<Rows>, is_numeric: Vec<bool>, order: Memo<Vec<usize>>) -> AnyView {
    let all: Vec<usize> = (0..rows.columns.len()).collect();
    let numeric: Vec<usize> = all.iter().copied().filter(|column| is_numeric[*column]).collect();
    let labels = RwSignal::new(is_numeric.iter().position(|is_numeric| !is_numeric).unwrap_or(0));
    // A first column of numbers mostly names the rows.
    let values = RwSignal::new(numeric.iter().copied().find(|column| *column > 0).unwrap_or(0));
    let form = RwSignal::new(if rows.count() > MAX_BARS { ChartForm::Line } else { ChartForm::Bars });
    let choice = |label: &'static str, columns: Vec<usize>, chosen: RwSignal<usize>| {
        let option = |column: usize| {
            let title = Some(rows.columns[column].clone()).filter(|title| !title.is_empty());
            view! {
                <option value=column.to_string() selected=column == chosen.get_untracked()>
                    {title.unwrap_or_else(|| t!(data.index).into())}
                </option>
            }
        };
        view! {
            <label class="row">
                <small>{label}</small>
                <select on:change=move |event| {
                    chosen.set(event_target_value(&event).parse().unwrap_or(0))
                }>{columns.into_iter().map(option).collect_view()}</select>
            </label>
        }
    };
    let choices = (choice(t!(data.values), numeric, values), choice(t!(data.labels), all, labels));
    let form_button = |label, own| toggle(label, Signal::derive(move || form.get() == own), move |_| form.set(own));
    let drawing = move || {
        let series = order.with(|order| Series::of(&rows, order, values.get(), MAX_POINTS));
        let describe = |row| (rows.cell(row, labels.get()).to_owned(), rows.cell(row, values.get()).to_owned());
        let name = t!(data.chart_of, values = rows.columns[values.get()], labels = rows.columns[labels.get()]);
        let is_thinned = rows.count() > MAX_POINTS && series.points.len() < rows.count();
        let note =
            is_thinned.then(|| view! { <small>{t!(data.thinned, points = number(series.points.len()))}</small> });
        (chart(name, &series, form.get(), &describe), note)
    };
    view! {
        <div class="rows-chart">
            <div class="row wrap">
                {choices}
                <span class="end row">
                    {form_button(t!(data.bars), ChartForm::Bars)} {form_button(t!(data.line), ChartForm::Line)}
                </span>
            </div>
            {drawing}
        </div>
    }
    .into_any()
}
