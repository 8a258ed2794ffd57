//! Markdown that is still being written. Only its end is parsed again.
//!
//! Blocks freeze on complete lines only, and the cut is at a line start. A long fence, table or list
//! freezes from the inside: what is left of it is parsed behind a short `lead` that reopens it.
//! What cannot freeze is parsed less often as it grows, so that no text costs more for each update.

use super::citations::link_citations;
use super::dialect::is_markdown_language;
use super::node::{Element, Node};
use super::patch::{Edit, Patch, diff};
use super::render::{Parsed, parse};
use super::tidy::{line_start, tidy};

/// A shorter list is parsed whole, because a blank line in it changes the items before.
const MIN_LIST_ITEMS: usize = 16;

/// The work that each update may do on average, in bytes of source.
const WORK_PER_UPDATE: usize = 12_000;
/// An element costs as much as this many bytes. A few bytes of a wide table make many cells.
const WORK_PER_ELEMENT: usize = 30;
/// Typeset, a formula is many elements.
const WORK_PER_FORMULA: usize = 300;

#[derive(Default)]
pub struct Stream {
    /// The page, with what is frozen folded into `Node::Frozen`.
    shown: Vec<Node>,
    frozen_blocks: usize,
    /// Where the source that can still change begins.
    open_from: usize,
    reopened: Option<Reopened>,
    /// How many sources the provider has numbered.
    sources: usize,
    /// The end of the complete lines when they were last looked at.
    checked_to: usize,
    is_entangled: bool,
    parsed_bytes: usize,
    /// Work that has been done ahead of its allowance.
    debt: usize,
    is_behind: bool,
}

/// A block whose first items are frozen.
struct Reopened {
    lead: String,
    /// The block with no items, and how many it has frozen.
    shell: Element,
    frozen_items: usize,
    /// A list is reopened by an item of its own, which shows whether the list is loose.
    lead_item: Option<Node>,
}

impl Stream {
    /// From the next update on, `[1]` up to this number leads to a source.
    pub fn cite(&mut self, sources: usize) -> Option<Patch> {
        (self.sources != sources).then(|| {
            *self = Self { sources, ..Self::default() };
            Patch { path: Vec::new(), edit: Edit::Splice { keep: 0, nodes: Vec::new() } }
        })
    }

    /// `source` must start with the source of the previous call.
    pub fn update(&mut self, source: &str, is_finished: bool) -> Vec<Patch> {
        let mut patches = Vec::new();
        self.debt = self.debt.saturating_sub(WORK_PER_UPDATE);
        self.is_behind = self.debt > 0 && !is_finished;
        if self.is_behind {
            return patches;
        }
        let next = self.parse_open(source, is_finished).unwrap_or_else(|| {
            let Self { is_entangled, parsed_bytes, sources, .. } = *self;
            *self = Self { is_entangled, parsed_bytes, sources, ..Self::default() };
            patches.push(Patch { path: Vec::new(), edit: Edit::Splice { keep: 0, nodes: Vec::new() } });
            self.parse_open(source, is_finished).unwrap_or_default()
        });
        let next: Vec<Node> = [Node::Frozen(self.frozen_blocks)].into_iter().chain(next.nodes).collect();
        self.shown.resize(self.shown.len().max(1), Node::Frozen(0));
        diff(&self.shown, &next, &mut Vec::new(), &mut patches);
        self.shown = next;
        if !is_finished && !self.is_entangled {
            self.freeze(source);
        }
        self.debt = source.len().saturating_sub(self.open_from) + work_to_lay_out(&self.shown);
        patches
    }

    /// The last update was put off, and must be made again even if no more text comes.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The work done so far, for tests of the cost per token.
    pub fn parsed_bytes(&self) -> usize {
        self.parsed_bytes
    }

    fn open_text(&self, source: &str) -> String {
        let lead = self.reopened.as_ref().map_or("", |block| &block.lead);
        [lead, source.get(self.open_from..).unwrap_or_default()].concat()
    }

    /// `None` if the new text changes what is frozen.
    fn parse_open(&mut self, source: &str, is_whole: bool) -> Option<Parsed> {
        let text = self.open_text(source);
        let text = if is_whole { text.as_str().into() } else { tidy(&text) };
        self.parsed_bytes += text.len();
        let mut parsed = parse(&text);
        self.is_entangled |= parsed.is_entangled;
        if parsed.is_entangled && self.open_from > 0 {
            return None;
        }
        for node in parsed.nodes.iter_mut().filter(|_| self.sources > 0) {
            if let Node::Element(block) = node {
                link_citations(block, self.sources);
            }
        }
        if let Some(block) = &self.reopened {
            let Node::Element(first) = parsed.nodes.first_mut()? else { return None };
            let mut rest = std::mem::take(items(first)?);
            if let Some(lead_item) = &block.lead_item {
                rest.drain(..rest.len().min(1)).find(|item| item == lead_item)?;
            }
            *first = block.shell.clone();
            *items(first)? = [Node::Frozen(block.frozen_items)].into_iter().chain(rest).collect();
        }
        Some(parsed)
    }

    /// Tidying may be holding something back, and only what is on the page can freeze.
    fn freeze_blocks(&mut self, blocks: &[Node], open_from: usize) -> Option<()> {
        (self.shown.get(1..=blocks.len())? == blocks).then_some(())?;
        (self.open_from, self.reopened) = (open_from, None);
        self.frozen_blocks += blocks.len();
        self.shown.splice(..=blocks.len(), [Node::Frozen(self.frozen_blocks)]);
        Some(())
    }

    fn freeze(&mut self, source: &str) -> Option<()> {
        let lines = &source[..self.open_from + source.get(self.open_from..)?.rfind('\n')? + 1];
        if std::mem::replace(&mut self.checked_to, lines.len()) == lines.len() {
            return None;
        }
        let text = self.open_text(lines);
        let mut exact =
            self.parse_open(lines, true).filter(|parsed| !parsed.is_entangled && !parsed.ends_in_open_formula)?;
        let last = exact.nodes.len().checked_sub(1)?;
        let to_source = |at: usize| (lines.len() + at).checked_sub(text.len());
        let block_start = line_start(&text, *exact.starts.get(last)?);
        if last > 0 {
            self.freeze_blocks(&exact.nodes[..last], to_source(block_start)?)?;
        }

        let (Node::Element(block), Some(Node::Element(shown))) = (&mut exact.nodes[last], self.shown.get_mut(1)) else {
            return None;
        };
        let mut settled = std::mem::take(items(block)?);
        settled.pop();
        let count = |node: &Node| if let Node::Frozen(count) = node { *count } else { 1 };
        let frozen_items: usize = settled.iter().map(count).sum();
        let (lead, cut) = reopening(block, &settled, &text, block_start, &exact.item_starts)?;
        let lead_item = matches!(block.tag, "ul" | "ol").then(|| first_item(&lead)).flatten();
        let shown_items = items(shown).filter(|shown| shown.starts_with(&settled))?;
        self.open_from = to_source(cut)?;
        shown_items.splice(..settled.len(), [Node::Frozen(frozen_items)]);
        self.reopened = Some(Reopened { lead, shell: block.clone(), frozen_items, lead_item });
        Some(())
    }
}

fn work_to_lay_out(nodes: &[Node]) -> usize {
    let work = |element: &Element| {
        let is_formula = element.attribute("data-tex").is_some();
        work_to_lay_out(&element.children) + if is_formula { WORK_PER_FORMULA } else { WORK_PER_ELEMENT }
    };
    nodes.iter().filter_map(Node::element).map(work).sum()
}

/// The segments of a fence, the rows of a table or the items of a list.
fn items(block: &mut Element) -> Option<&mut Vec<Node>> {
    match (block.tag, block.children.last().and_then(Node::element).map(|last| last.tag)) {
        ("ul" | "ol" | "code" | "tbody", _) => Some(&mut block.children),
        ("div", Some("pre" | "table")) | ("pre" | "table", _) => match block.children.last_mut()? {
            Node::Element(inner) => items(inner),
            _ => None,
        },
        _ => None,
    }
}

fn first_item(list: &str) -> Option<Node> {
    let is_loose = list.ends_with("\n\n");
    parse(&list.repeat(if is_loose { 2 } else { 1 })).nodes.first()?.element()?.children.first().cloned()
}

/// The lead that reopens `block` after its `settled` items, and where in `text` the rest starts.
fn reopening(block: &Element, settled: &[Node], text: &str, start: usize, starts: &[usize]) -> Option<(String, usize)> {
    let after_lines =
        |count: usize| start + text[start..].split_inclusive('\n').take(count).map(str::len).sum::<usize>();
    let last_item = || Some(line_start(text, *starts.last()?));
    // Lines are counted by `\n`, and a lone `\r` would end one too.
    if text.matches('\r').count() != text.matches("\r\n").count() {
        return None;
    }
    // What these become depends on all of their lines.
    if block.attribute("data-language").is_some_and(|language| language == "mermaid" || is_markdown_language(language))
    {
        return None;
    }
    match settled.last()? {
        Node::Code(_) => {
            let opener = &text[start..after_lines(1)];
            let is_fenced = ["```", "~~~"].iter().any(|fence| opener.trim_start_matches(' ').starts_with(fence));
            let lines = |segment: &Node| if let Node::Code(code) = segment { code.lines().count() } else { 0 };
            let cut = after_lines(1 + settled.iter().map(lines).sum::<usize>());
            (is_fenced && !opener.starts_with("    ")).then(|| (opener.to_owned(), cut))
        }
        Node::Element(_) if block.tag == "div" => Some((text[start..after_lines(2)].to_owned(), last_item()?)),
        Node::Element(_) if settled.len() >= MIN_LIST_ITEMS => {
            let line = &text[last_item()?..];
            let marker = &line[..=line.find(['-', '+', '*', '.', ')'])?];
            // Only an item with text of its own shows whether the list is loose.
            let is_loose = settled.iter().find_map(|item| match item.element()?.children.first()? {
                Node::Element(first) if first.tag == "p" => (first.attributes.len() == 1).then_some(true),
                Node::Element(first) => ["strong", "em", "code", "a", "input"].contains(&first.tag).then_some(false),
                _ => Some(false),
            })?;
            Some((format!("{marker} x\n{}", if is_loose { "\n" } else { "" }), last_item()?))
        }
        _ => None,
    }
}
