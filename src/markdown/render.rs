//! One parse of a text, into nodes.

use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::fence::code_block;
use super::inline::{enrich, image, link};
use super::node::{Element, Node};
use super::{maths, paragraph};
use crate::phrase::Phrase;

/// What is nested deeper shows without its formatting.
const MAX_DEPTH: usize = 48;

pub(super) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

#[derive(Default)]
pub(super) struct Parsed {
    pub nodes: Vec<Node>,
    /// Where each of `nodes` starts in the source.
    pub starts: Vec<usize>,
    /// Where each item or row of the last node starts.
    pub item_starts: Vec<usize>,
    /// A link or footnote definition can change text anywhere.
    pub has_definitions: bool,
    /// Which of `nodes` is the last that goes on with a long paragraph.
    pub last_continued: Option<usize>,
    long_paragraphs: Vec<Range<usize>>,
}

pub fn render(source: &str) -> Vec<Node> {
    parse(source).nodes
}

/// The words without their markup, on one line.
pub fn plain_text(source: &str) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(source, OPTIONS) {
        match event {
            Event::Text(words) | Event::Code(words) | Event::Html(words) | Event::InlineHtml(words) => {
                text.push_str(&words);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) | Event::End(_) => {}
            _ => text.push(' '),
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn parse(source: &str) -> Parsed {
    let whole = parse_uncut(source);
    let cuts: Vec<_> = whole.long_paragraphs.iter().flat_map(|range| paragraph::cuts(source, range.clone())).collect();
    if cuts.is_empty() || whole.has_definitions {
        return whole;
    }
    let mut joined = Parsed::default();
    let mut from = 0;
    for to in cuts.into_iter().chain([source.len()]) {
        let mut segment = parse_uncut(&source[from..to]);
        if from > 0 {
            paragraph::mark_continued(&mut segment.nodes);
            joined.last_continued = Some(joined.nodes.len());
        }
        joined.nodes.append(&mut segment.nodes);
        joined.starts.extend(segment.starts.iter().map(|start| from + start));
        joined.item_starts = segment.item_starts.iter().map(|start| from + start).collect();
        from = to;
    }
    joined
}

fn parse_uncut(source: &str) -> Parsed {
    let source = maths::prepare(source);
    let events = Parser::new_ext(&source, OPTIONS | Options::ENABLE_MATH).into_offset_iter();
    let mut builder = Builder::default();
    builder.parsed.has_definitions = events.reference_definitions().iter().next().is_some();
    for (event, range) in events {
        match (&event, builder.open.len()) {
            (Event::Start(_) | Event::Rule, 0) => {
                builder.parsed.starts.push(range.start);
                builder.parsed.item_starts.clear();
                if event == Event::Start(Tag::Paragraph) && range.len() > paragraph::MIN_SEGMENT_BYTES {
                    builder.parsed.long_paragraphs.push(range);
                }
            }
            (Event::Start(Tag::Item | Tag::TableRow), 1) => builder.parsed.item_starts.push(range.start),
            _ => {}
        }
        builder.take(event);
    }
    builder.parsed
}

#[derive(Default)]
struct Builder<'a> {
    parsed: Parsed,
    open: Vec<(Tag<'a>, Element)>,
    too_deep: usize,
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>) {
        let node = match event {
            Event::Start(_) if self.open.len() >= MAX_DEPTH => return self.too_deep += 1,
            Event::End(_) if self.too_deep > 0 => return self.too_deep -= 1,
            Event::Start(tag) => {
                let element = self.start(&tag);
                return self.open.push((tag, element));
            }
            Event::End(_) => match self.open.pop() {
                Some((tag, element)) => self.finish(&tag, element),
                None => return,
            },
            Event::Html(html) | Event::InlineHtml(html) if is_line_break(&html) => Element::new("br").into(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => (&*text).into(),
            Event::InlineMath(tex) => maths::formula(&tex, false),
            Event::DisplayMath(tex) => maths::formula(&tex, true),
            Event::Code(code) => Element::new("code").child(&*code).into(),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => Element::new("br").into(),
            Event::Rule => Element::new("hr").into(),
            Event::FootnoteReference(label) => Element::new("sup").child(&*label).into(),
            Event::TaskListMarker(done) => {
                let input = Element::new("input").with("type", "checkbox").with("disabled", "");
                if done {
                    input.with("checked", "").with("aria-label", &Phrase::TaskDone.text())
                } else {
                    input.with("aria-label", &Phrase::TaskOpen.text())
                }
                .into()
            }
        };
        match self.open.last_mut() {
            Some((_, parent)) => parent.push(node),
            None => self.parsed.nodes.push(node),
        }
    }

    fn start(&mut self, tag: &Tag) -> Element {
        let block = |name| Element::new(name).with("dir", "auto");
        match tag {
            Tag::Paragraph => block("p"),
            Tag::HtmlBlock => block("p").with("class", "verbatim"),
            Tag::Heading { level, .. } => block(["h1", "h2", "h3", "h4", "h5", "h6"][*level as usize - 1]),
            Tag::BlockQuote(None) => Element::new("blockquote"),
            Tag::BlockQuote(Some(kind)) => {
                let (name, title) = match kind {
                    BlockQuoteKind::Note => ("note", Phrase::Note),
                    BlockQuoteKind::Tip => ("tip", Phrase::Tip),
                    BlockQuoteKind::Important => ("important", Phrase::Important),
                    BlockQuoteKind::Warning => ("warning", Phrase::Warning),
                    BlockQuoteKind::Caution => ("caution", Phrase::Caution),
                };
                Element::new("blockquote").with("data-alert", name).child(Element::new("b").child(&*title.text()))
            }
            Tag::List(None) => block("ul"),
            Tag::List(Some(1)) => block("ol"),
            Tag::List(Some(start)) => block("ol").with("start", &start.to_string()),
            Tag::Item => Element::new("li"),
            Tag::FootnoteDefinition(label) => {
                self.parsed.has_definitions = true;
                Element::new("div").with("class", "footnote").child(Element::new("sup").child(&**label))
            }
            Tag::Table(_) => Element::new("tbody"),
            Tag::TableHead | Tag::TableRow => Element::new("tr"),
            Tag::TableCell => self.cell(),
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Strikethrough => Element::new("del"),
            Tag::Link { .. } if self.is_in_link() => Element::new("span"),
            Tag::Link { link_type: LinkType::Email, dest_url, title, .. } => link(&format!("mailto:{dest_url}"), title),
            Tag::Link { dest_url, title, .. } => link(dest_url, title),
            _ => Element::new("span"),
        }
    }

    fn cell(&self) -> Element {
        let [.., (Tag::Table(alignments), _), (row_tag, row)] = self.open.as_slice() else { return Element::new("td") };
        let cell = Element::new(if *row_tag == Tag::TableHead { "th" } else { "td" }).with("dir", "auto");
        match alignments.get(row.children.len()) {
            Some(Alignment::Center) => cell.with("class", "center"),
            Some(Alignment::Right) => cell.with("class", "right"),
            _ => cell,
        }
    }

    fn is_in_link(&self) -> bool {
        self.open.iter().any(|(tag, _)| matches!(tag, Tag::Link { .. }))
    }

    fn finish(&self, tag: &Tag, mut element: Element) -> Node {
        let text = |element: Element| {
            let mut text = String::new();
            Node::from(element).write_text(&mut text);
            text
        };
        match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                code_block(info.split([' ', '\t', ',', '{']).next().unwrap_or_default(), &text(element))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => code_block("", &text(element)),
            Tag::Image { dest_url, .. } => image(dest_url, &text(element)).into(),
            Tag::Table(_) => {
                let mut head = Element::new("thead");
                head.children = element.children.drain(..element.children.len().min(1)).collect();
                let table = Element::new("table").child(head).child(element);
                Element::new("div").with("class", "table").with("tabindex", "0").child(table).into()
            }
            Tag::HtmlBlock => element.into(),
            _ => {
                enrich(&mut element, matches!(tag, Tag::Link { .. }) || self.is_in_link());
                element.into()
            }
        }
    }
}

fn is_line_break(html: &str) -> bool {
    ["<br>", "<br/>", "<br />"].iter().any(|form| html.trim().eq_ignore_ascii_case(form))
}
