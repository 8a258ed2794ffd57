//! What the browser keeps. Storage that is blocked, full or garbled reads as empty.

use gloo_storage::{LocalStorage, SessionStorage, Storage};
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;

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

    pub fn remove(self, key: &str) {
        if let Some(storage) = self.open() {
            let _ = storage.remove_item(&format!("{PREFIX}{key}"));
        }
    }
}
