//! Temml, loaded when the first formula comes. It writes MathML, which the browser draws.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
let library, chemistry;
const add = (tag, properties) => document.head.appendChild(Object.assign(document.createElement(tag), properties));
const asset = (name) => new URL(`vendor/${name}`, import.meta.url);
const script = (name) => new Promise((settle) => add('script', { src: asset(name), onload: settle, onerror: settle }));
export async function typeset(formula) {
  if (!library) add('link', { rel: 'stylesheet', href: asset('Temml-Local.css') });
  library ??= script('temml.min.js');
  await library;
  if (/\\\\(ce|pu)\\b/.test(formula.dataset.tex)) await (chemistry ??= script('mhchem.min.js'));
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
