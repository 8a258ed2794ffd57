//! Calls to one server, through the browser's `fetch`.

mod pump;

use gloo_net::http::{self, Request, RequestBuilder};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, BlobPropertyBag, FormData, RequestMode};

pub use self::pump::{Frames, prepare};
use super::address::Address;
use super::error::{ApiError, MAX_REPLY_MB};

use super::routes::{self, Body, Call, Method};
use super::upload::Upload;

const REPLY_LIMIT_MS: u32 = 15_000;
const DOWNLOAD_LIMIT_MS: u32 = 120_000;

pub struct Client {
    pub address: Address,
    /// Asked before each call, so that a new token reaches the runs that are under way.
    pub token: Box<dyn Fn() -> String>,
    pub on_unauthorized: Box<dyn Fn(&ApiError)>,
}

impl Client {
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

    pub async fn stream(&self, call: &Call) -> Result<Frames, ApiError> {
        let token = (self.token)();
        let (frames, status, kind) =
            Frames::post(self.request(call, &token, None)?.into()).await.ok_or(ApiError::Unreachable)?;
        match status {
            300.. => Err(self.refusal(status, &frames.text().await, &token)),
            _ if kind.contains("text/event-stream") => Ok(frames),
            _ => Err(ApiError::Foreign { status }),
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
        let response = self.request(call, &token, Some(&signal))?.send().await.map_err(|_| no_reply(&signal))?;
        if !response.ok() {
            return Err(self.refusal(response.status(), &response.text().await.unwrap_or_default(), &token));
        }
        let (status, reading) = (response.status(), web_sys::Response::from(response).array_buffer());
        let body = JsFuture::from(reading.map_err(|_| ApiError::Unreachable)?).await.map_err(|_| no_reply(&signal))?;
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
        let request = match &call.body {
            Body::None => request.build(),
            Body::Json(json) => request.header("content-type", "application/json").body(json.json().raw()),
            // Multipart would turn every line break in the message into CRLF.
            Body::Form { fields, files } if files.is_empty() => request
                .header("content-type", "application/x-www-form-urlencoded")
                .body(form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()),
            Body::Form { fields, files } => request.body(multipart(fields, files).map_err(|_| ApiError::Unreachable)?),
        };
        request.map_err(|_| ApiError::Unreachable)
    }

    fn refusal(&self, status: u16, body: &str, token_sent: &str) -> ApiError {
        let error = ApiError::from_reply(status, body);
        if status == 401 && token_sent == (self.token)() {
            (self.on_unauthorized)(&error);
        }
        error
    }
}

fn no_reply(signal: &AbortSignal) -> ApiError {
    if signal.aborted() { ApiError::TimedOut } else { ApiError::Unreachable }
}

fn multipart(fields: &[(&str, String)], files: &[Upload]) -> Result<FormData, JsValue> {
    let form = FormData::new()?;
    for (name, value) in fields {
        form.append_with_str(name, value)?;
    }
    for file in files {
        form.append_with_blob_and_filename("files", &blob(&file.bytes, &file.mime)?, &file.name)?;
    }
    Ok(form)
}

pub fn blob(bytes: &[u8], mime: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
}
