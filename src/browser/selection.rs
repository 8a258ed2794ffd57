//! The text that the user has selected. Asking the browser forces a layout, so we ask only when it changes.

use std::cell::RefCell;
use std::sync::Once;

use gloo_events::EventListener;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Document, Element, Node};

thread_local! {
    static ENDS: RefCell<Vec<Node>> = const { RefCell::new(Vec::new()) };
}

pub fn watch() {
    static STARTED: Once = Once::new();
    let remember = |event: &web_sys::Event| {
        // Typing in a field reports a change too.
        if event.target().is_some_and(|target| target.has_type::<Document>()) {
            let selection = document().get_selection().ok().flatten().filter(|selection| selection.type_() == "Range");
            ENDS.set(selection.into_iter().flat_map(|one| [one.anchor_node(), one.focus_node()]).flatten().collect());
        }
    };
    STARTED.call_once(|| EventListener::new(&document(), "selectionchange", remember).forget());
}

pub fn ends_in(element: &Element) -> bool {
    ENDS.with_borrow(|ends| ends.iter().any(|end| element.contains(Some(end))))
}

pub fn clear() {
    ENDS.take();
    document().get_selection().ok().flatten().map(|selection| selection.remove_all_ranges());
}
