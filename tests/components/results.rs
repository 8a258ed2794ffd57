//! Tables, fields and the controls of a form.

use leptos::prelude::*;
use runlane::agno::input::Input;
use runlane::json::{Json, JsonBuf};
use runlane::ui::run::content::{FieldsView, TextView};
use runlane::ui::widgets::{Binding, input_field};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::Stage;

#[wasm_bindgen_test]
async fn a_long_table_mounts_few_rows_and_sorts_them_all() {
    let lines: String = (0..5_000).rev().map(|number| format!("item{number},{number}\n")).collect();
    let stage = Stage::of(move || view! { <TextView text=format!("name,qty\n{lines}") /> });
    stage.shows("item4999").await;
    assert!(stage.count("tr") < 100);
    stage.find("th.right > button").await.click();
    stage.shows("item00item11").await;
    assert_eq!(stage.count("[aria-sort=ascending]"), 1);
}

#[wasm_bindgen_test]
async fn fields_keep_text_digits_and_keys_that_are_data() {
    let value = JsonBuf::parse(r#"{"unit_price": 1.10, "a_B": "<b>*x*</b>", "": null}"#).unwrap();
    let stage = Stage::of(move || view! { <FieldsView value /> });
    stage.shows("Unit price1.10a_B<b>*x*</b>None").await;
}

#[wasm_bindgen_test]
async fn removing_an_item_of_a_list_keeps_the_others() {
    let input = Input::of_schema(Json::parse(r#"{"type": "array", "items": {"type": "integer"}}"#).unwrap());
    let stage = Stage::of(move || {
        let value = RwSignal::new(String::new());
        let on_change = Callback::new(move |new: JsonBuf| value.set(new.json().raw().to_owned()));
        let binding = Binding { on_change, is_checked: true.into(), on_enter: None };
        (input_field(input, JsonBuf::parse(r#"[1, "two", 3]"#).unwrap(), binding), value)
    });
    stage.shows("Enter a whole number").await;
    stage.find(".input-item:has(.mistake) > button").await.click();
    stage.shows("[1,3]").await;
    stage.until(|stage| stage.count(".mistake") == 0 && stage.count("textarea") == 2).await;
}
