//! `[1]` as a button, for an answer whose provider has numbered its sources.

use super::node::{Element, Node};

pub(super) fn link_citations(element: &mut Element, sources: usize) {
    if ["a", "code", "button"].contains(&element.tag) || element.attribute("data-tex").is_some() {
        return;
    }
    for child in std::mem::take(&mut element.children) {
        match child {
            Node::Text(text) => push_cited(element, &text, sources),
            Node::Element(mut inner) => {
                link_citations(&mut inner, sources);
                element.push(inner.into());
            }
            other => element.push(other),
        }
    }
}

fn push_cited(element: &mut Element, text: &str, sources: usize) {
    for piece in text.split_inclusive(']') {
        let cited = piece.strip_suffix(']').and_then(|open| open.rsplit_once('['));
        let is_source = |number: &str| {
            number.parse::<usize>().is_ok_and(|parsed| (1..=sources).contains(&parsed) && parsed.to_string() == number)
        };
        match cited.filter(|(_, number)| is_source(number)) {
            Some((before, number)) => {
                let button = Element::new("button").with("type", "button").with("class", "citation");
                element.push(before.into());
                element.push(button.with("data-cites", number).child(&piece[before.len()..]).into());
            }
            None => element.push(piece.into()),
        }
    }
}
