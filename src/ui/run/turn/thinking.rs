//! A model's reasoning, folded.

use icondata_lu::LuBrain;
use leptos::prelude::*;

use crate::model::PartId;
use crate::state::{Chat, Focus};
use crate::ui::run::content::GrowingMarkdown;
use crate::ui::run::content::excerpt::latest_words;
use crate::ui::widgets::{Chevron, FoldHead, Folded, Icon};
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
            <FoldHead open>
                <Icon icon=LuBrain />
                {t!(common.thinking)}
                <Chevron />
                <span class="ticker" aria-hidden="true">
                    <span>{aside}</span>
                </span>
            </FoldHead>
            <Folded open>
                <GrowingMarkdown part />
            </Folded>
        </div>
    }
}
