//! A conversation with all that is around it, whether it is on a server or in a file.

use leptos::prelude::*;

use super::find::FindBar;
use super::transcript::Transcript;
use crate::state::{Focus, Instrument};
use crate::ui::export::export_dialog;
use crate::ui::inspect::inspector;
use crate::ui::panel::Panel;
use crate::ui::shell::Shown;

/// `children` stand in for an empty transcript, and `foot` is under it.
#[component]
pub fn Workbench(
    #[prop(optional)] foot: Option<AnyView>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (focus, Shown(shown)) = (Focus::get(), expect_context());
    shown.set_value(Some(focus));
    let is_finding = Memo::new(move |_| focus.sought.with(Option::is_some));
    let close = Callback::new(move |()| focus.instrument.set(None));
    let instrument = move || match focus.instrument.get()? {
        Instrument::Inspect(run) => Some(untrack(|| inspector(run, close))),
        Instrument::Export(turn) => Some(untrack(|| export_dialog(turn, close))),
    };
    view! {
        <div class="chat">
            {move || is_finding.get().then(FindBar)}
            <Transcript>{children.map(|children| children())}</Transcript>
            {foot}
        </div>
        <Panel />
        {instrument}
    }
}
