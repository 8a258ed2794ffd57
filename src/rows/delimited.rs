//! CSV and its relatives.

use csv::{ReaderBuilder, Writer};

use super::{Rows, plain_number};

const DELIMITERS: [u8; 3] = *b"\t;,";
const MAX_TITLE_BYTES: usize = 80;
/// Without it, Excel reads UTF-8 as a local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn read(text: &str) -> Option<Rows> {
    let head = text.lines().next()?;
    DELIMITERS
        .into_iter()
        .filter(|delimiter| head.as_bytes().contains(delimiter))
        .find_map(|delimiter| read_with(text, delimiter))
}

fn read_with(text: &str, delimiter: u8) -> Option<Rows> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let columns: Vec<String> = reader.headers().ok()?.iter().map(String::from).collect();
    // Only an index has no title, and a line that starts with a figure is no head.
    let (first, others) =
        columns.split_first().filter(|(first, _)| !first.starts_with(|c: char| c.is_ascii_digit()))?;
    if others.is_empty() || !(first.is_empty() || is_title(first)) || !others.iter().all(|title| is_title(title)) {
        return None;
    }
    let mut rows = Rows { columns, ..Rows::default() };
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).ok()? {
        record.iter().for_each(|cell| rows.push(cell));
    }
    // Sentences have a blank after each comma.
    let is_spaced = rows.columns.iter().any(|title| title.starts_with(' '));
    (!is_spaced || (0..rows.columns.len()).any(|column| rows.is_numeric(column))).then_some(rows)
}

fn is_title(cell: &str) -> bool {
    let is_code = cell.contains(['=', '{', '|', '<'])
        || cell.contains(": ")
        || cell.matches('(').count() != cell.matches(')').count();
    let is_markdown = cell.starts_with("# ") || cell.starts_with("- ");
    !cell.trim().is_empty() && cell.len() <= MAX_TITLE_BYTES && !is_code && !is_markdown
}

pub(super) fn write(rows: &Rows, order: &[usize]) -> Vec<u8> {
    let mut writer = Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    // Writing rows of one length to memory cannot fail.
    let _ = writer.write_record(rows.columns.iter().map(|title| inert(title)));
    for row in order {
        let _ = writer.write_record((0..rows.columns.len()).map(|column| inert(rows.cell(*row, column))));
    }
    writer.into_inner().unwrap_or_default()
}

/// A spreadsheet would run a cell that starts like a formula.
fn inert(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && plain_number(cell).is_none();
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
