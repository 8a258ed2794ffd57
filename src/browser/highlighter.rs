//! highlight.js, loaded when the first code comes on screen.

use std::cell::RefCell;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Element;

/// With every language to choose from, short samples are often taken for a rare one.
const LIKELY: &str = "python javascript typescript json bash sql rust go yaml xml css java cpp diff";
/// More lines than this say little more about the language.
const ENOUGH_LINES: usize = 8;
const MAX_BYTES: usize = 40_000;

#[wasm_bindgen(inline_js = "
export const load = () => import(new URL('vendor/highlight.min.js', import.meta.url)).then((module) => module.default);
export const paint = (hljs, element, code, language) => {
  if (!hljs.getLanguage(language)) return false;
  element.innerHTML = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  return true;
};
export const guess = (hljs, code, among) => hljs.highlightAuto(code, among.split(' ')).language;
")]
extern "C" {
    fn load() -> js_sys::Promise;
    #[wasm_bindgen(catch)]
    fn paint(hljs: &JsValue, element: &Element, code: &str, language: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch)]
    fn guess(hljs: &JsValue, code: &str, among: &str) -> Result<Option<String>, JsValue>;
}

thread_local! {
    static LIBRARY: RefCell<Option<Shared<LocalBoxFuture<'static, Option<JsValue>>>>> = const { RefCell::new(None) };
}

/// Colours one piece of a code block. If the library cannot be loaded, the code stays plain.
pub fn highlight(piece: Element) {
    let start = || async { JsFuture::from(load()).await.ok() }.boxed_local().shared();
    let library = LIBRARY.with_borrow_mut(|library| library.get_or_insert_with(start).clone());
    let colour_own = move || piece.text_content().is_some_and(|code| show_coloured(&piece, &code));
    if library.peek().is_some() {
        colour_own();
    } else {
        spawn_local(library.map(move |_| _ = colour_own()));
    }
}

/// Puts `code` in `piece`, coloured. False if it cannot do that now, and has changed nothing.
pub fn show_coloured(piece: &Element, code: &str) -> bool {
    let hljs = LIBRARY.with_borrow(|library| library.as_ref()?.peek()?.clone());
    hljs.filter(|_| code.len() <= MAX_BYTES).and_then(|hljs| colour(&hljs, piece, code)).unwrap_or(false)
}

fn colour(hljs: &JsValue, piece: &Element, code: &str) -> Option<bool> {
    let block = piece.closest(".code").ok()??;
    let stated = block.get_attribute("data-language").filter(|language| !language.is_empty());
    let language = stated.or_else(|| block.get_attribute("data-guess")).or_else(|| {
        let language = guess(hljs, code, LIKELY).ok()??;
        block.query_selector(".language").ok()??.set_text_content(Some(&language));
        if code.lines().count() >= ENOUGH_LINES {
            block.set_attribute("data-guess", &language).ok()?;
        }
        Some(language)
    })?;
    paint(hljs, piece, code, &language).ok()
}
