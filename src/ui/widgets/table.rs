//! A list as a table.

use std::sync::Arc;

use leptos::prelude::*;

use super::{button, loaded, note};
use crate::state::PagedRead;
use crate::words::t;

#[derive(Clone)]
pub struct Column<T> {
    title: &'static str,
    cell: Arc<dyn Fn(T) -> AnyView + Send + Sync>,
}

impl<T> Column<T> {
    pub fn new<V: IntoView + 'static>(title: &'static str, cell: impl Fn(T) -> V + Send + Sync + 'static) -> Self {
        Self { title, cell: Arc::new(move |row| cell(row).into_any()) }
    }
}

/// `empty` says why there are no rows. A row that stays the same keeps its elements, and so the focus.
pub fn table<T>(
    label: &'static str,
    rows: Memo<Vec<T>>,
    columns: Vec<Column<T>>,
    empty: impl Into<Signal<&'static str>>,
) -> AnyView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let empty = empty.into();
    let heads = columns.iter().map(|column| view! { <th scope="col">{column.title}</th> }).collect_view();
    let row = move |at: usize| {
        let row = Memo::new(move |_| rows.with(|rows| rows.get(at).cloned()));
        let cell = |Column { title, cell }| {
            view! {
                <td dir="auto" data-title=title>
                    {move || row.get().map(&*cell)}
                </td>
            }
        };
        view! { <tr>{columns.iter().cloned().map(cell).collect_view()}</tr> }
    };
    let is_empty = Memo::new(move |_| rows.with(Vec::is_empty));
    view! {
        <div class="list-table" hidden=is_empty>
            <table aria-label=label>
                <thead>
                    <tr>{heads}</tr>
                </thead>
                <tbody>
                    <For each=move || 0..rows.with(Vec::len) key=|at| *at children=row />
                </tbody>
            </table>
        </div>
        {move || is_empty.get().then(|| note(empty.get()))}
    }
    .into_any()
}

/// A server's list, with the wait, a failure, and a button for more.
pub fn paged_table<T>(
    label: &'static str,
    list: PagedRead<T>,
    columns: Vec<Column<T>>,
    empty: impl Into<Signal<&'static str>>,
) -> AnyView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let empty = empty.into();
    loaded(list.read, t!(widgets.loading), move |start| {
        let rows = Memo::new(move |_| start.with(|start| start.rows.clone()));
        let has_more = Memo::new(move |_| start.with(|start| start.has_more));
        let more = move || has_more.get().then(|| button("quiet more", t!(common.load_more), move || list.load_more()));
        (table(label, rows, columns.clone(), empty), more).into_any()
    })
}
