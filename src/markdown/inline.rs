//! Links, images, and what models write in running text that CommonMark does not cover.

use linkify::{LinkFinder, LinkKind};

use super::node::{Element, Node};
use crate::phrase::Phrase;

pub fn is_safe_link(url: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| starts_with(url, scheme))
}

fn starts_with(url: &str, start: &str) -> bool {
    url.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

/// The host that a browser would call.
pub fn host_of(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest).trim_start_matches(['/', '\\']);
    rest.split(['/', '\\', '?', '#']).next().and_then(|authority| authority.rsplit('@').next()).unwrap_or_default()
}

/// A link to anything but the web or mail is only its text.
pub(super) fn link(url: &str, title: &str) -> Element {
    if !is_safe_link(url) {
        return Element::new("span");
    }
    let link = Element::new("a").with("href", url).with("target", "_blank").with("rel", "noopener noreferrer");
    if title.is_empty() { link } else { link.with("title", title) }
}

/// A remote image waits for a click, because its address can carry data out.
pub(super) fn image(url: &str, alt: &str) -> Element {
    if ["png", "jpeg", "gif", "webp"].iter().any(|format| starts_with(url, &format!("data:image/{format};"))) {
        return Element::new("img").with("src", url).with("alt", alt);
    }
    let holder = Element::new("span").with("class", "image");
    if !is_safe_link(url) || starts_with(url, "mailto:") {
        return holder.child(if alt.is_empty() { url } else { alt });
    }
    let label = Phrase::LoadImage { host: host_of(url) }.text() + if alt.is_empty() { "" } else { ": " } + alt;
    let button = Element::new("button").with("type", "button").with("class", "load-image");
    holder.child(button.with("data-src", url).with("data-alt", alt).child(label.as_str()))
}

/// Finds bare addresses and bold text in the texts of `element`.
pub(super) fn enrich(element: &mut Element, in_link: bool) {
    let may_change = |node: &Node| matches!(node, Node::Text(text) if text.contains("**") || text.contains("://"));
    if !element.children.iter().any(may_change) {
        return;
    }
    for child in std::mem::take(&mut element.children) {
        let Node::Text(text) = child else {
            element.push(child);
            continue;
        };
        let mut rest = text.as_str();
        while let Some((before, bold, after)) = cjk_bold(rest) {
            push_text(element, before, in_link);
            element.push(Element::new("strong").child(bold).into());
            rest = after;
        }
        push_text(element, rest, in_link);
    }
}

/// CommonMark takes `**` beside punctuation as bold only next to a space, which CJK text does not have.
fn cjk_bold(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("**")?;
    let (bold, after) = rest.split_once("**")?;
    let is_cjk = |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}');
    let around = before.chars().next_back().into_iter().chain(bold.chars()).chain(after.chars().next());
    (!bold.is_empty() && bold.trim() == bold && around.into_iter().any(is_cjk)).then_some((before, bold, after))
}

fn push_text(element: &mut Element, text: &str, in_link: bool) {
    let mut finder = LinkFinder::new();
    let mut at = 0;
    for found in finder.kinds(&[LinkKind::Url]).links(text).filter(|found| !in_link && is_safe_link(found.as_str())) {
        let url = found.as_str().split(['。', '，', '、', '）', '；', '！', '？']).next().unwrap_or_default();
        element.push(text[at..found.start()].into());
        element.push(link(url, "").child(url).into());
        at = found.start() + url.len();
    }
    element.push(text[at..].into());
}
