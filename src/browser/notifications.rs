//! Desktop notifications.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationOptions};

/// Browsers offer them only to HTTPS pages and to localhost.
pub fn are_available() -> bool {
    window().is_secure_context() && window().get("Notification").is_some()
}

pub async fn ask_permission() -> bool {
    let Ok(asked) = Notification::request_permission() else { return false };
    JsFuture::from(asked).await.is_ok_and(|answer| answer == "granted")
}

/// A later notification with the same `tag` replaces this one.
pub fn show(title: &str, body: &str, tag: &str, on_click: impl FnOnce() + 'static) {
    let options = NotificationOptions::new();
    options.set_body(body);
    options.set_tag(tag);
    if let Ok(notification) = Notification::new_with_options(title, &options) {
        let open = Closure::once_into_js(move || {
            let _ = window().focus();
            on_click();
        });
        notification.set_onclick(Some(open.unchecked_ref()));
    }
}
