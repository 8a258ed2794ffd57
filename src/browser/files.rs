//! Files from the user, and bytes for the user.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileList, HtmlAnchorElement, Url};

use super::slices::in_slices;
use crate::agno::client::blob;

const OPAQUE: &str = "application/octet-stream";
const PART_BYTES: usize = 200_000;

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
        Self::of_blob(&blob(bytes, if is_inert { mime } else { OPAQUE }).ok()?)
    }

    fn of_blob(blob: &Blob) -> Option<Self> {
        Url::create_object_url_with_blob(blob).ok().map(Self)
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

/// Gathers a text that takes long to make, without holding up the page.
pub async fn gather(texts: impl Iterator<Item = String>) -> Option<Blob> {
    let parts = Array::new();
    let mut part = String::new();
    let mut pause = in_slices();
    for text in texts {
        part.push_str(&text);
        if part.len() > PART_BYTES {
            parts.push(&blob(part.as_bytes(), OPAQUE).ok()?.into());
            part.clear();
            pause().await;
        }
    }
    parts.push(&blob(part.as_bytes(), OPAQUE).ok()?.into());
    Blob::new_with_blob_sequence(&parts)
        .and_then(|whole| whole.slice_with_f64_and_f64_and_content_type(0.0, whole.size(), OPAQUE))
        .ok()
}

pub fn download(name: &str, bytes: &[u8]) {
    let _ = blob(bytes, OPAQUE).map(|blob| download_blob(name, &blob));
}

pub fn download_blob(name: &str, blob: &Blob) {
    let (Some(url), Ok(link)) = (ObjectUrl::of_blob(blob), document().create_element("a")) else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(url.as_str());
    link.set_download(name);
    link.click();
    // The download starts later than the click.
    Timeout::new(30_000, move || drop(url)).forget();
}
