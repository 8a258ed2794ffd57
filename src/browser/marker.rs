//! Marks words on the page without changing its nodes, which the markdown renderer counts on.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(inline_js = "
export function mark(within, words) {
  const ranges = [], texts = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  while (words && texts.nextNode()) {
    const node = texts.currentNode, text = node.data.toLowerCase();
    for (let at = -1; ranges.length < 500 && (at = text.indexOf(words.toLowerCase(), at + 1)) >= 0; ) {
      ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + words.length }));
    }
  }
  CSS.highlights?.set('found', new Highlight(...ranges));
  return ranges[0]?.startContainer.parentElement;
}
")]
extern "C" {
    /// Replaces the earlier marks. Returns the element that holds the first.
    pub fn mark(within: &Element, words: &str) -> Option<Element>;
}
