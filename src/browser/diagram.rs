//! Mermaid, loaded when the first diagram comes on screen. Its drawing is shown as an image, where nothing runs or loads.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
const MAX_CHARACTERS = 20000;
async function picture(mermaid, source, theme, alt) {
  mermaid.initialize({ theme, startOnLoad: false, logLevel: 'fatal', suppressErrorRendering: true });
  const { svg } = await mermaid.render('diagram', source);
  const image = Object.assign(new Image(), { alt, className: `diagram ${theme}`, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const width = svg.match(/viewBox=\"\\S+ \\S+ (\\S+)/)?.[1];
  if (width) image.style.setProperty('--width', `${Math.ceil(width)}px`);
  return image;
}
async function draw(block) {
  const source = block.querySelector('code').textContent;
  if (source.length > MAX_CHARACTERS) return;
  const { default: mermaid } = await import(new URL('vendor/mermaid/mermaid.js', import.meta.url));
  const holder = Object.assign(document.createElement('div'), { className: 'drawing', tabIndex: 0 });
  for (const theme of ['default', 'dark']) holder.append(await picture(mermaid, source, theme, block.dataset.diagram));
  block.append(holder);
}
// One at a time, since the theme is a setting of the whole library.
let queue = Promise.resolve();
export function drawDiagram(block) {
  queue = queue.then(() => draw(block)).catch(() => {});
}
")]
extern "C" {
    /// If the library cannot be loaded or cannot read the source, the block stays code.
    #[wasm_bindgen(js_name = drawDiagram)]
    pub fn draw_diagram(block: &Element);
}
