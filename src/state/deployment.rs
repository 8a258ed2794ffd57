//! `config.json`, which sets up a deployment with no rebuild.

use gloo_net::http::Request;
use leptos::prelude::document;
use serde::Deserialize;
use web_sys::{AbortSignal, Url};

use crate::agno::address::Address;
use crate::json::parse_as;

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    server: Option<String>,
    pin: bool,
    title: Option<String>,
    notice: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Deployment {
    pub server: Option<Address>,
    /// No other server can be chosen.
    pub pinned: bool,
    /// Shown while `server` is the one connected.
    pub notice: Option<String>,
    pub title: String,
}

impl Deployment {
    /// A missing file means no settings.
    pub async fn load() -> Self {
        let limit = AbortSignal::timeout_with_u32(5_000);
        let text = match Request::get("config.json").abort_signal(Some(&limit)).send().await {
            Ok(response) => response.text().await.unwrap_or_default(),
            Err(_) => String::new(),
        };
        let file: File = parse_as(&text).unwrap_or_default();
        let filled = |text: Option<String>| text.filter(|text| !text.is_empty());
        let server = file.server.and_then(|server| Address::parse(&absolute(server)?).ok());
        let title = filled(file.title).unwrap_or_else(|| "Runlane".into());
        Self { pinned: server.is_some() && file.pin, server, title, notice: filled(file.notice) }
    }
}

/// A server may be given as a path, relative to the page.
fn absolute(server: String) -> Option<String> {
    if !server.starts_with(['.', '/']) {
        return Some(server);
    }
    Some(Url::new_with_base(&server, &document().base_uri().ok()??).ok()?.href())
}
