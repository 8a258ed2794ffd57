//! The initial that stands for an agent, team or workflow.

use leptos::prelude::*;

use crate::agno::entity::Kind;

/// An entity's initial, in the colour of its kind.
#[component]
pub fn Face(kind: Kind, name: String) -> impl IntoView {
    let initial: String = name.chars().find(|c| c.is_alphanumeric()).into_iter().flat_map(char::to_uppercase).collect();
    view! { <span class=format!("face {}", kind.name()) aria-hidden="true" data-initial=initial></span> }
}
