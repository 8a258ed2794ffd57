//! How long something has run, counted while it does.

use leptos::prelude::*;

use crate::model::RunId;
use crate::model::views::Elapsed;
use crate::state::{self, Chat};
use crate::words::figures::{duration, whole_seconds};
use crate::words::t;

/// The time, and a rerun of the caller a moment later. The clock stops when no one asks.
pub fn ticking_now() -> f64 {
    state::track_tick();
    Chat::get().now()
}

pub fn elapsed_text(elapsed: Elapsed) -> String {
    match elapsed {
        Elapsed::Unknown => String::new(),
        Elapsed::Since(start) => whole_seconds(((ticking_now() - start) / 1000.0).floor()),
        Elapsed::Seconds(seconds) => duration(seconds),
        Elapsed::WholeSeconds(..1.0) => t!(figures.seconds, value = "<1"),
        Elapsed::WholeSeconds(seconds) => whole_seconds(seconds),
    }
}

/// How long a run took, or has taken so far.
#[component]
pub fn RunTime(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let text = Memo::new(move |_| elapsed_text(chat.run(run, |_| chat.peek(|all| all.elapsed(run)))));
    view! { <span class="run-time">{text}</span> }
}
