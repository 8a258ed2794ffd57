//! Files that are picked or dropped: a recording opens, and anything else is attached to the chat.

use leptos::prelude::*;
use web_sys::{DragEvent, File, HtmlInputElement};

use crate::browser::files::listed;
use crate::state::App;
use crate::ui::widgets::RECORDING_PICKER;
use crate::words::t;

#[component]
pub fn FileIntake() -> impl IntoView {
    let app = App::get();
    let is_over = RwSignal::new(false);
    let chat = move || app.sessions.current.get().filter(|_| app.is_chat_shown.get());
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(leptos::ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_over.set(true);
        }
    });
    window_event_listener(leptos::ev::dragleave, move |_| is_over.set(false));
    window_event_listener(leptos::ev::drop, move |event| {
        is_over.set(false);
        let dropped = listed(event.data_transfer().and_then(|data| data.files()));
        let is_recording = |file: &File| file.name().contains(".runlane") || file.name().ends_with(".sse");
        match (dropped.first(), chat()) {
            (None, _) => return,
            (Some(first), Some(session)) if !is_recording(first) => session.attach(dropped),
            (Some(first), _) => app.open_recording(first.clone()),
        }
        event.prevent_default();
    });
    let on_pick = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        listed(input.files()).into_iter().take(1).for_each(|file| app.open_recording(file));
        input.set_value("");
    };
    let hint = move || {
        if chat().is_some() { t!(shell.drop_files) } else { t!(shell.drop_recording) }
    };
    view! {
        <input id=RECORDING_PICKER type="file" hidden aria-label=t!(shell.open_recording) on:change=on_pick />
        {move || is_over.get().then(|| view! { <p class="drop-hint">{hint()}</p> })}
    }
}
