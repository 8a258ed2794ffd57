//! Text for a Markdown file, written so that another viewer runs and fetches nothing.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::inline::is_safe_link;
use super::render::OPTIONS;

/// Escaping HTML can uncover markdown that was inside it, so it takes several rounds.
const ROUNDS: usize = 6;

pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// One line of plain text.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '&' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

/// The same markdown, with HTML as text, images as links, and nothing left open for the text after it.
pub fn inert(source: &str) -> String {
    let mut text = source.trim_end().to_owned();
    for _ in 0..ROUNDS {
        let places = live_places(&text);
        if places.is_empty() {
            return [text.clone(), text + "\n```"]
                .into_iter()
                .find(|text| is_closed(text))
                .unwrap_or_else(|| fenced(source));
        }
        let ends = places.iter().copied().chain([text.len()]);
        text = [0]
            .into_iter()
            .chain(places.iter().copied())
            .zip(ends)
            .map(|(from, to)| &text[from..to])
            .collect::<Vec<_>>()
            .join("\\");
    }
    fenced(source)
}

/// Where a backslash is needed, in order.
fn live_places(text: &str) -> Vec<usize> {
    let events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    // A definition could turn brackets in another answer into an image.
    let mut places: std::collections::BTreeSet<_> =
        events.reference_definitions().iter().map(|(_, it)| it.span.start).collect();
    for (event, range) in events {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                places.extend(text[range.clone()].match_indices('<').map(|(at, _)| range.start + at))
            }
            Event::Start(Tag::Image { .. }) => _ = places.insert(range.start),
            Event::Start(Tag::Link { link_type, dest_url, .. })
                if link_type != LinkType::Email && !is_safe_link(&dest_url) =>
            {
                places.insert(range.start);
            }
            _ => {}
        }
    }
    places.into_iter().collect()
}

fn is_closed(text: &str) -> bool {
    matches!(Parser::new_ext(&format!("{text}\n\n# next"), OPTIONS).last(), Some(Event::End(TagEnd::Heading(_))))
}
