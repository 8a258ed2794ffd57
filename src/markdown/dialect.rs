//! Gets a text ready for the parser, so that it takes for syntax only what the writer meant as that.
//!
//! `docs/markdown.md` lists the differences from CommonMark.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag};

use super::inline::is_safe_link;
use super::mask::{lines, mask_each, maskable};
use super::maths::{self, Maths};
use super::render::OPTIONS;
use super::tidy::line_start;

/// Ending one table can uncover another.
const TABLE_ROUNDS: usize = 4;
/// After a backslash, any other character shows that the backslash is no escape.
const WORTH_ESCAPING: &str = "*_`#[]$~<>&!-+|";

pub(super) struct Prepared<'a> {
    pub text: Cow<'a, str>,
    pub maths: Maths,
    /// Where `text` has a line break that the source has not, in order.
    added_breaks: Vec<usize>,
}

impl<'a> Prepared<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut text = maskable(source);
        for find in [inner_fences, bars_in_code, false_definitions, false_quotes] {
            let places = find(&text);
            mask_each(&mut text, places);
        }
        let added_breaks = end_tables(&mut text);
        let maths = maths::set_aside(&mut text);
        let places = plain_backslashes(&text);
        mask_each(&mut text, places);
        Self { text, maths, added_breaks }
    }

    pub fn in_source(&self, at: usize) -> usize {
        at - self.added_breaks.partition_point(|added| *added < at)
    }
}

pub(super) fn is_markdown_language(language: &str) -> bool {
    ["markdown", "md"].iter().any(|name| language.eq_ignore_ascii_case(name))
}

/// In a fence of markdown, the ends of the fences that it holds.
fn inner_fences(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    let mut outer_length = None;
    let mut depth = 0;
    for (start, line) in lines(text).filter(|(_, line)| line.trim_start().starts_with("```")) {
        let fence = line.trim_start();
        let info = fence.trim_start_matches('`');
        let length = fence.len() - info.len();
        match (outer_length, info.trim()) {
            (None, info) if is_markdown_language(info) => outer_length = Some(length),
            (Some(outer), "") if length >= outer && depth == 0 => outer_length = None,
            (Some(outer), "") if length == outer => {
                depth -= 1;
                places.push(start + line.len() - fence.len());
            }
            (Some(outer), "") if length > outer => (outer_length, depth) = (None, 0),
            (Some(outer), _) if length == outer => depth += 1,
            _ => {}
        }
    }
    places
}

/// They would end a table's cell.
fn bars_in_code(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    for (start, line) in lines(text).filter(|(_, line)| line.contains('|') && line.contains('`')) {
        let mut opener = None;
        let mut bars = Vec::new();
        let mut at = start;
        for run in line.as_bytes().chunk_by(|one, next| *one == b'`' && *next == b'`') {
            match (run[0], opener) {
                (b'`', None) => opener = Some(run.len()),
                (b'`', Some(length)) if length == run.len() => {
                    places.append(&mut bars);
                    opener = None;
                }
                (b'|', Some(_)) if !text[..at].ends_with('\\') => bars.push(at),
                _ => {}
            }
            at += run.len();
        }
    }
    places
}

/// A line such as `[INFO]: started` would vanish as the definition of a link.
fn false_definitions(text: &str) -> Vec<usize> {
    let place = |(start, line): (usize, &str)| {
        let (label, target) = line.split_once("]:")?;
        let is_footnote = label.rsplit('[').next()?.starts_with('^');
        (!is_footnote && !is_safe_link(target.trim_start_matches([' ', '\t', '<']))).then_some(start + label.len())
    };
    lines(text).filter_map(place).collect()
}

/// A comparison, or Python's prompt, at the start of a line.
fn false_quotes(text: &str) -> Vec<usize> {
    let place = |(start, line): (usize, &str)| {
        let content = line.trim_start_matches([' ', '-', '*']);
        let after = content.strip_prefix('>')?;
        let is_text = after.starts_with(|c: char| c == '=' || c.is_ascii_digit()) || after.starts_with(">> ");
        is_text.then_some(start + line.len() - content.len())
    };
    lines(text).filter_map(place).collect()
}

/// Puts a blank line before each row that has no bar.
fn end_tables(text: &mut Cow<str>) -> Vec<usize> {
    let mut added: Vec<usize> = Vec::new();
    for _ in 0..TABLE_ROUNDS {
        let ends = if may_have_barless_row(text) { first_barless_rows(text) } else { Vec::new() };
        if ends.is_empty() {
            break;
        }
        for at in ends.into_iter().rev() {
            // After a lone `\r`, a `\n` would only complete it.
            let line_end = if text[..at].ends_with('\r') { '\r' } else { '\n' };
            text.to_mut().insert(at, line_end);
            added.iter_mut().filter(|later| **later >= at).for_each(|later| *later += 1);
            added.push(at);
        }
    }
    added.sort_unstable();
    added
}

fn may_have_barless_row(text: &str) -> bool {
    let rows = || text.lines().flat_map(|line| line.split('\r'));
    let is_after_row = |(row, next): (&str, &str)| row.contains('|') && !next.contains('|') && !next.is_empty();
    text.contains('|') && rows().zip(rows().skip(1)).any(is_after_row)
}

fn first_barless_rows(text: &str) -> Vec<usize> {
    let mut found = Vec::new();
    let mut is_found = false;
    for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::Table(_)) => is_found = false,
            Event::Start(Tag::TableRow) if !is_found && !text[range.clone()].contains('|') => {
                is_found = true;
                found.push(line_start(text, range.start));
            }
            _ => {}
        }
    }
    found
}

/// The backslashes of paths and regular expressions, and what each would have kept from being syntax.
fn plain_backslashes(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    for (start, line) in lines(text).filter(|(_, line)| line.contains('\\')) {
        let is_row = line.trim_start_matches([' ', '>']).starts_with('|') || line.contains(" | ");
        let mut word_start = start;
        for word in line.split(' ') {
            let is_list_number = word_start == start && word.trim_start_matches(char::is_numeric) == "\\.";
            if word.contains('\\') && !is_list_number && !has_only_escapes(word, is_row) {
                for (at, _) in word.match_indices('\\') {
                    match word.as_bytes().get(at + 1) {
                        Some(b'|') if is_row => {}
                        Some(b'[' | b']' | b'<' | b'&' | b'_') => places.extend([word_start + at, word_start + at + 1]),
                        _ => places.push(word_start + at),
                    }
                }
            }
            word_start += word.len() + 1;
        }
    }
    places
}

fn has_only_escapes(word: &str, is_row: bool) -> bool {
    let is_escape = |after: &str| {
        let is_glob = after.strip_prefix("*.").is_some_and(|rest| rest.starts_with(|c: char| c.is_alphanumeric()));
        after.starts_with(|c| WORTH_ESCAPING.contains(c)) && !is_glob && (is_row || !after.starts_with('|'))
    };
    let head = word.split('\\').next().unwrap_or_default().trim_start_matches(['(', '"', '*']);
    let is_path = matches!(head.as_bytes(), [b'.' | b'~'] | [b'.', b'.'] | [_, b':'] | [b'%', .., b'%']);
    let is_pattern = head.starts_with('^') || word.contains("]+") || word.contains("]*") || word.contains(".*");
    !is_path && !is_pattern && word.split('\\').skip(1).all(is_escape)
}
