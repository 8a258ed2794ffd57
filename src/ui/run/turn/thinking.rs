//! A model's reasoning, folded.

use icondata_lu::LuBrain;
use leptos::prelude::*;

use crate::model::PartId;
use crate::state::{Chat, Focus};
use crate::ui::run::content::GrowingMarkdown;
use crate::ui::run::content::excerpt::latest_words;
use crate::ui::widgets::{Chevron, Folded, Icon, aria};
use crate::words::figures::duration;
use crate::words::t;

/// Folded, it shows its latest words while it grows, so that nothing below it jumps.
#[component]
pub fn Thinking(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let open = RwSignal::new(false);
    Focus::get().open_when_found(part, open);
    let is_coarse = chat.peek(|all| all[all[all[part].run].turn].coarse);
    let aside = move || {
        chat.part(part, |part| match part.span.end {
            None if open.get() => String::new(),
            None => latest_words(part.text().unwrap_or_default(), 160),
            Some(_) if is_coarse => String::new(),
            Some(end) => duration((end - part.span.start) / 1000.0),
        })
    };
    view! {
        <div class="thinking">
            <button
                type="button"
                class="fold-head"
                aria-expanded=aria(move || open.get())
                on:click=move |_| open.set(!open.get())
            >
                <Icon icon=LuBrain />
                {t!(common.thinking)}
                <Chevron />
                <span class="ticker" aria-hidden="true">
                    <span>{aside}</span>
                </span>
            </button>
            <Folded open>
                <GrowingMarkdown part />
            </Folded>
        </div>
    }
}
