//! The app's end of `static/preview.html`, which shows foreign HTML under a policy of its own.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
export const previewAddress = () => new URL('preview.html', import.meta.url).href;
// A sandboxed frame has no origin that could be named.
export const showPreview = (frame, html) => frame.contentWindow?.postMessage(html, '*');
")]
extern "C" {
    #[wasm_bindgen(js_name = previewAddress)]
    pub fn address() -> String;
    #[wasm_bindgen(js_name = showPreview)]
    pub fn show(frame: &Element, html: &str);
}
