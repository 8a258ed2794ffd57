//! The page's address as the browser has it. The router changes it.

use gloo_events::EventListener;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

pub fn path() -> String {
    window().location().pathname().unwrap_or_default()
}

pub fn query() -> String {
    window().location().search().unwrap_or_default()
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The page's address without its query.
pub fn bare() -> String {
    window().location().origin().unwrap_or_default() + &path()
}

/// For Back and Forward.
pub fn on_travel(arrived: impl Fn() + 'static) {
    EventListener::new(&window(), "popstate", move |_| arrived()).forget();
}

/// Whether a click follows one of the app's own links in this tab.
pub fn follows_own_link(click: &MouseEvent) -> bool {
    let is_modified = click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key();
    let link = click.target().and_then(|target| target.unchecked_into::<Element>().closest("a[href^='?']").ok()?);
    link.is_some() && !is_modified && click.button() == 0
}
