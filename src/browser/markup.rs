//! Rendered markdown on the page: applies patches, and has code highlighted once it is on screen.

use wasm_bindgen::JsCast;
use web_sys::{Element, Text};

use super::highlighter::highlight;
use super::observers::Arrivals;
use super::selection;
use crate::markdown::{Edit, Patch, to_html};

const SEEN: &str = "data-seen";

pub struct Markup {
    root: Element,
    code_arrivals: Option<Arrivals>,
}

impl Markup {
    pub fn new(root: Element) -> Self {
        selection::watch();
        Self { root, code_arrivals: None }
    }

    pub fn apply(&mut self, patches: Vec<Patch>) {
        for patch in patches {
            self.apply_one(patch);
        }
    }

    fn apply_one(&mut self, Patch { path, edit }: Patch) -> Option<()> {
        let child = |node: web_sys::Node, at: &usize| node.child_nodes().item(*at as u32);
        let target = path.iter().try_fold(self.root.clone().into(), child)?;
        match edit {
            Edit::Text { keep: None, text } => target.unchecked_ref::<Text>().append_data(&text).ok(),
            Edit::Text { keep: Some(keep), text } => {
                target.unchecked_ref::<Text>().replace_data(keep as u32, u32::MAX, &text).ok()
            }
            Edit::Code(code) => {
                let piece: Element = target.unchecked_into();
                let shown = piece.text_content().unwrap_or_default();
                match code.strip_prefix(&shown) {
                    Some(added) => piece.append_with_str_1(added).ok()?,
                    None => piece.set_text_content(Some(&code)),
                }
                // Highlighting replaces every node, and a selection with them.
                if piece.has_attribute(SEEN) && !selection::ends_in(&piece) {
                    highlight(piece);
                }
                Some(())
            }
            Edit::Splice { keep, nodes } => {
                while let Some(stale) = target.child_nodes().item(keep as u32) {
                    target.remove_child(&stale).ok()?;
                }
                let (target, html) = (target.unchecked_ref::<Element>(), to_html(&nodes));
                let last_kept = target.last_element_child();
                target.insert_adjacent_html("beforeend", &html).ok()?;
                if html.contains("<span class=\"lines\">") {
                    let first_new =
                        last_kept.map_or_else(|| target.first_element_child(), |kept| kept.next_element_sibling());
                    std::iter::successors(first_new, Element::next_element_sibling)
                        .for_each(|new| _ = self.watch_code(&new));
                }
                Some(())
            }
        }
    }

    fn watch_code(&mut self, within: &Element) -> Option<()> {
        if self.code_arrivals.is_none() {
            self.code_arrivals = Arrivals::new(|piece| {
                let _ = piece.set_attribute(SEEN, "");
                highlight(piece);
            });
        }
        let arrivals = self.code_arrivals.as_ref()?;
        if within.class_name() == "lines" {
            arrivals.await_arrival(within);
        }
        let pieces = within.query_selector_all(".lines").ok()?;
        (0..pieces.length())
            .filter_map(|at| pieces.item(at))
            .for_each(|piece| arrivals.await_arrival(piece.unchecked_ref()));
        Some(())
    }
}
