//! Rendered markdown on the page: applies patches, and has code highlighted once it is on screen.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTemplateElement, Node, Text};

use super::diagram::draw_diagram;
use super::highlighter::{highlight, show_coloured};
use super::observers::Arrivals;
use super::typesetter::typeset;
use super::{groups, selection};
use crate::markdown::{Edit, Patch, to_html};

/// Less than this holds no block that is worth grouping.
const LONG_BYTES: usize = 4_000;
const FEW_SEGMENTS: usize = 4;
const SEEN: &str = "data-seen";

pub struct Markup {
    root: Element,
    has_content: bool,
    code_arrivals: Option<Arrivals>,
    /// The path and node of the last edit. The next is mostly to the same text.
    last: Option<(Vec<usize>, Node)>,
}

impl Markup {
    pub fn new(root: Element) -> Self {
        selection::watch();
        Self { root, has_content: false, code_arrivals: None, last: None }
    }

    pub fn apply(&mut self, patches: Vec<Patch>) {
        for patch in patches {
            self.apply_one(patch);
        }
    }

    fn apply_one(&mut self, Patch { path, edit }: Patch) -> Option<()> {
        let child = |node: Node, at: &usize| groups::child(&node, *at as u32);
        let known = self.last.take().filter(|(last, _)| *last == path).map(|(_, node)| node);
        let target = known.or_else(|| path.iter().try_fold(self.root.clone().into(), child))?;
        self.last = Some((path, target.clone()));
        match edit {
            Edit::Text { keep: None, text } => target.unchecked_ref::<Text>().append_data(&text).ok(),
            Edit::Text { keep: Some(keep), text } => {
                target.unchecked_ref::<Text>().replace_data(keep as u32, u32::MAX, &text).ok()
            }
            Edit::Code(code) => {
                let segment: Element = target.unchecked_into();
                // Highlighting replaces every node, and a selection with them.
                if segment.has_attribute(SEEN) && !selection::ends_in(&segment) && show_coloured(&segment, &code) {
                    return Some(());
                }
                match code.strip_prefix(&segment.text_content().unwrap_or_default()) {
                    Some(added) => segment.append_with_str_1(added).ok()?,
                    None => segment.set_text_content(Some(&code)),
                }
                Some(())
            }
            Edit::Splice { keep, nodes } => {
                groups::truncate(&target, keep as u32)?;
                let html = to_html(&nodes);
                // A template parses rows and items that have no table or list around them.
                let template: HtmlTemplateElement = document().create_element("template").ok()?.unchecked_into();
                template.set_inner_html(&html);
                let new = template.content();
                let find = |selector, is_likely: bool| {
                    let found = is_likely.then(|| new.query_selector_all(selector).ok()).flatten();
                    found
                        .into_iter()
                        .flat_map(|found| (0..found.length()).filter_map(move |at| found.item(at)))
                        .collect::<Vec<_>>()
                };
                let code = find(".lines", html.contains("<span class=\"lines\">"));
                let formulas = find(".maths", html.contains("<span class=\"maths"));
                let diagrams = find("[data-diagram]", html.contains(" data-diagram="));
                let long = find("ul, ol, tbody, pre > code", html.len() > LONG_BYTES);
                // Moving nodes is cheaper off the page, but a table must be on it to be measured.
                let (tables, others): (Vec<_>, Vec<_>) = long.iter().partition(|block| block.node_name() == "TBODY");
                let regroup =
                    |blocks: Vec<&Node>| blocks.iter().for_each(|block| _ = groups::regroup(block.unchecked_ref()));
                regroup(others);
                groups::append(target.unchecked_ref(), &new)?;
                regroup(tables);
                formulas.iter().for_each(|formula| typeset(formula.unchecked_ref()));
                // Code that is being written is nearly always in sight, and waiting to be told so would draw it twice.
                let is_being_written = self.has_content && code.len() <= FEW_SEGMENTS;
                for segment in code.into_iter().map(JsCast::unchecked_into) {
                    if is_being_written { show(segment) } else { _ = self.watch_code(&segment) }
                }
                diagrams.iter().for_each(|diagram| _ = self.watch_code(diagram.unchecked_ref()));
                self.has_content = true;
                Some(())
            }
        }
    }

    fn watch_code(&mut self, segment: &Element) -> Option<()> {
        if self.code_arrivals.is_none() {
            self.code_arrivals = Arrivals::new(show);
        }
        self.code_arrivals.as_ref().map(|arrivals| arrivals.await_arrival(segment))
    }
}

fn show(segment: Element) {
    if segment.has_attribute("data-diagram") {
        return draw_diagram(&segment);
    }
    let _ = segment.set_attribute(SEEN, "");
    highlight(segment);
}
