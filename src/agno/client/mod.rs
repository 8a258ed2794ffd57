//! Calls to one server, through the browser's `fetch`.

mod clock;
mod pump;
mod socket;

use gloo_net::http::{self, Request, RequestBuilder};
use js_sys::{Array, Date, Math, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, BlobPropertyBag, RequestMode};

pub use self::clock::ServerClock;
pub use self::pump::{Frames, prepare};
use super::address::Address;
use super::error::{ApiError, MAX_REPLY_MB, parse_retry_after};
use super::routes::{self, Body, Call, Method};
use super::{form, manage};
use crate::json::parse_as;

const REPLY_LIMIT_MS: u32 = 15_000;
const DOWNLOAD_LIMIT_MS: u32 = 120_000;

pub struct Client {
    pub address: Address,
    /// Asked before each call, so that a new token reaches the runs that are under way.
    pub token: Box<dyn Fn() -> String>,
    /// For the management API of an AgentOS that has no key.
    pub management_token: Box<dyn Fn() -> String>,
    pub on_unauthorized: Box<dyn Fn(&ApiError)>,
    /// Told when a call gets no word from AgentOS itself.
    pub on_silence: Box<dyn Fn()>,
    pub clock: ServerClock,
}

impl Client {
    /// A reply as a `serde` type.
    pub async fn get<T: DeserializeOwned>(&self, call: &Call) -> Result<T, ApiError> {
        self.read(call, parse_as).await
    }

    /// `parse` gives `None` for a body that is not AgentOS's.
    pub async fn read<T>(&self, call: &Call, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, ApiError> {
        let (status, body) = self.fetch(call, REPLY_LIMIT_MS).await?;
        parse(&String::from_utf8_lossy(&body)).ok_or(ApiError::Foreign { status })
    }

    /// For a reply that may be large.
    pub async fn download(&self, call: &Call) -> Result<Vec<u8>, ApiError> {
        Ok(self.fetch(call, DOWNLOAD_LIMIT_MS).await?.1)
    }

    pub async fn perform(&self, call: &Call) -> Result<(), ApiError> {
        self.read(call, |body| (body.is_empty() || body.starts_with('{')).then_some(())).await
    }

    /// A server that honours `key` carries the request out once, however often a browser or a proxy repeats it.
    pub async fn stream(&self, call: &Call, key: Option<&str>) -> Result<Frames, ApiError> {
        let token = (self.token)();
        let request = web_sys::Request::from(self.request(call, &token, None)?);
        if let Some(key) = key {
            request.headers().set("idempotency-key", key).map_err(|_| ApiError::Unreachable)?;
        }
        let (frames, head) = Frames::post(request, self.clock.clone()).await.ok_or_else(|| self.silence(None))?;
        match head.status {
            300.. => Err(self.refusal(head.status, &frames.text().await, head.retry_after, &token)),
            _ if head.content_type.contains("text/event-stream") => Ok(frames),
            status => Err(ApiError::Foreign { status }),
        }
    }

    /// A `no-cors` request succeeds whatever origins the server allows.
    pub async fn is_listening(&self) -> bool {
        let signal = AbortSignal::timeout_with_u32(REPLY_LIMIT_MS);
        let request = RequestBuilder::new(&self.url(&routes::health())).mode(RequestMode::NoCors);
        request.abort_signal(Some(&signal)).send().await.is_ok()
    }

    fn url(&self, call: &Call) -> String {
        format!("{}{}", self.address, call.path)
    }

    async fn fetch(&self, call: &Call, limit_ms: u32) -> Result<(u16, Vec<u8>), ApiError> {
        let signal = AbortSignal::timeout_with_u32(limit_ms);
        let token = (self.token)();
        let asked_at = Date::now();
        let request = self.request(call, &token, Some(&signal))?;
        let response = request.send().await.map_err(|_| self.silence(Some(&signal)))?;
        let status = response.status();
        let headers = response.headers();
        if !response.ok() {
            let body = response.text().await.unwrap_or_default();
            return Err(self.refusal(status, &body, headers.get("retry-after"), &token));
        }
        if let Some(date) = headers.get("date") {
            self.clock.compare(Date::parse(&date), asked_at);
        }
        let reading = web_sys::Response::from(response).array_buffer().map_err(|_| ApiError::Unreachable)?;
        let body = JsFuture::from(reading).await.map_err(|_| self.silence(Some(&signal)))?;
        let body = Uint8Array::new(&body);
        if body.length() > MAX_REPLY_MB << 20 { Err(ApiError::TooLarge) } else { Ok((status, body.to_vec())) }
    }

    fn request(&self, call: &Call, token: &str, signal: Option<&AbortSignal>) -> Result<Request, ApiError> {
        let method = match call.method {
            Method::Get => http::Method::GET,
            Method::Post => http::Method::POST,
            Method::Patch => http::Method::PATCH,
            Method::Delete => http::Method::DELETE,
        };
        let mut request = RequestBuilder::new(&self.url(call)).method(method).abort_signal(signal);
        if !token.is_empty() {
            request = request.header("authorization", &format!("Bearer {token}"));
        }
        if call.path.starts_with(manage::PREFIX)
            && let token = (self.management_token)()
            && !token.is_empty()
        {
            request = request.header(manage::TOKEN_HEADER, &token);
        }
        let request = match &call.body {
            Body::None => request.build(),
            Body::Json(json) => request.header("content-type", "application/json").body(json.json().raw()),
            Body::Form { fields, files } => {
                let boundary = format!("runlane{:x}{:x}", Math::random().to_bits(), Math::random().to_bits());
                let form = form::encode(fields, files, &boundary);
                let chunks: Array = form.chunks.iter().map(|chunk| Uint8Array::from(&**chunk)).collect();
                let body = Blob::new_with_u8_array_sequence(&chunks).map_err(|_| ApiError::Unreachable)?;
                request.header("content-type", &form.content_type).body(body)
            }
        };
        request.map_err(|_| ApiError::Unreachable)
    }

    fn refusal(&self, status: u16, body: &str, retry_after: Option<String>, token_sent: &str) -> ApiError {
        let wait = retry_after.and_then(|header| parse_retry_after(&header, self.clock.now(), Date::parse));
        let error = ApiError::from_reply(status, body).with_retry_after(wait);
        match error {
            ApiError::Status { status: 401, .. } if token_sent == (self.token)() => (self.on_unauthorized)(&error),
            ApiError::Status { status: 502.., .. } | ApiError::Status { detail: None, .. } => (self.on_silence)(),
            _ => {}
        }
        error
    }

    fn silence(&self, time_limit: Option<&AbortSignal>) -> ApiError {
        (self.on_silence)();
        if time_limit.is_some_and(AbortSignal::aborted) { ApiError::TimedOut } else { ApiError::Unreachable }
    }
}

pub fn blob(bytes: &[u8], mime: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
}
