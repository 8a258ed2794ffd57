//! Icons, and buttons that are only an icon.

use leptos::prelude::*;
use web_sys::MouseEvent;

/// A Lucide icon. It is decoration: the words beside it, or its button's label, carry the meaning.
#[component]
pub fn Icon(icon: icondata_core::Icon) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=icon.data></svg> }
}

/// Its listener and states are props. Leptos leaves what is set on a component from outside on its element for good,
/// also when another view takes that element over, so it would outlive the signals that it reads.
#[component]
pub fn IconButton(
    icon: icondata_core::Icon,
    #[prop(into)] label: Signal<String>,
    on_click: impl Fn(MouseEvent) + 'static,
    #[prop(optional)] expanded: Option<Signal<bool>>,
    #[prop(optional)] disabled: Option<Signal<bool>>,
    #[prop(optional)] keys: Option<&'static str>,
) -> impl IntoView {
    icon_button(icon, label, Box::new(on_click), [expanded, disabled], keys)
}

/// Not generic, so that it is compiled once.
fn icon_button(
    icon: icondata_core::Icon,
    label: Signal<String>,
    on_click: Box<dyn Fn(MouseEvent)>,
    [expanded, disabled]: [Option<Signal<bool>>; 2],
    keys: Option<&'static str>,
) -> AnyView {
    // Not the `disabled` attribute, which would drop the keyboard's focus.
    let is_disabled = move || disabled.is_some_and(|is_disabled| is_disabled.get());
    view! {
        <button
            type="button"
            class="icon-button"
            aria-label=label
            title=label
            aria-expanded=move || expanded.map(|is_expanded| is_expanded.get().to_string())
            aria-keyshortcuts=keys
            aria-disabled=move || is_disabled().then_some("true")
            on:click=move |event| {
                if !is_disabled() {
                    on_click(event)
                }
            }
        >
            <Icon icon />
        </button>
    }
    .into_any()
}
