//! What the browser keeps. Storage that is blocked, full or garbled reads as empty.

use gloo_events::EventListener;
use gloo_storage::{LocalStorage, SessionStorage, Storage};
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;

const PREFIX: &str = "runlane.v1.";

#[derive(Clone, Copy)]
pub enum Area {
    Lasting,
    /// Gone when the tab closes.
    Tab,
}

impl Area {
    /// gloo-storage throws where storage is blocked, so ask first.
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Lasting => window().local_storage().ok()?.map(|_| LocalStorage::raw()),
            Self::Tab => window().session_storage().ok()?.map(|_| SessionStorage::raw()),
        }
    }

    pub fn get<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_str(&self.open()?.get_item(&format!("{PREFIX}{key}")).ok()??).ok()
    }

    pub fn set(self, key: &str, value: &(impl Serialize + ?Sized)) {
        if let (Some(storage), Ok(text)) = (self.open(), serde_json::to_string(value)) {
            let _ = storage.set_item(&format!("{PREFIX}{key}"), &text);
        }
    }

    /// Every key that starts so.
    pub fn keys(self, start: &str) -> Vec<String> {
        let Some(storage) = self.open() else { return Vec::new() };
        let all = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
        all.filter_map(|key| Some(key.strip_prefix(PREFIX).filter(|key| key.starts_with(start))?.to_owned())).collect()
    }

    pub fn remove(self, key: &str) {
        if let Some(storage) = self.open() {
            let _ = storage.remove_item(&format!("{PREFIX}{key}"));
        }
    }
}

/// Calls `changed` with each lasting key that another tab sets or removes, and with the text that it set.
pub fn watch(changed: impl Fn(&str, Option<String>) + 'static) {
    let listener = EventListener::new(&window(), "storage", move |event| {
        let event = event.unchecked_ref::<StorageEvent>();
        if let Some(key) = event.key().as_deref().and_then(|key| key.strip_prefix(PREFIX)) {
            changed(key, event.new_value());
        }
    });
    listener.forget();
}
