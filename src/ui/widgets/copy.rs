//! A button that copies text, and says whether it did.

use icondata_lu::{LuCheck, LuCopy, LuX};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Icon;
use crate::browser::clipboard;
use crate::browser::clock::Sleep;
use crate::words::t;

/// `text` is asked for on the click, so a large one costs nothing until then.
#[component]
pub fn CopyButton(#[prop(into)] label: String, #[prop(into)] text: Callback<(), String>) -> impl IntoView {
    let outcome = RwSignal::new(None);
    let copy = move |_| {
        let text = text.run(());
        spawn_local(async move {
            outcome.try_set(Some(clipboard::copy(text).await));
            Sleep::new(1_500).await;
            outcome.try_set(None);
        });
    };
    let face = move || match outcome.get() {
        None => (LuCopy, t!(common.copy)),
        Some(true) => (LuCheck, t!(common.copied)),
        Some(false) => (LuX, t!(common.not_copied)),
    };
    view! {
        <button type="button" class="quiet copy" aria-label=label on:click=copy>
            {move || view! { <Icon icon=face().0 /> }}
            <span aria-live="polite">{move || face().1}</span>
        </button>
    }
}
