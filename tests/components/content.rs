//! Text, markdown and values on the page.

use leptos::prelude::*;
use runlane::ui::run::content::TextView;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::Stage;

fn show(text: impl Into<String>) -> Stage {
    let text = text.into();
    Stage::of(move || view! { <TextView text /> })
}

#[wasm_bindgen_test]
async fn a_tree_keeps_digits_and_key_order() {
    let stage = show(r#"{"id": 9007199254740993, "price": 1.10, "b": "", "a": null, "hi": "\u4f60"}"#);
    stage.shows(r#"5 keysid9007199254740993price1.10b""anullhi"你""#).await;
}

#[wasm_bindgen_test]
async fn a_python_dict_and_json_in_a_string_are_trees() {
    let stage = show(r#"{'ok': True, 'inner': '{"deep": 7}'}"#);
    stage.shows("oktrueinner{ }1 key, in a string").await;
    stage.find("[aria-expanded='false']").await.click();
    stage.shows("deep7").await;
}

#[wasm_bindgen_test]
async fn a_huge_array_and_deep_nesting_mount_little() {
    let stage = show(format!("[{}0]", "0,".repeat(99_999)));
    stage.shows("100,000 items").await;
    assert_eq!(stage.count(".json-leaf"), 100);
    stage.find("button.quiet").await.click();
    stage.until(|stage| stage.count(".json-leaf") == 200).await;

    let stage = show("[".repeat(10_000) + &"]".repeat(10_000));
    stage.shows("1 item").await;
    assert_eq!(stage.count(".json-branch"), 3);
}

#[wasm_bindgen_test]
async fn long_text_shows_all_and_folds_back() {
    let stage = show("line\n".repeat(100) + "the end");
    let button = stage.find(".show-all").await;
    assert!(!stage.text().contains("the end"));
    button.click();
    stage.shows("the end").await;
    button.click();
    stage.until(|stage| !stage.text().contains("the end")).await;
}
