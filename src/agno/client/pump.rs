//! The page's end of `static/pump.js`, the worker that reads streams.

use std::cell::RefCell;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use gloo_events::EventListener;
use js_sys::{Array, Float64Array, Uint8Array};
use wasm_bindgen::prelude::{Closure, wasm_bindgen};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageChannel, MessageEvent, MessagePort, Request, Worker};

use super::ServerClock;
use crate::agno::frames::{Frame, FrameDecoder};

const RENEW_BYTES: usize = 200_000;

#[wasm_bindgen(inline_js = "export const start_worker = () => new Worker(new URL('pump.js', import.meta.url));")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn start_worker() -> Result<Worker, JsValue>;
}

/// Each stream holds its worker, which ends with the last of them.
struct Pump(Worker);

thread_local! {
    static PUMP: RefCell<Option<Rc<Pump>>> = const { RefCell::new(None) };
}

impl Pump {
    /// It becomes the one that new streams use when it has loaded, or at once if there is no other.
    fn start() -> Option<()> {
        let worker = start_worker().ok()?;
        let pump = Rc::new(Self(worker.clone()));
        let failed = Rc::downgrade(&pump);
        PUMP.with_borrow_mut(|current| _ = current.get_or_insert_with(|| Rc::clone(&pump)));
        let on_error =
            move || drop(PUMP.with_borrow_mut(|current| current.take_if(|it| failed.as_ptr() == Rc::as_ptr(it))));
        worker.set_onerror(Some(Closure::once_into_js(on_error).unchecked_ref()));
        worker.set_onmessage(Some(Closure::once_into_js(move || drop(PUMP.replace(Some(pump)))).unchecked_ref()));
        Some(())
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// Starts the worker ahead of the first run, so that the run does not wait for it.
pub fn prepare() {
    if PUMP.with_borrow(Option::is_none) {
        Pump::start();
    }
}

pub(super) struct Head {
    pub status: u16,
    pub content_type: String,
    pub retry_after: Option<String>,
}

/// A reply's body. Dropping it closes the connection.
pub struct Frames {
    pump: Rc<Pump>,
    bytes: usize,
    port: MessagePort,
    messages: UnboundedReceiver<JsValue>,
    decoder: FrameDecoder,
    clock: ServerClock,
    _listeners: [EventListener; 2],
}

impl Frames {
    /// `None` if there is no reply.
    pub(super) async fn post(request: Request, clock: ServerClock) -> Option<(Self, Head)> {
        let body = JsFuture::from(request.array_buffer().ok()?).await.ok()?;
        prepare();
        let pump = PUMP.with_borrow(Clone::clone)?;
        let worker = pump.0.clone();
        let channel = MessageChannel::new().ok()?;
        let (sender, messages) = unbounded();
        let port = channel.port1();
        let on_error = sender.clone();
        let _listeners = [
            EventListener::new(&port, "message", move |event| {
                _ = sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data())
            }),
            EventListener::new(&worker, "error", move |_| on_error.close_channel()),
        ];
        port.start();
        let parts = Array::of3(&request.url().into(), &Array::from(&request.headers()), &body);
        worker.post_message_with_transfer(&parts, &Array::of2(&channel.port2(), &body)).ok()?;
        let mut frames = Self { pump, bytes: 0, port, messages, decoder: FrameDecoder::default(), clock, _listeners };
        let head = frames.message().await?;
        let head = Head {
            status: head.get(0).as_f64()? as u16,
            content_type: head.get(1).as_string().unwrap_or_default(),
            retry_after: head.get(2).as_string(),
        };
        Some((frames, head))
    }

    async fn message(&mut self) -> Option<Array> {
        self.messages.next().await?.dyn_into().ok()
    }

    /// The whole body, for a reply that is no stream.
    pub(super) async fn text(mut self) -> String {
        let mut bytes = Vec::new();
        while let Some(batch) = self.message().await {
            bytes.extend(batch.get(0).unchecked_into::<Uint8Array>().to_vec());
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The frames that the next bytes complete, each with when it arrived. `None` once the connection has ended.
    pub async fn next(&mut self) -> Option<Vec<(f64, Frame)>> {
        let batch = self.message().await?;
        let bytes = batch.get(0).unchecked_into::<Uint8Array>().to_vec();
        self.bytes += bytes.len();
        let mut frames = Vec::new();
        let mut from = 0;
        for &[to, at] in batch.get(1).unchecked_into::<Float64Array>().to_vec().as_chunks().0 {
            let at = self.clock.at(at);
            let mut arrived = bytes.get(std::mem::replace(&mut from, to as usize)..to as usize)?;
            frames.extend(std::iter::from_fn(|| self.decoder.next(&mut arrived)).map(|frame| (at, frame)));
        }
        Some(frames)
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        let _ = self.port.post_message(&JsValue::NULL);
        self.port.close();
        // A worker keeps the heap that a stream made it grow, so an idle one gives way to a new one.
        if self.bytes > RENEW_BYTES && Rc::strong_count(&self.pump) <= 2 {
            Pump::start();
        }
    }
}
