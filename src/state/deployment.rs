//! `config.json`, which sets up a deployment with no rebuild.

use gloo_net::http::Request;
use leptos::prelude::document;
use web_sys::{AbortSignal, Url};

use crate::agno::address::Address;
use crate::json::Fields;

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
        let fields = Fields::parse(&text).unwrap_or_default();
        let server = fields.get("server").some_text().and_then(|server| Address::parse(&absolute(server)?).ok());
        let pinned = server.is_some() && fields.get("pin").is_true();
        let title = fields.get("title").some_text().unwrap_or_else(|| "Runlane".into());
        Self { server, pinned, title, notice: fields.get("notice").some_text() }
    }
}

/// A server may be given as a path, relative to the page.
fn absolute(server: String) -> Option<String> {
    if !server.starts_with(['.', '/']) {
        return Some(server);
    }
    Some(Url::new_with_base(&server, &document().base_uri().ok()??).ok()?.href())
}
