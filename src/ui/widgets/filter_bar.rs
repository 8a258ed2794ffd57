//! The line above a list: a search, filters and actions.

use leptos::prelude::*;

use super::search_box;

/// `children` follow the search box.
#[component]
pub fn FilterBar(
    label: &'static str,
    typed: RwSignal<String>,
    /// The label, unless given.
    #[prop(optional)]
    placeholder: Option<&'static str>,
    /// For a list that is not the only one on its page.
    #[prop(optional)]
    title: Option<&'static str>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="row wrap toolbar">
            {title.map(|title| view! { <h3>{title}</h3> })} {search_box(label, placeholder.unwrap_or(label), typed)}
            {children.map(|children| children())}
        </div>
    }
}

/// Each option is a value and its label. `all` labels the empty value.
pub fn filter_choice(
    label: &'static str,
    all: &'static str,
    options: Memo<Vec<(String, String)>>,
    chosen: RwSignal<String>,
) -> AnyView {
    let option = move |(value, label): (String, String)| {
        let own = value.clone();
        view! {
            <option prop:selected=move || chosen.with(|chosen| *chosen == own) value=value>
                {label}
            </option>
        }
    };
    let options = move || [(String::new(), all.into())].into_iter().chain(options.get()).map(option).collect_view();
    view! {
        <select aria-label=label on:change=move |event| chosen.set(event_target_value(&event))>
            {options}
        </select>
    }
    .into_any()
}
