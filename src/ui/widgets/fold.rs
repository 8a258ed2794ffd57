//! Content that opens and closes.

use icondata_lu::LuChevronRight;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Icon;
use crate::browser::clock::Sleep;

/// As long as the closing animation.
const CLOSING_MS: u32 = 110;

/// ARIA wants the word, where Leptos would leave a false attribute out.
pub fn aria(state: impl Fn() -> bool + Send + Sync + 'static) -> impl Fn() -> &'static str + Send + Sync {
    move || if state() { "true" } else { "false" }
}

/// Turns with the `aria-expanded` of its button.
#[component]
pub fn Chevron() -> impl IntoView {
    view! {
        <span class="chevron">
            <Icon icon=LuChevronRight />
        </span>
    }
}

/// The button that opens and closes a fold.
#[component]
pub fn FoldHead(open: RwSignal<bool>, children: Children) -> impl IntoView {
    view! {
        <button
            type="button"
            class="fold-head"
            aria-expanded=aria(move || open.get())
            on:click=move |_| open.set(!open.get())
        >
            {children()}
        </button>
    }
}

/// The body of a fold. It is mounted only while it can be seen.
#[component]
pub fn Folded(#[prop(into)] open: Signal<bool>, children: ChildrenFn) -> impl IntoView {
    let lingers = RwSignal::new(open.get_untracked());
    let on_toggle = move |is_open: &bool, _: Option<&bool>, _| {
        if *is_open {
            return lingers.set(true);
        }
        spawn_local(async move {
            Sleep::new(CLOSING_MS).await;
            open.try_get_untracked().inspect(|is_open| lingers.set(*is_open));
        });
    };
    Effect::watch(move || open.get(), on_toggle, false);
    view! {
        <Show when=move || open.get() || lingers.get()>
            <div class="fold-body" class:closing=move || !open.get()>
                {children()}
            </div>
        </Show>
    }
}
