//! Calls to one server, through the browser's `fetch`.

use gloo_net::http::{self, RequestBuilder, Response};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, AbortSignal, Blob, BlobPropertyBag, FormData, ReadableStreamDefaultReader,
    ReadableStreamReadResult, RequestMode,
};

use super::address::Address;
use super::error::ApiError;
use super::frames::{Frame, FrameDecoder};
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

/// Dropping it closes the connection.
struct Connection(AbortController);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub struct Frames {
    reader: ReadableStreamDefaultReader,
    decoder: FrameDecoder,
    _connection: Connection,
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
        let connection = Connection(AbortController::new().map_err(|_| ApiError::Unreachable)?);
        let response = self.send(call, &connection.0.signal()).await?;
        let is_stream = response.headers().get("content-type").is_some_and(|kind| kind.contains("text/event-stream"));
        let body = response.body().filter(|_| is_stream).ok_or(ApiError::Foreign { status: response.status() })?;
        Ok(Frames { reader: body.get_reader().unchecked_into(), decoder: Default::default(), _connection: connection })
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
        let response = self.send(call, &signal).await?;
        Ok((response.status(), response.binary().await.map_err(|_| no_reply(&signal))?))
    }

    async fn send(&self, call: &Call, signal: &AbortSignal) -> Result<Response, ApiError> {
        let method = match call.method {
            Method::Get => http::Method::GET,
            Method::Post => http::Method::POST,
            Method::Patch => http::Method::PATCH,
            Method::Delete => http::Method::DELETE,
        };
        let mut request = RequestBuilder::new(&self.url(call)).method(method).abort_signal(Some(signal));
        let token = (self.token)();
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
        let response = request.map_err(|_| ApiError::Unreachable)?.send().await.map_err(|_| no_reply(signal))?;
        if response.ok() {
            return Ok(response);
        }
        let error = ApiError::from_reply(response.status(), &response.text().await.unwrap_or_default());
        if response.status() == 401 && token == (self.token)() {
            (self.on_unauthorized)(&error);
        }
        Err(error)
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

impl Frames {
    /// The frames that the next bytes complete. `None` once the connection has closed or broken.
    pub async fn next(&mut self) -> Option<Vec<Frame>> {
        let read: ReadableStreamReadResult = JsFuture::from(self.reader.read()).await.ok()?.unchecked_into();
        let bytes = read.get_value().dyn_into::<Uint8Array>().ok()?.to_vec();
        let mut rest = bytes.as_slice();
        Some(std::iter::from_fn(|| self.decoder.next(&mut rest)).collect())
    }
}
