//! Web and mail addresses in running text.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use super::emphasis::is_cjk;

const STARTS: [&str; 3] = ["https://", "http://", "www."];

pub(super) fn may_have_address(text: &str) -> bool {
    text.contains("://") || text.contains("www.") || text.contains('@')
}

/// Where each is, and what it leads to.
pub(super) fn addresses(text: &str) -> Vec<(Range<usize>, String)> {
    let mut found = Vec::new();
    let mut start = 0;
    for piece in pieces(text) {
        if may_have_address(piece) {
            let addresses = web_addresses(piece).or_else(|| mail_addresses(piece)).unwrap_or_default();
            found.extend(addresses.into_iter().map(|(range, url)| (start + range.start..start + range.end, url)));
        }
        start += piece.len();
    }
    found
}

/// CJK text has no blanks, so an address ends at its punctuation, or where its letters follow Latin ones.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    let is_border = |one: char, next: char| {
        let is_punctuation = |c: char| c.is_whitespace() || (!c.is_ascii() && !c.is_alphanumeric());
        is_punctuation(one) || is_punctuation(next) || (one.is_ascii_alphanumeric() && is_cjk(next))
    };
    std::iter::from_fn(move || {
        let mut pairs = text.chars().zip(text.char_indices().skip(1));
        let end = pairs.find(|(one, (_, next))| is_border(*one, *next)).map_or(text.len(), |(_, (at, _))| at);
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

fn web_addresses(piece: &str) -> Option<Vec<(Range<usize>, String)>> {
    let start = STARTS.iter().filter_map(|start| piece.find(start)).min()?;
    if piece[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || "@./\\+".contains(c)) {
        return None;
    }
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    let found = finder.links(&piece[start..]).filter_map(|link| {
        let url = match link.as_str() {
            url if url.starts_with("www.") => format!("https://{url}"),
            url => STARTS.iter().any(|start| url.starts_with(start)).then(|| url.to_owned())?,
        };
        Some((start + link.start()..start + link.end(), url))
    });
    Some(found.collect())
}

fn mail_addresses(piece: &str) -> Option<Vec<(Range<usize>, String)>> {
    let rest = piece.trim_start_matches(is_cjk);
    let start = piece.len() - rest.len();
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Email]);
    let found = finder.links(rest).filter(|link| {
        // Not a package's version, a login for git, or part of another kind of address.
        let is_host = link.as_str().ends_with(|c: char| c.is_ascii_alphabetic());
        let is_login = rest[link.end()..].strip_prefix(':').is_some_and(|path| !path.is_empty());
        is_host && !is_login && !rest.contains("://") && !link.as_str().contains(['?', '&', '/'])
    });
    Some(found.map(|link| (start + link.start()..start + link.end(), format!("mailto:{}", link.as_str()))).collect())
}
