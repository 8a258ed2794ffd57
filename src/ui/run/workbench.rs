//! A conversation with all that is around it, whether it is on a server or in a file.

use leptos::prelude::*;

use super::export::export_dialog;
use super::inspect::inspector;
use super::panel::{Panel, timeline_dialog};
use super::transcript::{FindBar, Transcript};
use crate::browser::on_demand::on_demand;
use crate::model::{RunId, TurnId};
use crate::state::{Chat, Focus, RunDialog};
use crate::ui::widgets::{pending, when};
use crate::words::t;

on_demand!(pub static TRANSCRIPT: fn() -> AnyView, in conversation = || Transcript().into_any());
on_demand!(static FIND: fn() -> AnyView, in conversation = || FindBar().into_any());
on_demand!(static INSPECT: fn(RunId, Callback<()>) -> AnyView, in extras = inspector);
on_demand!(static EXPORT: fn(TurnId, Callback<()>) -> AnyView, in extras = export_dialog);
on_demand!(static TIMELINE: fn(TurnId, Callback<()>) -> AnyView, in conversation = timeline_dialog);

/// The conversation that was last put on screen, for the keys and commands that act on it.
#[derive(Clone, Copy, Default)]
pub struct Shown(StoredValue<Option<Focus>>);

impl Shown {
    /// `None` once it has left the screen.
    pub fn focus(self) -> Option<Focus> {
        self.0.get_value().filter(|focus| !focus.sought.is_disposed())
    }
}

/// `children` stand in for an empty transcript, and `foot` is under it.
#[component]
pub fn Workbench(
    #[prop(optional)] foot: Option<AnyView>,
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let Shown(shown) = expect_context();
    shown.set_value(Some(focus));
    let is_empty = Memo::new(move |_| chat.turns(<[_]>::is_empty));
    let transcript = move || {
        let stand_in = match (!is_empty.get()).then(|| TRANSCRIPT.get()) {
            Some(Some(transcript)) => return untrack(transcript),
            Some(None) => pending(),
            None => children.as_ref().map(|children| children()).into_any(),
        };
        view! {
            <div class="transcript-frame">
                <section class="transcript" aria-label=t!(common.transcript) tabindex="0">
                    <div class="column">{stand_in}</div>
                </section>
            </div>
        }
        .into_any()
    };
    let close = Callback::new(move |()| focus.dialog.set(None));
    let dialog = move || match focus.dialog.get()? {
        RunDialog::Inspect(run) => INSPECT.get().map(|inspect| untrack(|| inspect(run, close))),
        RunDialog::Timeline(turn) => TIMELINE.get().map(|timeline| untrack(|| timeline(turn, close))),
        RunDialog::Export(turn) => EXPORT.get().map(|export| untrack(|| export(turn, close))),
    };
    view! {
        <div class="chat">
            {when(move || focus.sought.with(Option::is_some), || FIND.get().copied())} {transcript} {foot}
        </div>
        <Panel />
        {dialog}
    }
}
