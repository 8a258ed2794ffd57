//! The smallest edits that turn one tree into the next, so that what is on the page keeps its nodes.

use super::node::Node;

#[derive(Debug, PartialEq)]
pub struct Patch {
    /// Child numbers, from the root down to the node that the edit is about.
    pub path: Vec<usize>,
    pub edit: Edit,
}

#[derive(Debug, PartialEq)]
pub enum Edit {
    /// Keep this many children, and put these after them.
    Splice { keep: usize, nodes: Vec<Node> },
    /// Keep this many UTF-16 units of a text, and put this after them.
    Text { keep: Option<usize>, text: String },
    /// The whole new text of a `Node::Code`.
    Code(String),
}

pub(super) fn diff(old: &[Node], new: &[Node], path: &mut Vec<usize>, patches: &mut Vec<Patch>) {
    let mut index = 0;
    let mut paired = 0;
    for pair in old.iter().zip(new) {
        path.push(index);
        let edit = match pair {
            (Node::Element(old), Node::Element(new)) if (old.tag, &old.attributes) == (new.tag, &new.attributes) => {
                diff(&old.children, &new.children, path, patches);
                None
            }
            (old, new) if old == new => None,
            (Node::Text(old), Node::Text(new)) => Some(text_edit(old, new)),
            (Node::Code(_), Node::Code(new)) => Some(Edit::Code(new.clone())),
            _ => {
                path.pop();
                break;
            }
        };
        patches.extend(edit.map(|edit| Patch { path: path.clone(), edit }));
        path.pop();
        index += if let Node::Frozen(count) = pair.0 { *count } else { 1 };
        paired += 1;
    }
    if paired < old.len().max(new.len()) {
        patches.push(Patch { path: path.clone(), edit: Edit::Splice { keep: index, nodes: new[paired..].to_vec() } });
    }
}

fn text_edit(old: &str, new: &str) -> Edit {
    if let Some(added) = new.strip_prefix(old) {
        return Edit::Text { keep: None, text: added.to_owned() };
    }
    let shared = || old.chars().zip(new.chars()).take_while(|(old, new)| old == new).map(|(same, _)| same);
    let bytes: usize = shared().map(char::len_utf8).sum();
    Edit::Text { keep: Some(shared().map(char::len_utf16).sum()), text: new[bytes..].to_owned() }
}
