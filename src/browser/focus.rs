//! Keeps the keyboard's place when the control that has the focus goes away.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};

use super::observers::Sizes;

/// Focuses any element, without making it a stop for Tab.
pub fn place_on(element: &Element) {
    if element.matches(":not(a[href], button, input, select, textarea, [tabindex])").unwrap_or(false) {
        let _ = element.set_attribute("tabindex", "-1");
    }
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

fn is_shown(element: &Element) -> bool {
    element.get_client_rects().length() > 0
}

/// The browser would drop the focus to the body, and a screen reader would start again from the top.
pub fn keep_off_the_body() {
    let watched = Rc::new(RefCell::new(None::<Sizes>));
    let on_focus = move |event: &web_sys::Event| {
        let Some(focused) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
        let around: Vec<_> = std::iter::successors(focused.parent_element(), |inner| inner.parent_element()).collect();
        let element = focused.clone();
        // Browsers send no event for a removal, but an element that goes loses its size.
        let sizes = Sizes::watch(&[&element], move || {
            let focused = focused.clone();
            let around = around.clone();
            // Later, since the view may have a better place, and since focusing ends this observer.
            Timeout::new(0, move || rescue(&focused, &around)).forget();
        });
        watched.replace(sizes);
    };
    EventListener::new(&document(), "focusin", on_focus).forget();
}

fn rescue(lost: &Element, around: &[Element]) {
    let active = document().active_element();
    let is_adrift = active.as_ref().is_none_or(|active| active == lost || active.tag_name() == "BODY");
    if is_adrift && !is_shown(lost) {
        let in_page = around.iter().take_while(|outer| outer.tag_name() != "BODY");
        in_page.into_iter().find(|outer| is_shown(outer)).inspect(|outer| place_on(outer));
    }
}

/// What Enter does by itself in an input, but not in a text area.
pub fn submit_focused_form() {
    let form = document().active_element().and_then(|field| field.closest("form").ok()?);
    form.map(|form| form.unchecked_into::<web_sys::HtmlFormElement>().request_submit());
}

/// Once the mistakes are drawn.
pub fn focus_first_mistake() {
    leptos::prelude::request_animation_frame(|| {
        let field = document().query_selector(".input-members [aria-invalid=true], .holder:has(> .mistake) > button");
        field.ok().flatten().map(|field| field.unchecked_into::<web_sys::HtmlElement>().focus());
    });
}
