//! Parts of the frame that any view may reach for.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub const MESSAGE_BOX: &str = "message";
pub const RECORDING_PICKER: &str = "open-recording";

/// Whether the rail and the chat's sidebar are open as a drawer, on a narrow screen.
#[derive(Clone, Copy)]
pub struct Drawer(pub RwSignal<bool>);

pub fn focus_composer() {
    document().get_element_by_id(MESSAGE_BOX).map(|field| field.unchecked_into::<HtmlElement>().focus());
}

pub fn pick_recording() {
    document().get_element_by_id(RECORDING_PICKER).inspect(|input| input.unchecked_ref::<HtmlElement>().click());
}
