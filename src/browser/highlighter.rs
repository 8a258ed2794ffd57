//! The page's end of `static/highlighter.js`, which loads when the first code comes on screen.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

/// With every language to choose from, short samples are often taken for a rare one.
const LIKELY: &str = "python javascript typescript json bash sql rust go yaml xml css java cpp diff";
/// More lines than this say little more about the language.
const ENOUGH_LINES: usize = 8;
const MAX_BYTES: usize = 40_000;

#[wasm_bindgen(inline_js = "
let library;
export const learn = async (names) => (library ??= await import(new URL('vendor/highlighter.js', import.meta.url))).learn(names);
export const knows = (names) => library?.knows(names) ?? false;
export const paint = (...parts) => library.paint(...parts);
export const guess = (...parts) => library.guess(...parts);
")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn learn(names: &str) -> Result<JsValue, JsValue>;
    fn knows(names: &str) -> bool;
    #[wasm_bindgen(catch)]
    fn paint(element: &Element, code: &str, language: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch)]
    fn guess(code: &str, among: &str) -> Result<Option<String>, JsValue>;
}

/// Colours one segment of a code block. If the library cannot be loaded, the code stays plain.
pub fn highlight(segment: Element) {
    let language = segment.closest(".code").ok().flatten().and_then(|block| language_of(&block));
    let names = language.unwrap_or_else(|| LIKELY.into());
    let colour_own = move || _ = segment.text_content().map(|code| show_coloured(&segment, &code));
    if knows(&names) { colour_own() } else { spawn_local(async move { _ = learn(&names).await.map(|_| colour_own()) }) }
}

/// Puts `code` in `segment`, coloured. False if it cannot do that now, and has changed nothing.
pub fn show_coloured(segment: &Element, code: &str) -> bool {
    code.len() <= MAX_BYTES && colour(segment, code).unwrap_or(false)
}

fn language_of(block: &Element) -> Option<String> {
    let stated = block.get_attribute("data-language").filter(|language| !language.is_empty());
    stated.or_else(|| block.get_attribute("data-guess"))
}

fn colour(segment: &Element, code: &str) -> Option<bool> {
    let block = segment.closest(".code").ok()??;
    let language = language_of(&block).or_else(|| {
        let language = knows(LIKELY).then(|| guess(code, LIKELY))?.ok()??;
        if code.lines().count() >= ENOUGH_LINES {
            block.set_attribute("data-guess", &language).ok()?;
        }
        Some(language)
    })?;
    knows(&language).then(|| paint(segment, code, &language))?.ok()
}
