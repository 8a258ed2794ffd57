//! One parse of a text, into nodes.

use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::dialect::Prepared;
use super::fence::{code_block, diagram};
use super::inline::{enrich, image, is_safe_link, link};
use super::mask::unmasked;
use super::maths::Maths;
use super::node::{Element, Node};
use super::{emphasis, maths, tags};
use crate::phrase::Phrase;

/// What is nested deeper shows without its formatting.
const MAX_DEPTH: usize = 48;
const MAX_FOLD_DEPTH: usize = 4;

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
    /// A definition of a link or a footnote can change text anywhere, and the end of a fold all since its start.
    pub is_entangled: bool,
    pub ends_in_open_formula: bool,
}

pub fn render(source: &str) -> Vec<Node> {
    parse(source).nodes
}

/// The words without their markup, on one line.
pub fn plain_text(source: &str) -> String {
    fn write(node: &Node, text: &mut String) {
        let Node::Element(element) = node else { return node.write_text(text) };
        if element.attribute("class") != Some("code-bar") {
            element.children.iter().for_each(|child| write(child, text));
        }
        if !["em", "strong", "del", "a", "span", "code", "b", "i", "sub", "sup"].contains(&element.tag) {
            text.push(' ');
        }
    }
    let mut text = String::new();
    render(source).iter().for_each(|node| write(node, &mut text));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn parse(source: &str) -> Parsed {
    if tags::may_have_folds(source) {
        Parsed { nodes: with_folds(source, 0), is_entangled: true, ..Parsed::default() }
    } else {
        parse_blocks(source)
    }
}

fn with_folds(source: &str, depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut from = 0;
    for fold in if depth < MAX_FOLD_DEPTH { tags::folds(source) } else { Vec::new() } {
        nodes.extend(parse_blocks(&source[from..fold.whole.start]).nodes);
        let mut details = Element::new("details");
        if let Some(words) = fold.summary {
            let mut summary = Element::new("summary");
            summary.children = parse_blocks(source[words].trim()).nodes;
            details.push(summary.into());
        }
        details.children.extend(with_folds(&source[fold.body], depth + 1));
        nodes.push(details.into());
        from = fold.whole.end;
    }
    nodes.extend(parse_blocks(&source[from..]).nodes);
    nodes
}

fn parse_blocks(source: &str) -> Parsed {
    let prepared = Prepared::of(source);
    let events = Parser::new_ext(&prepared.text, OPTIONS).into_offset_iter();
    let definitions = events.reference_definitions().iter();
    let mut unused: Vec<_> = definitions.map(|(_, it)| (it.span.clone(), it.dest.to_string())).collect();
    let parsed =
        Parsed { is_entangled: !unused.is_empty(), ends_in_open_formula: prepared.maths.is_open, ..Parsed::default() };
    let mut builder = Builder { prepared: &prepared, parsed, open: Vec::new(), too_deep: 0, cells_end: 0 };
    for (event, range) in events {
        match (&event, builder.open.len()) {
            (Event::Start(_) | Event::Rule, 0) => {
                builder.parsed.starts.push(prepared.in_source(range.start));
                builder.parsed.item_starts.clear();
            }
            (Event::Start(Tag::Item | Tag::TableRow), 1) => {
                builder.parsed.item_starts.push(prepared.in_source(range.start));
            }
            (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), _) => {
                unused.retain(|(_, url)| url != &**dest_url);
            }
            _ => {}
        }
        builder.take(event, range);
    }
    // A list of sources is often written as definitions that nothing refers to.
    unused.sort_by_key(|(span, _)| span.start);
    for (span, _) in unused {
        let mut line = Element::new("p").with("dir", "auto").child(&prepared.text[span]);
        enrich(&mut line, false);
        builder.parsed.nodes.push(line.into());
    }
    builder.parsed
}

struct Builder<'a> {
    prepared: &'a Prepared<'a>,
    parsed: Parsed,
    open: Vec<(Tag<'a>, Element)>,
    too_deep: usize,
    /// Where the latest cell of a table ends.
    cells_end: usize,
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>) {
        let node = match event {
            Event::Start(_) if self.open.len() >= MAX_DEPTH => return self.too_deep += 1,
            Event::End(_) if self.too_deep > 0 => return self.too_deep -= 1,
            Event::Start(tag) => {
                let element = self.start(&tag, range);
                return self.open.push((tag, element));
            }
            Event::End(_) => {
                let Some((tag, mut element)) = self.open.pop() else { return };
                if let Some((opener, closer)) = self.plain_marks(&tag, range.clone()) {
                    let plain = [opener.into()].into_iter().chain(element.children).chain([closer.into()]);
                    return plain.for_each(|node| self.push(node));
                }
                tags::unpaired_to_text(&mut element);
                self.finish(&tag, element, range)
            }
            Event::Html(html) | Event::InlineHtml(html) if tags::is_line_break(&html) => Element::new("br").into(),
            Event::InlineHtml(html) if let Some((_, parent)) = self.open.last_mut() => {
                return tags::add_inline(parent, &html);
            }
            Event::Text(text)
                if !self.prepared.maths.formulas.is_empty() && *text == self.prepared.text[range.clone()] =>
            {
                return self.push_with_formulas(range);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => (&*text).into(),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => (&*tex).into(),
            Event::Code(code) => Element::new("code").child(&*code).into(),
            Event::SoftBreak | Event::HardBreak => Element::new("br").into(),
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
        self.push(node);
    }

    fn push(&mut self, node: Node) {
        match self.open.last_mut() {
            Some((_, parent)) => parent.push(node),
            None => self.parsed.nodes.push(node),
        }
    }

    fn push_with_formulas(&mut self, range: Range<usize>) {
        let Prepared { text, maths: Maths { formulas, .. }, .. } = self.prepared;
        let first = formulas.partition_point(|formula| formula.range.end <= range.start);
        let mut at = range.start;
        for formula in formulas[first..].iter().take_while(|formula| formula.range.start < range.end) {
            if formula.range.start >= at {
                self.push(text[at..formula.range.start].into());
                self.push(formula.node.clone());
            }
            at = formula.range.end.min(range.end);
        }
        self.push(text[at..range.end].into());
    }

    /// The text on each side of what the parser took for formatting or a link, if the writer meant neither.
    fn plain_marks(&self, tag: &Tag, range: Range<usize>) -> Option<(&'a str, &'a str)> {
        let text: &'a str = &self.prepared.text;
        let whole = &text[range.clone()];
        let width = match tag {
            Tag::Emphasis => 1,
            Tag::Strong => 2,
            Tag::Strikethrough => 1 + usize::from(whole.starts_with("~~")),
            Tag::Link { link_type: LinkType::Inline, dest_url, .. } if !is_safe_link(dest_url) => {
                return Some(("[", &whole[whole.rfind("](")?..]));
            }
            Tag::Link { link_type: LinkType::Autolink, dest_url, .. } if !is_safe_link(dest_url) => {
                return Some(("<", ">"));
            }
            _ => return None,
        };
        let mark = whole.get(..width).filter(|mark| whole.len() >= 2 * width && whole.ends_with(mark))?;
        (!emphasis::is_meant(text, range, width)).then_some((mark, mark))
    }

    fn start(&mut self, tag: &Tag, range: Range<usize>) -> Element {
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
            Tag::List(Some(start @ 100..)) => block("ol").with("start", &start.to_string()).with("class", "far"),
            Tag::List(Some(start)) => block("ol").with("start", &start.to_string()),
            Tag::Item => item(&self.prepared.text[range]),
            Tag::FootnoteDefinition(label) => {
                self.parsed.is_entangled = true;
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

    fn finish(&mut self, tag: &Tag, mut element: Element, range: Range<usize>) -> Node {
        let text = |element: Element| {
            let mut text = String::new();
            Node::from(element).write_text(&mut text);
            text
        };
        match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let source = self.prepared.text[range].trim_end();
                let is_closed = source.contains('\n') && (source.ends_with("```") || source.ends_with("~~~"));
                match info.split([' ', '\t', ',', '{']).next().unwrap_or_default() {
                    "math" => maths::formula(&text(element), true),
                    language @ "mermaid" if is_closed => diagram(language, &text(element)),
                    language => code_block(language, &text(element)),
                }
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => code_block("", &text(element)),
            Tag::Image { dest_url, .. } => image(&unmasked(dest_url), &text(element)).into(),
            Tag::Table(_) => {
                let mut head = Element::new("thead");
                head.children = element.children.drain(..element.children.len().min(1)).collect();
                let table = Element::new("table").child(head).child(element);
                Element::new("div").with("class", "table").with("tabindex", "0").child(table).into()
            }
            Tag::TableRow => {
                // The parser drops the cells that the head has no column for.
                let rest = self.prepared.text.get(self.cells_end..range.end).unwrap_or_default().trim_end();
                let rest = rest.trim_start().strip_prefix('|').unwrap_or_default().trim_end_matches(['|', ' ']);
                if let Some(Node::Element(last)) = element.children.last_mut().filter(|_| !rest.is_empty()) {
                    last.push(format!(" |{rest}").as_str().into());
                }
                element.into()
            }
            Tag::HtmlBlock => element.into(),
            _ => {
                if *tag == Tag::TableCell {
                    self.cells_end = range.end;
                }
                enrich(&mut element, matches!(tag, Tag::Link { .. }) || self.is_in_link());
                element.into()
            }
        }
    }
}

/// A number stays as it was written. Only a list that numbers every item 1 is counted.
fn item(source: &str) -> Element {
    let number = source.trim_start().split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if ["", "1"].contains(&number) { Element::new("li") } else { Element::new("li").with("value", number) }
}
