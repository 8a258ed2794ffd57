//! A code block, in segments that are highlighted one by one.

use super::node::{Element, Node};
use crate::phrase::Phrase;

const MIN_LINES: usize = 10;
const MAX_LINES: usize = 200;

pub fn code_block(language: &str, code: &str) -> Node {
    block(language, code, None).into()
}

/// The source of a diagram, which the page draws if it can.
pub(super) fn diagram(language: &str, code: &str) -> Node {
    let toggle = button("show-source", Phrase::DiagramSource).with("aria-pressed", "false");
    block(language, code, Some(toggle)).with("data-diagram", &Phrase::Diagram.text()).into()
}

fn button(class: &str, label: Phrase) -> Element {
    Element::new("button").with("type", "button").with("class", class).child(&*label.text())
}

fn block(language: &str, code: &str, action: Option<Element>) -> Element {
    let label = Element::new("span").with("class", "language").child(language);
    let mut bar = Element::new("div").with("class", "code-bar").child(label);
    bar.children.extend(action.map(Node::from));
    let mut lines = Element::new("code");
    lines.children = segments(&code.replace("\r\n", "\n").replace(['\r', '\0'], "\u{fffd}")).map(Node::Code).collect();
    Element::new("div")
        .with("class", "code")
        .with("data-language", language)
        .child(bar.child(button("copy-code", Phrase::Copy)))
        .child(Element::new("pre").with("tabindex", "0").child(lines))
}

/// A segment ends outside any string or comment of several lines, since each is highlighted alone.
fn segments(code: &str) -> impl Iterator<Item = String> {
    const SPANS: [(&str, &str); 5] = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("`", "`"), ("/*", "*/"), ("<!--", "-->")];
    let mut lines = code.split_inclusive('\n');
    std::iter::from_fn(move || {
        let mut segment = String::new();
        let mut closer = None;
        for (count, line) in (1..).zip(lines.by_ref()) {
            segment.push_str(line);
            let mut rest = line;
            while let Some(at) = rest.find(['"', '\'', '`', '/', '*', '<', '-']) {
                rest = &rest[at..];
                let found = match closer {
                    Some(end) => rest.starts_with(end).then_some((end, None)),
                    None => SPANS.iter().find(|span| rest.starts_with(span.0)).map(|span| (span.0, Some(span.1))),
                };
                let (mark, next) = found.unwrap_or((" ", closer));
                (rest, closer) = (&rest[mark.len()..], next);
            }
            if count >= MAX_LINES || (count >= MIN_LINES && closer.is_none()) {
                break;
            }
        }
        Some(segment).filter(|segment| !segment.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_docstring_stays_in_one_segment() {
        let code = "x = 1\n".repeat(8) + "\"\"\"\n" + &"doc\n".repeat(5) + "\"\"\"\n" + &"y = 2\n".repeat(25);
        assert_eq!(segments(&code).map(|segment| segment.lines().count()).collect::<Vec<_>>(), [15, 10, 10, 5]);
    }
}
