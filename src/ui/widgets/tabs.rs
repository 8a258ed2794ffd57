//! Tabs that work by keyboard.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::aria;
use crate::browser::ids::uuid;

/// Tabs, and the panel of the chosen one, which has its name. `tabs` gives each one's name.
#[component]
pub fn Tabs<T: Copy + PartialEq + Send + Sync + 'static>(
    tabs: Vec<(T, &'static str)>,
    #[prop(into)] chosen: Signal<T>,
    #[prop(into)] on_choose: Callback<(T,)>,
    /// A number to show on a tab.
    #[prop(into)]
    count: Callback<(T,), usize>,
    #[prop(into)] panel: Callback<(T,), AnyView>,
) -> impl IntoView {
    let panel_id = StoredValue::new(uuid());
    let tabs = StoredValue::new(tabs);
    let chosen = Memo::new(move |_| chosen.get());
    let tab = move |(tab, name): (T, &'static str)| {
        let count = Memo::new(move |_| count.run((tab,)));
        view! {
            <button
                type="button"
                role="tab"
                class="tab"
                aria-label=name
                aria-selected=aria(move || chosen.get() == tab)
                aria-controls=panel_id.get_value()
                tabindex=move || if chosen.get() == tab { "0" } else { "-1" }
                on:click=move |_| on_choose.run((tab,))
            >
                {name}
                <span class="tag idle" data-count=move || count.get().to_string()></span>
            </button>
        }
    };
    let name = move || tabs.with_value(|tabs| tabs.iter().find(|(tab, _)| *tab == chosen.get()).map(|(_, name)| *name));
    view! {
        <div class="tabs" role="tablist" on:keydown=|event| _ = move_on_arrow(&event)>
            {tabs.get_value().into_iter().map(tab).collect_view()}
        </div>
        <div class="tab-panel" role="tabpanel" id=panel_id.get_value() aria-label=name>
            {move || {
                let tab = chosen.get();
                untrack(|| panel.run((tab,)))
            }}
        </div>
    }
}

fn move_on_arrow(event: &web_sys::KeyboardEvent) -> Option<()> {
    let tab = event_target::<web_sys::Element>(event);
    let list = tab.parent_element()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    };
    let next: web_sys::HtmlElement = next?.unchecked_into();
    event.prevent_default();
    next.click();
    next.focus().ok()
}
