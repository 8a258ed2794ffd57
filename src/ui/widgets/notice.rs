//! A warning or an error in a box.

use icondata_lu::{LuCircleAlert, LuTriangleAlert};
use leptos::prelude::*;

use super::Icon;
use crate::agno::entity::Outage;
use crate::words::t;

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

pub fn outage_notice(outage: &Outage) -> AnyView {
    let lead = if outage.stops { t!(widgets.cannot_run) } else { t!(widgets.lacks_tools) };
    let reason = outage.reason.clone();
    view! {
        <Notice tone=Tone::Warning>
            <p>
                <b>{lead}</b>
                " "
                {reason}
            </p>
        </Notice>
    }
    .into_any()
}
