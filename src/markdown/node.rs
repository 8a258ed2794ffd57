//! The tree that markdown becomes. Tags and attribute names are ours; only text and values come from outside.

use pulldown_cmark_escape::{escape_html, escape_html_body_text};

use super::mask::unmasked;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Never empty, and never next to another text.
    Text(String),
    Element(Element),
    /// Some lines of a code block. The highlighter owns what is inside.
    Code(String),
    /// Stands for this many nodes that are on the page and will not change.
    Frozen(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub children: Vec<Node>,
}

impl Element {
    pub(super) fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), children: Vec::new() }
    }

    pub(super) fn with(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, unmasked(value).into()));
        self
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn child(mut self, child: impl Into<Node>) -> Self {
        self.push(child.into());
        self
    }

    pub(super) fn push(&mut self, node: Node) {
        match (self.children.last_mut(), node) {
            (_, Node::Text(text)) if text.is_empty() => {}
            (Some(Node::Text(last)), Node::Text(text)) => last.push_str(&text),
            (_, node) => self.children.push(node),
        }
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl From<&str> for Node {
    /// An HTML parser changes these two characters, and the page must hold the very text that we think it does.
    fn from(text: &str) -> Self {
        let is_plain = !text.bytes().any(|byte| byte < b' ' && byte != b'\n');
        Self::Text(if is_plain { text.into() } else { unmasked(text).replace('\0', "\u{fffd}").replace('\r', "") })
    }
}

impl Node {
    pub(super) fn element(&self) -> Option<&Element> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }

    pub(super) fn write_text(&self, out: &mut String) {
        match self {
            Self::Text(text) | Self::Code(text) => out.push_str(text),
            Self::Element(element) => element.children.iter().for_each(|child| child.write_text(out)),
            Self::Frozen(_) => {}
        }
    }
}

pub fn to_html(nodes: &[Node]) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = write(nodes, &mut html);
    html
}

fn write(nodes: &[Node], html: &mut String) -> std::fmt::Result {
    for node in nodes {
        match node {
            Node::Text(text) => escape_html_body_text(&mut *html, text)?,
            Node::Code(text) => {
                html.push_str("<span class=\"lines\">");
                escape_html_body_text(&mut *html, text)?;
                html.push_str("</span>");
            }
            Node::Element(Element { tag, attributes, children }) => {
                html.extend(["<", tag]);
                for (name, value) in attributes {
                    html.extend([" ", name, "=\""]);
                    escape_html(&mut *html, value)?;
                    html.push('"');
                }
                html.push('>');
                if !matches!(*tag, "br" | "hr" | "img" | "input") {
                    write(children, html)?;
                    html.extend(["</", tag, ">"]);
                }
            }
            Node::Frozen(_) => {}
        }
    }
    Ok(())
}
