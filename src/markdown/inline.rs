//! Links, images, and what models write in running text that CommonMark does not cover.

use super::addresses::{addresses, may_have_address};
use super::emphasis::is_cjk;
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

/// Anything but an address of the web or of mail gives no link.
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
    let may_change = |node: &Node| matches!(node, Node::Text(text) if text.contains("**") || may_have_address(text));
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
    let around = before.chars().next_back().into_iter().chain(bold.chars()).chain(after.chars().next());
    let is_power = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/') || bold.starts_with('/');
    (!bold.is_empty() && bold.trim() == bold && !is_power && around.into_iter().any(is_cjk))
        .then_some((before, bold, after))
}

fn push_text(element: &mut Element, text: &str, in_link: bool) {
    let mut at = 0;
    for (range, url) in if in_link { Vec::new() } else { addresses(text) } {
        element.push(text[at..range.start].into());
        at = range.end;
        element.push(link(&url, "").child(&text[range]).into());
    }
    element.push(text[at..].into());
}
