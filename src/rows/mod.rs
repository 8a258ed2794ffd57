//! Rows that a tool returned: read from several forms, sorted, charted and saved. Every cell stays the text that was sent.

mod chart;
mod delimited;
mod frame;

use std::cmp::Ordering;

pub use chart::{Series, ticks};

use crate::json::{Json, Shape};

/// A browser cannot scroll through many more.
const MAX_ROWS: usize = 500_000;
const MAX_COLUMNS: usize = 200;
/// They leave a column one of numbers.
const BLANKS: [&str; 9] = ["", "null", "None", "NaN", "nan", "NA", "N/A", "-", "..."];

#[derive(Debug, Default, PartialEq)]
pub struct Rows {
    pub columns: Vec<String>,
    /// What was printed under the rows, such as the size of a frame that is shown in part.
    pub footnote: Option<String>,
    /// All the cells, row by row.
    text: String,
    ends: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sorting {
    pub column: usize,
    pub is_descending: bool,
}

impl Rows {
    /// CSV with commas, semicolons or tabs, or a printed DataFrame.
    pub fn of_text(text: &str) -> Option<Self> {
        delimited::read(text).or_else(|| frame::read(text)).filter(Self::fits)
    }

    /// A list of objects that hold no lists or objects.
    pub fn of_json(value: Json) -> Option<Self> {
        let starts_with_object = value.raw().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let mut rows = Self::default();
        let mut records = Vec::new();
        for item in if starts_with_object { value.items() } else { Vec::new() } {
            let fields = Some(item).filter(|item| item.shape() == Shape::Object)?.fields();
            for (at, (key, value)) in fields.iter().enumerate() {
                if value.is_container() || rows.columns.len() > MAX_COLUMNS {
                    return None;
                }
                if rows.columns.get(at).is_none_or(|known| known != key)
                    && !rows.columns.iter().any(|known| known == key)
                {
                    rows.columns.push(key.to_owned());
                }
            }
            records.push(fields);
        }
        let columns = rows.columns.clone();
        for fields in records {
            for column in &columns {
                match fields.iter().find(|(key, _)| key == column).map(|(_, value)| value) {
                    Some(value) if let Some(number) = value.bare_value() => rows.push(number),
                    Some(value) if value.shape() == Shape::String => rows.push(&value.text()),
                    value => rows.push(value.map_or("", Json::raw)),
                }
            }
        }
        Some(rows).filter(Self::fits)
    }

    fn fits(&self) -> bool {
        (1..=MAX_COLUMNS).contains(&self.columns.len()) && (1..=MAX_ROWS).contains(&self.count())
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn count(&self) -> usize {
        self.ends.len() / self.columns.len().max(1)
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        let at = row * self.columns.len() + column;
        let start = at.checked_sub(1).and_then(|before| self.ends.get(before)).copied().unwrap_or(0);
        self.ends.get(at).map_or("", |end| &self.text[start..*end])
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        let mut filled =
            (0..self.count()).map(|row| self.cell(row, column).trim()).filter(|cell| !BLANKS.contains(cell)).peekable();
        filled.peek().is_some() && filled.all(|cell| number(cell).is_some())
    }

    /// The rows' numbers in that order. Cells with nothing in them come last either way.
    pub fn order(&self, sorting: Option<Sorting>) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.count()).collect();
        let Some(Sorting { column, is_descending }) = sorting else { return order };
        let cells: Vec<&str> = order.iter().map(|row| self.cell(*row, column).trim()).collect();
        let directed = |ordering: Ordering| if is_descending { ordering.reverse() } else { ordering };
        if self.is_numeric(column) {
            let numbers: Vec<_> = cells.iter().map(|cell| number(cell)).collect();
            order.sort_by(|one, other| match (numbers[*one], numbers[*other]) {
                (Some(a), Some(b)) => directed(a.total_cmp(&b).then_with(|| by_digits(cells[*one], cells[*other], a))),
                (a, b) => a.is_none().cmp(&b.is_none()),
            });
        } else {
            let keys: Vec<_> = cells.iter().map(|cell| cell.to_lowercase()).collect();
            order.sort_by(|one, other| {
                let (one, other) = (&keys[*one], &keys[*other]);
                one.is_empty().cmp(&other.is_empty()).then_with(|| directed(one.cmp(other)))
            });
        }
        order
    }

    pub fn to_csv(&self, order: &[usize]) -> Vec<u8> {
        delimited::write(self, order)
    }
}

fn plain_number(cell: &str) -> Option<f64> {
    cell.parse::<f64>().ok().filter(|number| number.is_finite())
}

/// Also a price, a percentage or a number in groups of three. One with a zero in front is a code.
fn number(cell: &str) -> Option<f64> {
    let figure = cell.trim_start_matches("Decimal('").trim_end_matches("')");
    let (sign, figure) = figure.strip_prefix('-').map_or((1.0, figure), |figure| (-1.0, figure));
    let figure = figure.trim_matches(['$', '€', '£', '¥', '%', ' ']);
    if matches!(figure.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let is_grouped =
        || figure.split('.').next().is_some_and(|whole| whole.split(',').skip(1).all(|group| group.len() == 3));
    plain_number(figure)
        .or_else(|| plain_number(&figure.replace(',', "")).filter(|_| is_grouped()))
        .map(|value| sign * value)
}

/// Long whole numbers, such as ids, can differ where a float does not.
fn by_digits(one: &str, other: &str, value: f64) -> Ordering {
    match value {
        _ if value.abs() < 1e15 => Ordering::Equal,
        ..0.0 => other.cmp(one),
        _ => one.cmp(other),
    }
}
