//! Components, mounted in a real browser and fed by the real reducer.
#![cfg(target_arch = "wasm32")]
#![allow(clippy::unwrap_used)]

mod cards;
mod content;
mod lists;
mod results;
mod stage;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
