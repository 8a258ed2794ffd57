//! Where a paragraph of many pages goes on in a new block, since each word lays out its whole block again.

use std::ops::Range;

use super::node::Node;
use super::tidy::is_closed;

/// A segment ends with the first sentence after this that is in no bold text, link or code.
pub(super) const MIN_SEGMENT_BYTES: usize = 3_000;
/// Failing that, it ends with the first word after this.
const MAX_SEGMENT_BYTES: usize = 9_000;
const SENTENCES_TRIED: usize = 20;

/// Where each segment but the first starts. A cut depends only on the text before it, and on one letter.
pub(super) fn cuts(source: &str, paragraph: Range<usize>) -> impl Iterator<Item = usize> {
    let next = move |from: &usize| Some(from + first_cut(&source[*from..paragraph.end])?);
    std::iter::successors(Some(paragraph.start), next).skip(1)
}

fn first_cut(text: &str) -> Option<usize> {
    // A segment that starts with a letter is no list, heading or quote.
    let letters = |from: usize| {
        let from = text.ceil_char_boundary(from);
        text[from..].match_indices(char::is_alphabetic).map(move |(at, _)| from + at)
    };
    let ends_sentence = |at: &usize| [". ", "? ", "! ", ".\n", "。"].iter().any(|end| text[..*at].ends_with(end));
    let sentences = letters(MIN_SEGMENT_BYTES).take_while(|at| *at < MAX_SEGMENT_BYTES).filter(ends_sentence);
    let after_sentence = sentences.take(SENTENCES_TRIED).find(|at| is_closed(&text[..*at]));
    after_sentence.or_else(|| letters(MAX_SEGMENT_BYTES).find(|at| text[..*at].ends_with([' ', '\n', '。', '，'])))
}

/// Such a block has no gap above it.
pub(super) fn mark_continued(nodes: &mut [Node]) {
    if let Some(Node::Element(first)) = nodes.first_mut() {
        first.attributes.push(("data-continued", String::new()));
    }
}
