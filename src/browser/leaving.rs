//! Holding the user on the page while something would be lost.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Reflect;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::Event;

/// The browser asks before a reload, for as long as this is kept.
pub fn guard_reload(is_needed: impl Fn() -> bool + 'static) -> EventListener {
    let guard = move |event: &Event| {
        if is_needed() {
            event.prevent_default();
        }
    };
    EventListener::new_with_options(&window(), "beforeunload", EventListenerOptions::enable_prevent_default(), guard)
}

/// Calls `instead` in place of Back or Forward. A browser allows that once, and not again before the user has acted.
pub fn guard_travel(instead: impl Fn() + 'static) -> Option<EventListener> {
    let navigation = window().get("navigation")?;
    let guard = move |event: &Event| {
        let is_travel = Reflect::get(event, &"navigationType".into()).is_ok_and(|kind| kind == "traverse");
        if is_travel && event.cancelable() {
            event.prevent_default();
            instead();
        }
    };
    let options = EventListenerOptions::enable_prevent_default();
    Some(EventListener::new_with_options(navigation.unchecked_ref(), "navigate", options, guard))
}
