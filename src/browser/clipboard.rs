//! Copying text, also on plain HTTP, where `navigator.clipboard` is missing.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, HtmlDocument};

/// Must start within a click or a key press. False if the browser refused.
pub async fn copy(text: String) -> bool {
    if window().is_secure_context() {
        return JsFuture::from(window().navigator().clipboard().write_text(&text)).await.is_ok();
    }
    let options = EventListenerOptions::enable_prevent_default();
    let _supply = EventListener::new_with_options(&document(), "copy", options, move |event| {
        if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
            let _ = data.set_data("text/plain", &text);
            event.prevent_default();
        }
    });
    document().unchecked_ref::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}
