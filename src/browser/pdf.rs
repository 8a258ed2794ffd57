//! pdf.js, loaded when the first PDF is previewed. It draws pages, and runs and follows nothing in them.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
const asset = (name) => new URL(`vendor/pdf/${name}`, import.meta.url).href;
export async function openPdf(bytes) {
  const library = await import(asset('pdf.js'));
  library.GlobalWorkerOptions.workerSrc = asset('worker.js');
  const folders = { cMapUrl: asset('cmaps/'), standardFontDataUrl: asset('standard_fonts/'), wasmUrl: asset('wasm/') };
  const task = library.getDocument({ data: bytes, verbosity: 0, maxImageSize: 5e7, ...folders });
  const pdf = await task.promise.catch((error) => { task.destroy(); throw error; });
  let drawing = Promise.resolve();
  async function paint(number, canvas) {
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: 1800 / Math.max(width, height) });
    Object.assign(canvas, { width: viewport.width, height: viewport.height });
    await page.render({ canvas, viewport }).promise;
    // For a screen reader.
    canvas.ariaDescription = (await page.getTextContent()).items.map((item) => item.str).join(' ');
  }
  return {
    pages: pdf.numPages,
    draw(number, canvas) { drawing = drawing.then(() => paint(number, canvas)).catch(() => {}); },
    close() { task.destroy(); },
  };
}
")]
extern "C" {
    type Opened;
    #[wasm_bindgen(catch, js_name = openPdf)]
    async fn open_pdf(bytes: js_sys::Uint8Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn pages(this: &Opened) -> u32;
    #[wasm_bindgen(method)]
    fn draw(this: &Opened, number: u32, canvas: &Element);
    #[wasm_bindgen(method)]
    fn close(this: &Opened);
}

pub struct Pdf(Opened);

impl Pdf {
    pub async fn open(bytes: &[u8]) -> Option<Self> {
        open_pdf(bytes.into()).await.ok().map(|opened| Self(opened.unchecked_into()))
    }

    pub fn pages(&self) -> u32 {
        self.0.pages()
    }

    /// Pages count from 1.
    pub fn draw(&self, number: u32, canvas: &Element) {
        self.0.draw(number, canvas);
    }
}

impl Drop for Pdf {
    fn drop(&mut self) {
        self.0.close();
    }
}
