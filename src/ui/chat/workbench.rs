//! A conversation with all that is around it, whether it is on a server or in a file.

use leptos::prelude::*;

use crate::state::{Chat, Focus, Instrument};
use crate::ui::later::{self, CONVERSATION, EXTRAS};
use crate::ui::panel::Panel;
use crate::ui::shell::Shown;

/// `children` stand in for an empty transcript, and `foot` is under it.
#[component]
pub fn Workbench(
    #[prop(optional)] foot: Option<AnyView>,
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let (chat, focus, Shown(shown)) = (Chat::get(), Focus::get(), expect_context());
    shown.set_value(Some(focus));
    let is_empty = Memo::new(move |_| chat.turns(<[_]>::is_empty));
    let transcript = move || {
        let stand_in = match (!is_empty.get()).then(|| CONVERSATION.get()) {
            Some(Some(views)) => return untrack(views.transcript),
            Some(None) => later::pending(),
            None => children.as_ref().map(|children| children()).into_any(),
        };
        view! {
            <div class="transcript-frame">
                <section class="transcript" aria-label="Transcript" tabindex="0"><div class="column">{stand_in}</div></section>
            </div>
        }
        .into_any()
    };
    let close = Callback::new(move |()| focus.instrument.set(None));
    let instrument = move || {
        let (instrument, extras) = (focus.instrument.get()?, EXTRAS.get()?);
        Some(untrack(|| match instrument {
            Instrument::Inspect(run) => (extras.inspector)(run, close),
            Instrument::Export(turn) => (extras.export)(turn, close),
        }))
    };
    view! {
        <div class="chat">
            {later::when(move || focus.sought.with(Option::is_some), || Some(CONVERSATION.get()?.find))}
            {transcript}
            {foot}
        </div>
        <Panel />
        {instrument}
    }
}
