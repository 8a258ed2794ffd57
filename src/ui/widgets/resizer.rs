//! The edge by which a column is resized.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

const KEY_STEP_PX: i32 = 16;

/// The edge of a column, moved by dragging or with the arrow keys. `toward` is 1 if moving right widens it, else -1.
#[component]
pub fn Resizer(
    label: &'static str,
    width: RwSignal<Option<i32>>,
    usual: i32,
    limits: RangeInclusive<i32>,
    toward: i32,
) -> impl IntoView {
    let (min, max) = limits.into_inner();
    let current = move || width.get().unwrap_or(usual).clamp(min, max);
    let grabbed = StoredValue::new(None);
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        grabbed.set_value(Some((event.client_x(), current())));
    };
    let drag = move |event: PointerEvent| {
        if let Some((from, before)) = grabbed.get_value() {
            width.set(Some((before + (event.client_x() - from) * toward).clamp(min, max)));
        }
    };
    let nudge = move |event: KeyboardEvent| {
        let direction = i32::from(event.key() == "ArrowRight") - i32::from(event.key() == "ArrowLeft");
        if direction != 0 {
            width.set(Some((current() + direction * toward * KEY_STEP_PX).clamp(min, max)));
        }
    };
    view! {
        <div
            class="resizer"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation="vertical"
            aria-valuemin=min
            aria-valuemax=max
            aria-valuenow=current
            on:pointerdown=grab
            on:pointermove=drag
            on:lostpointercapture=move |_| _ = grabbed.try_set_value(None)
            on:dblclick=move |_| width.set(None)
            on:keydown=nudge
        ></div>
    }
}
