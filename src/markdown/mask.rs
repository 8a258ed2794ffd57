//! Hides a character from the parser behind a control character. No text moves, and `Node` turns it back.

use std::borrow::Cow;
use std::ops::Range;

/// Each is stood for by the byte at its place after `FIRST_MASK`.
const MASKED: &[u8] = b"*_\\|$`~<[]&\n\r";
const FIRST_MASK: u8 = 0x0e;
/// Takes the place of a control character that would pass for a mask. Neither can be seen.
const UNSEEN: &str = "\u{7f}";

fn behind(mask: char) -> Option<char> {
    let place = (mask as usize).checked_sub(FIRST_MASK.into())?;
    MASKED.get(place).map(|byte| char::from(*byte))
}

/// A text that masks can be put on.
pub(super) fn maskable(source: &str) -> Cow<'_, str> {
    if has_masks(source) { source.replace(|c| behind(c).is_some(), UNSEEN).into() } else { source.into() }
}

/// Masks the characters in `range` that the parser might take for syntax.
pub(super) fn mask(text: &mut Cow<str>, range: Range<usize>) {
    let hide = |c: char| match MASKED.iter().position(|byte| char::from(*byte) == c) {
        Some(place) => char::from(FIRST_MASK + place as u8),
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
