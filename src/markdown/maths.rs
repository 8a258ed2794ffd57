//! Decides what is maths before the parser does, without moving any text.
//!
//! The parser knows only dollars, and takes the two in `$5-$10` for a pair. Models also write `\(x\)` and `\[x\]`.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::node::{Element, Node};
use super::render::OPTIONS;

/// Stands for a dollar that is text. `Node` turns it back.
pub(super) const PLAIN_DOLLAR: &str = "\u{1a}";
/// Freeing two dollars can pair others.
const ROUNDS: usize = 3;

pub(super) fn prepare(source: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source);
    for _ in 0..ROUNDS {
        let has_maths = text.contains('$') || text.contains(r"\)") || text.contains(r"\]");
        let edits = if has_maths { edits(&text) } else { Vec::new() };
        if edits.is_empty() {
            break;
        }
        for (at, new) in edits {
            text.to_mut().replace_range(at..at + new.len(), new);
        }
    }
    text
}

fn edits(text: &str) -> Vec<(usize, &'static str)> {
    let mut edits = Vec::new();
    let mut opener = None;
    let mut text_end = 0;
    let mut in_code = false;
    for (event, range) in Parser::new_ext(text, OPTIONS | Options::ENABLE_MATH).into_offset_iter() {
        match event {
            Event::InlineMath(_)
                if text[range.end..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '{')
                    && !text[..range.end].ends_with("\u{1a}$") =>
            {
                edits.extend([(range.start, PLAIN_DOLLAR), (range.end - 1, PLAIN_DOLLAR)]);
            }
            // The backslash of an escape is in no event.
            Event::Text(_)
                if !in_code
                    && std::mem::replace(&mut text_end, range.end) < range.start
                    && text[..range.start].ends_with('\\') =>
            {
                let at = range.start - 1;
                match (text.as_bytes().get(range.start), opener) {
                    (Some(bracket @ (b'(' | b'[')), None) => opener = Some((at, *bracket)),
                    // The filler lets a space stand next to a dollar.
                    (Some(b')'), Some((from, b'('))) => edits.extend([(from, "$\u{1a}"), (at, "\u{1a}$")]),
                    (Some(b']'), Some((from, b'['))) => edits.extend([(from, "$$"), (at, "$$")]),
                    _ => {}
                }
                opener = opener.filter(|_| edits.last().is_none_or(|(last, _)| *last != at));
            }
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::Start(_) | Event::End(_) | Event::Code(_) => (opener, in_code) = (None, false),
            _ => {}
        }
    }
    edits
}

/// It shows its source until the typesetter has loaded, and if that cannot read it.
pub(super) fn formula(tex: &str, is_display: bool) -> Node {
    // A row of dollars pairs up too.
    if tex.chars().all(|c| c == '$' || c.is_whitespace() || PLAIN_DOLLAR.contains(c)) {
        let mark = if is_display { "$$" } else { "$" };
        return format!("{mark}{tex}{mark}").as_str().into();
    }
    let tex = tex.strip_prefix(PLAIN_DOLLAR).and_then(|tex| tex.strip_suffix(PLAIN_DOLLAR)).unwrap_or(tex);
    Element::new("span")
        .with("class", if is_display { "maths display" } else { "maths" })
        .with("data-tex", tex)
        .child(tex)
        .into()
}
