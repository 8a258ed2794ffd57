//! A DataFrame as pandas prints it: columns that are flush right under their titles, after an index with none.

use super::Rows;

pub(super) fn read(text: &str) -> Option<Rows> {
    let text = text.trim_matches('\n');
    let (grid, footnote) = match text.rsplit_once("\n\n") {
        Some((grid, size)) if size.starts_with('[') && size.ends_with(" columns]") => (grid, Some(size.to_owned())),
        _ => (text, None),
    };
    let width = grid.lines().next()?.chars().count();
    if !grid.lines().all(|line| line.chars().count() == width) {
        return None;
    }
    let lines: Vec<Vec<char>> = grid.lines().map(|line| line.chars().collect()).collect();
    let (head, body) = lines.split_first().filter(|(_, body)| !body.is_empty())?;
    let is_gap = |at: usize| lines.iter().all(|line| line.get(at).is_none_or(|c| *c == ' '));
    let ends_column = |at: &usize| is_gap(*at) && lines.iter().all(|line| line[at - 1] != ' ');
    let mut ends: Vec<usize> = (1..=width).filter(ends_column).collect();
    let title_start = head.iter().position(|c| *c != ' ')?;
    let has_index = title_start > 0 && body.iter().all(|line| line[0] != ' ');
    let index_end = (1..title_start).find(|at| has_index && is_gap(*at));
    ends.splice(..0, index_end);
    if ends.len() < 2 || ends.last() != Some(&width) {
        return None;
    }
    let cells = |line: &[char]| {
        let starts = [0].into_iter().chain(ends.iter().copied());
        starts
            .zip(&ends)
            .map(|(start, end)| String::from_iter(&line[start..*end]).trim().to_owned())
            .collect::<Vec<_>>()
    };
    let mut rows = Rows { columns: cells(head), footnote, ..Rows::default() };
    body.iter().flat_map(|line| cells(line)).for_each(|cell| rows.push(&cell));
    // Lines of a log can line up too, but they have no words over figures.
    let is_titled = |column: usize| rows.is_numeric(column) && super::number(&rows.columns[column]).is_none();
    (0..ends.len()).any(is_titled).then_some(rows)
}
