//! Hides a character from the parser behind a control character. No text moves, and `Node` turns it back.

use std::borrow::Cow;
use std::ops::Range;

const MASKED: &[u8; 14] = b"*_\\|$`~<>[]&\n\r";
/// The one that stands for each. None is a blank, a line end or an escape.
const MASKS: &[u8; 14] = b"\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c";
/// Takes the place of a control character that would pass for a mask. Neither can be seen.
const UNSEEN: &str = "\u{7f}";

fn behind(mask: char) -> Option<char> {
    let place = ('\u{e}'..' ').contains(&mask).then(|| MASKS.iter().position(|byte| char::from(*byte) == mask))??;
    Some(MASKED[place].into())
}

/// A text that masks can be put on.
pub(super) fn maskable(source: &str) -> Cow<'_, str> {
    if has_masks(source) { source.replace(|c| behind(c).is_some(), UNSEEN).into() } else { source.into() }
}

/// Masks the characters in `range` that the parser might take for syntax.
pub(super) fn mask(text: &mut Cow<str>, range: Range<usize>) {
    let hide = |c: char| match MASKED.iter().position(|byte| char::from(*byte) == c) {
        Some(place) => MASKS[place].into(),
        None => c,
    };
    let hidden: String = text[range.clone()].chars().map(hide).collect();
    text.to_mut().replace_range(range, &hidden);
}

pub(super) fn mask_each(text: &mut Cow<str>, places: Vec<usize>) {
    for at in places {
        mask(text, at..at + 1);
    }
}

fn has_masks(text: &str) -> bool {
    text.bytes().any(|byte| behind(byte.into()).is_some())
}

pub(super) fn unmasked(text: &str) -> Cow<'_, str> {
    if has_masks(text) { text.chars().map(|c| behind(c).unwrap_or(c)).collect() } else { text.into() }
}

/// Each line with where it starts, and without its end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(['\n', '\r']).scan(0, |next, line| {
        let start = *next;
        *next += line.len() + 1;
        Some((start, line))
    })
}
