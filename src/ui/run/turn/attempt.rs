//! What a model wrote before it failed and was asked again. It is no part of the answer.

use icondata_lu::LuTriangleAlert;
use leptos::prelude::*;

use crate::model::PartId;
use crate::state::{Chat, Focus};
use crate::ui::run::content::PlainText;
use crate::ui::widgets::{Chevron, FoldHead, Folded, Icon};
use crate::words::t;

#[component]
pub fn FailedAttempt(part: PartId, text: String) -> impl IntoView {
    let open = RwSignal::new(false);
    Focus::get().open_when_found(part, open);
    let is_stored = Chat::get().peek(|all| all[all[all[part].run].turn].coarse);
    let body = move || match text.is_empty() {
        false => view! { <PlainText text=text.clone() /> }.into_any(),
        true if is_stored => view! { <i>{t!(turn.attempt_not_stored)}</i> }.into_any(),
        true => view! { <i>{t!(turn.it_wrote_nothing)}</i> }.into_any(),
    };
    view! {
        <div class="thinking attempt">
            <FoldHead open>
                <Icon icon=LuTriangleAlert />
                {t!(turn.failed_attempt)}
                <Chevron />
            </FoldHead>
            <Folded open>{body()}</Folded>
        </div>
    }
}
