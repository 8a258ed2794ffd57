//! Temml, loaded when the first formula comes. It writes MathML, which the browser draws.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
let library;
const add = (tag, properties) => document.head.appendChild(Object.assign(document.createElement(tag), properties));
export async function typeset(formula) {
  library ??= new Promise((settle) => {
    add('link', { rel: 'stylesheet', href: new URL('vendor/Temml-Local.css', import.meta.url) });
    add('script', { src: new URL('vendor/temml.min.js', import.meta.url), onload: settle, onerror: settle });
  });
  await library;
  try {
    const drawn = document.createElement('span');
    temml.render(formula.dataset.tex, drawn, { displayMode: formula.matches('.display'), throwOnError: true, maxSize: [20, 200] });
    formula.replaceChildren(drawn);
  } catch {}
}
")]
extern "C" {
    /// If the library cannot be loaded or cannot read the formula, its source stays.
    pub fn typeset(formula: &Element);
}
