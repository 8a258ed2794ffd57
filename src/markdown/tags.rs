//! The few HTML tags that are elements, when they are paired and have no attributes.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::node::{Element, Node};
use super::render::OPTIONS;

const INLINE: [&str; 8] = ["b", "i", "strong", "em", "sub", "sup", "kbd", "mark"];
/// In a paragraph the browser would end the paragraph at these.
const IN_CELLS: [&str; 2] = ["details", "summary"];
/// Marks an opening tag whose closing one has not come.
const UNPAIRED: &str = "data-unpaired";
/// Further back than this, an opening tag is not looked for.
const REACH: usize = 64;
const OPEN_FOLD: &str = "<details>";
const CLOSE_FOLD: &str = "</details>";

pub(super) fn is_line_break(html: &str) -> bool {
    ["<br>", "<br/>", "<br />"].iter().any(|form| html.trim().eq_ignore_ascii_case(form))
}

pub(super) fn add_inline(parent: &mut Element, html: &str) {
    let name = html.trim_start_matches(['<', '/']).trim_end_matches('>');
    let mut known = INLINE.iter().chain(IN_CELLS.iter().filter(|_| parent.tag == "td"));
    let Some(&tag) = known.find(|tag| name.eq_ignore_ascii_case(tag)) else { return parent.push(html.into()) };
    if !html.starts_with("</") {
        return parent.push(Element::new(tag).with(UNPAIRED, html).into());
    }
    let is_opener = |node: &Node| node.element().is_some_and(|it| it.tag == tag && it.attribute(UNPAIRED).is_some());
    let Some(back) = parent.children.iter().rev().take(REACH).position(is_opener) else {
        return parent.push(html.into());
    };
    let mut paired = Element::new(tag);
    paired.children = parent.children.split_off(parent.children.len() - back);
    parent.children.pop();
    if paired.children.iter().any(|child| nesting(child) > 3) {
        parent.push(html.replacen('/', "", 1).as_str().into());
        paired.children.into_iter().for_each(|child| parent.push(child));
        return parent.push(html.into());
    }
    unpaired_to_text(&mut paired);
    parent.push(paired.into());
}

fn nesting(node: &Node) -> usize {
    node.element().map_or(0, |element| 1 + element.children.iter().map(nesting).max().unwrap_or(0))
}

pub(super) fn unpaired_to_text(element: &mut Element) {
    let tag_of = |node: &Node| node.element()?.attribute(UNPAIRED).map(Node::from);
    if element.children.iter().any(|child| tag_of(child).is_some()) {
        for child in std::mem::take(&mut element.children) {
            element.push(tag_of(&child).unwrap_or(child));
        }
    }
}

/// A `<details>` and what it holds, as places in the source.
pub(super) struct Fold {
    pub whole: Range<usize>,
    pub summary: Option<Range<usize>>,
    pub body: Range<usize>,
}

pub(super) fn may_have_folds(source: &str) -> bool {
    source.contains(OPEN_FOLD)
}

/// The outermost ones, in order.
pub(super) fn folds(source: &str) -> Vec<Fold> {
    let mut found: Vec<Fold> = Vec::new();
    let mut open = Vec::new();
    let mut is_in_table = false;
    for (event, range) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::Table(_)) => is_in_table = true,
            Event::End(TagEnd::Table) => is_in_table = false,
            Event::Html(_) | Event::InlineHtml(_) if !is_in_table => {
                for at in source[range.clone()].match_indices('<').map(|(at, _)| range.start + at) {
                    if source[at..].starts_with(OPEN_FOLD) {
                        open.push(at);
                    } else if source[at..].starts_with(CLOSE_FOLD)
                        && let Some(start) = open.pop()
                    {
                        while found.pop_if(|inner| inner.whole.start > start).is_some() {}
                        found.push(fold(source, start, at));
                    }
                }
            }
            _ => {}
        }
    }
    found
}

fn fold(source: &str, start: usize, close: usize) -> Fold {
    let inside = start + OPEN_FOLD.len()..close;
    let parts =
        source[inside.clone()].trim_start().strip_prefix("<summary>").and_then(|rest| rest.split_once("</summary>"));
    let body = parts.map_or(inside, |(_, body)| close - body.len()..close);
    let summary = parts.map(|(summary, _)| {
        let end = body.start - "</summary>".len();
        end - summary.len()..end
    });
    Fold { whole: start..close + CLOSE_FOLD.len(), summary, body }
}
