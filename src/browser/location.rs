//! The query of the page's address, and moving to another without loading the page again.

use gloo_events::EventListener;
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

pub fn query() -> String {
    window().location().search().unwrap_or_default()
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn drop_fragment() {
    let address = format!("{}{}", bare(), query());
    let _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
}

/// The page's address without its query.
pub fn bare() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

/// Going to where the page already is adds nothing to the history.
pub fn set_query(new: &str, replace: bool) -> Result<(), JsValue> {
    let history = window().history()?;
    if replace || new.trim_start_matches('?') == query().trim_start_matches('?') {
        history.replace_state_with_url(&JsValue::NULL, "", Some(new))
    } else {
        history.push_state_with_url(&JsValue::NULL, "", Some(new))
    }
}

/// For Back and Forward.
pub fn on_travel(arrived: impl Fn() + 'static) {
    EventListener::new(&window(), "popstate", move |_| arrived()).forget();
}

/// The query of the app's own link that was clicked, unless the user asks for a new tab or window.
pub fn clicked_query(click: &MouseEvent) -> Option<String> {
    let is_modified = click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key();
    let link = click.target()?.unchecked_into::<Element>().closest("a[href^='?']").ok()??;
    link.get_attribute("href").filter(|_| !is_modified && click.button() == 0)
}
