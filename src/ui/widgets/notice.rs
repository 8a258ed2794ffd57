//! A warning or an error in a box.

use icondata_lu::{LuCircleAlert, LuTriangleAlert};
use leptos::prelude::*;

use super::Icon;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Warning,
    Error,
}

#[component]
pub fn Notice(tone: Tone, children: Children) -> impl IntoView {
    let (class, icon, role) = match tone {
        Tone::Warning => ("notice input", LuTriangleAlert, None),
        Tone::Error => ("notice failed", LuCircleAlert, Some("alert")),
    };
    view! {
        <div class=class role=role>
            <Icon icon />
            <div class="notice-body">{children()}</div>
        </div>
    }
}
