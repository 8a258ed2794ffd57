//! Long runs of sibling nodes, put into groups that the browser lays out and paints only when they are near.
//!
//! Without them, each new word costs a walk over all the blocks, items or rows before it.
//! The first items, rows and segments of code stay as they are, so a short list, table or fence has no groups.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Node};

const CLASS: &str = "group";

/// How many nodes stand alone, and how many make a group.
fn sizes(parent: &Element) -> Option<(u32, u32)> {
    match parent.tag_name().as_str() {
        "UL" | "OL" | "TBODY" => Some((100, 50)),
        "CODE" => Some((4, 4)),
        "DIV" if parent.class_name() == "markdown" => Some((0, 8)),
        _ => None,
    }
}

/// `sizes`, if `parent` has groups.
fn grouping(parent: &Node) -> Option<(u32, u32)> {
    let last: Element = parent.last_child()?.dyn_into().ok()?;
    (last.class_name() == CLASS).then(|| sizes(parent.unchecked_ref())).flatten()
}

/// The child at `at`, as if there were no groups.
pub fn child(parent: &Node, at: u32) -> Option<Node> {
    match grouping(parent).filter(|(alone, _)| at >= *alone) {
        Some((alone, size)) => {
            parent.child_nodes().item(alone + (at - alone) / size)?.child_nodes().item((at - alone) % size)
        }
        None => parent.child_nodes().item(at),
    }
}

pub fn truncate(parent: &Node, keep: u32) -> Option<()> {
    while child(parent, keep).is_some() {
        let last = parent.last_child()?;
        let holder = if grouping(parent).is_some() && last.child_nodes().length() > 1 { &last } else { parent };
        holder.remove_child(&holder.last_child()?).ok()?;
    }
    Some(())
}

/// Moves the children of `new` to the end of `parent`.
pub fn append(parent: &Element, new: &Node) -> Option<()> {
    let Some((alone, size)) = sizes(parent) else { return parent.append_child(new).ok().map(drop) };
    // It may have come whole, and too small to be worth grouping then.
    if parent.child_nodes().length() > alone {
        regroup(parent);
    }
    while let Some(node) = new.first_child() {
        let is_grouped = grouping(parent).is_some();
        let holder = match parent.last_child().filter(|last| is_grouped && last.child_nodes().length() < size) {
            Some(group) => group,
            None if !is_grouped && parent.child_nodes().length() < alone => parent.clone().into(),
            None => {
                if !is_grouped && parent.tag_name() == "TBODY" {
                    fix_columns(parent);
                }
                if parent.tag_name() == "OL" {
                    // A group counts from one by itself.
                    let start = parent.get_attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                    let number: u32 = start + alone + (parent.child_nodes().length() - alone) * size;
                    node.unchecked_ref::<Element>().set_attribute("value", &number.to_string()).ok()?;
                }
                let group = document().create_element("div").ok()?;
                group.set_class_name(CLASS);
                group.set_attribute("role", "none").ok()?;
                parent.append_child(&group).ok()?
            }
        };
        holder.append_child(&node).ok()?;
    }
    Some(())
}

/// Groups the children of a list, table or code block that came whole.
pub fn regroup(parent: &Element) -> Option<()> {
    let (alone, _) = sizes(parent).filter(|_| grouping(parent).is_none())?;
    let rest = document().create_document_fragment();
    let mut next = parent.child_nodes().item(alone);
    while let Some(node) = next {
        next = node.next_sibling();
        rest.append_child(&node).ok()?;
    }
    append(parent, &rest)
}

/// A table measures every row to size its columns. A long one keeps the widths that its first rows gave.
fn fix_columns(body: &Element) -> Option<()> {
    let table: HtmlElement = body.parent_element()?.unchecked_into();
    let cells = std::iter::successors(table.query_selector("th").ok()?, Element::next_element_sibling);
    let widths: Vec<_> = cells.map(|cell| format!("minmax({0}px, {0}fr)", cell.client_width().max(48))).collect();
    table.style().set_property("--columns", &widths.join(" ")).ok()?;
    table.set_class_name("long");
    Some(())
}
