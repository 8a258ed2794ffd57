//! Half-typed syntax at the end of a growing text, closed or held back. For display only.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag};

use super::emphasis::can_open;
use super::render::OPTIONS;

/// A line with more open marks than this is data, and is left as it is.
const MAX_OPEN: usize = 32;

pub(super) fn tidy(text: &str) -> Cow<'_, str> {
    let (before, line) = text.split_at(line_start(text, text.len()));
    // Alone on a line these could become a list, a rule, a fence, or a heading out of the line above.
    let (text, line) = if line.chars().all(|c| " \t-=*+_#>`~|".contains(c)) { (before, "") } else { (text, line) };
    let tidied = match table_head(text) {
        Some(start) => text[..start].into(),
        None => close_spans(line).map_or(text.into(), |line| Cow::Owned(format!("{before}{line}"))),
    };
    if tidied != text && ends_in_code(text) { text.into() } else { tidied }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |newline| newline + 1)
}

fn ends_in_code(text: &str) -> bool {
    let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    events.any(|(event, range)| matches!(event, Event::Start(Tag::CodeBlock(_))) && range.end >= text.trim_end().len())
}

/// Where a table starts that does not have its line of dashes yet.
fn table_head(text: &str) -> Option<usize> {
    let rows = text.split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('|'));
    let rows: Vec<&str> = rows.take(3).collect();
    let is_head = rows.len() == 1 || (rows.len() == 2 && !text.ends_with('\n'));
    is_head.then(|| text.len() - rows.iter().map(|row| row.len()).sum::<usize>())
}

/// `None` if nothing in the line is open.
fn close_spans(line: &str) -> Option<String> {
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut at = 0;
    let mut end = line.len();
    while let Some(found) = line[at..].find(['\\', '`', '*', '~', '[', ']']) {
        if open.len() > MAX_OPEN {
            return None;
        }
        let start = at + found;
        let rest = &line[start..];
        at = start + 1;
        match &rest[..1] {
            "\\" => at += line[at..].chars().next().map_or(0, char::len_utf8),
            "[" => open.push((start, "[")),
            "]" => {
                let Some(bracket) = open.iter().rposition(|(_, mark)| *mark == "[") else { continue };
                if rest == "]" || (rest.starts_with("](") && !rest.contains(')')) {
                    end = start;
                    break;
                }
                open.truncate(bracket);
                at = start + if rest.starts_with("](") { rest.find(')').unwrap_or(0) + 1 } else { 1 };
            }
            "`" => {
                let run = run_at_start(rest);
                let inside = &rest[run.len()..];
                if let Some(close) = inside.find(run) {
                    at = start + close + 2 * run.len();
                    continue;
                }
                end = line.trim_end_matches('`').len().max(start);
                open.extend((end > start).then_some((start, run)));
                break;
            }
            _ => {
                let run = run_at_start(rest);
                at = start + run.len();
                let previous = line[..start].chars().next_back();
                let next = line[at..].chars().next();
                // A single mark is as often part of a glob or a name, so it shows until it is closed.
                let opens = run.len() > 1 && can_open(&line[..start], run, &line[at..]) && next != Some('/');
                if open.last().is_some_and(|(_, mark)| *mark == run) && !previous.is_some_and(char::is_whitespace) {
                    open.pop();
                } else if next.is_none() {
                    end = start;
                } else if opens && !next.is_some_and(char::is_whitespace) {
                    open.push((start, run));
                }
            }
        }
    }
    if open.is_empty() && end == line.len() {
        return None;
    }
    let mut tidied = line[..end].to_owned();
    for (start, mark) in open.into_iter().rev() {
        if mark == "[" && line[..start].ends_with('!') {
            tidied.truncate(start - 1);
        } else if mark == "[" {
            tidied.remove(start);
        } else if tidied[start + mark.len()..].trim().is_empty() {
            tidied.truncate(start);
        } else {
            tidied.truncate(tidied.trim_end().len());
            tidied.push_str(mark);
        }
    }
    Some(tidied)
}

/// The first character of `text`, which is ASCII, and its repeats.
fn run_at_start(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(&text[..1]).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_syntax_is_closed_or_held_back() {
        for (typed, shown) in [
            ("**bo", "**bo**"),
            ("**bold*", "**bold**"),
            ("a **", "a "),
            ("**a ~~b ", "**a ~~b~~**"),
            ("use `Vec<", "use `Vec<`"),
            ("see [li", "see li"),
            ("see [**link**](https://exa", "see **link**"),
            ("see ![chart](https://exa", "see "),
            ("Total\n-", "Total\n"),
            ("- one\n- ", "- one\n"),
            ("Text\n\n| a | b |\n|--", "Text\n\n"),
            ("```\ncode\n``", "```\ncode\n"),
        ] {
            assert_eq!(tidy(typed), shown, "{typed}");
        }
    }

    #[test]
    fn a_line_of_open_brackets_is_data() {
        let data = "[".repeat(40_000);
        assert!(tidy(&data) == data);
    }

    #[test]
    fn whole_syntax_and_code_are_left_alone() {
        for text in [
            "2 * 3",
            "snake_case",
            "a*b",
            "f(*args",
            "*.py or **/*.md",
            "2**8",
            "__init",
            "~5 min",
            "[a](b) `*`",
            "```py\nf(*args, [",
            "|a|\n|-|\n|b",
            "\\*a",
        ] {
            assert_eq!(tidy(text), text);
        }
    }
}
