use leptos::prelude::*;

/// A Lucide icon. It is decoration: the words beside it, or its button's label, carry the meaning.
#[component]
pub fn Icon(icon: icondata_core::Icon) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=icon.data></svg> }
}

#[component]
pub fn IconButton(icon: icondata_core::Icon, #[prop(into)] label: Signal<String>) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" aria-label=label title=label>
            <Icon icon />
        </button>
    }
}
