//! Files from the user, and bytes for the user.

use gloo_timers::callback::Timeout;
use js_sys::Uint8Array;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, HtmlAnchorElement, Url};

use crate::agno::client::blob;

pub fn listed(list: Option<FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|at| list.item(at)).collect()).unwrap_or_default()
}

pub async fn read(file: &File) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec())
}

/// The browser decodes it, by its byte order mark if it has one.
pub async fn read_text(file: &File) -> Option<String> {
    gloo_file::futures::read_as_text(&gloo_file::File::from(file.clone())).await.ok()
}

/// An address for some bytes, which lasts as long as this value.
pub struct ObjectUrl(String);

impl ObjectUrl {
    /// The address has the app's origin, so it gets no type that a browser would run if it were opened.
    pub fn new(bytes: &[u8], mime: &str) -> Option<Self> {
        let is_inert = mime.split_once('/').is_some_and(|(kind, format)| {
            ["image", "audio", "video"].contains(&kind) && format.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        });
        let blob = blob(bytes, if is_inert { mime } else { "application/octet-stream" }).ok()?;
        Url::create_object_url_with_blob(&blob).ok().map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Drop for ObjectUrl {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.0);
    }
}

pub fn download(name: &str, bytes: &[u8]) {
    let (Some(url), Ok(link)) = (ObjectUrl::new(bytes, ""), document().create_element("a")) else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(url.as_str());
    link.set_download(name);
    link.click();
    // The download starts later than the click.
    Timeout::new(30_000, move || drop(url)).forget();
}
