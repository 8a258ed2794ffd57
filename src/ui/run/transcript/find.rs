//! Find in the conversation. The browser's own search sees only what is mounted.

use icondata_lu::{LuChevronDown, LuChevronUp, LuX};
use leptos::html;
use leptos::prelude::*;

use crate::browser::marker;
use crate::state::{Chat, Focus};
use crate::ui::widgets::IconButton;
use crate::ui::widgets::focus_composer;
use crate::words::t;

#[component]
pub fn FindBar() -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let input = NodeRef::<html::Input>::new();
    let hits =
        Memo::new(move |_| focus.sought.get().map(|typed| chat.peek(|all| all.find(&typed))).unwrap_or_default());
    let at = RwSignal::new(0);
    let unmark = || _ = document().body().map(|body| marker::mark(&body, ""));
    Effect::new(move |_| input.get().map(|input| input.focus()));
    // From the end, where the reader is.
    Effect::new(move || at.set(hits.with(Vec::len).saturating_sub(1)));
    Effect::new(move || match hits.with_untracked(|hits| hits.get(at.get()).cloned()) {
        Some(hit) => focus.go_to(hit.run, hit.part),
        None => unmark(),
    });
    on_cleanup(unmark);
    let step =
        move |by: isize| at.set((at.get() as isize + by).rem_euclid(hits.with(Vec::len).max(1) as isize) as usize);
    let close = move || {
        focus.sought.set(None);
        focus_composer();
    };
    let on_key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() && event_target::<web_sys::Element>(&event).tag_name() == "INPUT" => {
            step(if event.shift_key() { 1 } else { -1 })
        }
        "Escape" => close(),
        _ => {}
    };
    let tally = move || match hits.with(Vec::len) {
        0 if focus.sought.get().is_none_or(|typed| typed.trim().is_empty()) => String::new(),
        0 => t!(transcript.no_match).into(),
        total => t!(transcript.place_of, number = at.get() + 1, total),
    };
    let excerpt = move || {
        let [before, found, after] = hits.with(|hits| Some(hits.get(at.get())?.excerpt.clone()))?;
        Some(view! {
            <small class="cut" dir="auto">
                {before}
                <mark>{found}</mark>
                {after}
            </small>
        })
    };
    view! {
        <div class="find column" role="search" on:keydown=on_key>
            <div class="row">
                <input
                    node_ref=input
                    id="find"
                    aria-label=t!(common.find_in_conversation)
                    placeholder=t!(common.find_in_conversation)
                    on:input=move |event| focus.sought.set(Some(event_target_value(&event)))
                />
                <small class="end" role="status">
                    {tally}
                </small>
                <IconButton icon=LuChevronUp label=t!(transcript.earlier_match) on_click=move |_| step(-1) />
                <IconButton icon=LuChevronDown label=t!(transcript.later_match) on_click=move |_| step(1) />
                <IconButton icon=LuX label=t!(transcript.close_find) on_click=move |_| close() />
            </div>
            {excerpt}
        </div>
    }
}
