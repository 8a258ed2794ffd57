use std::cell::Cell;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use super::figures::{duration, whole_seconds};

use crate::model::RunId;
use crate::model::views::Elapsed;
use crate::state::Chat;

const TICK_MS: u32 = 500;

thread_local! {
    static TICK: ArcTrigger = ArcTrigger::new();
    static IS_DUE: Cell<bool> = const { Cell::new(false) };
}

/// The time, and a rerun of the caller a moment later. The clock stops when no one asks.
pub fn ticking_now() -> f64 {
    TICK.with(Track::track);
    if !IS_DUE.replace(true) {
        Timeout::new(TICK_MS, || {
            IS_DUE.set(false);
            TICK.with(Notify::notify);
        })
        .forget();
    }
    Chat::get().now()
}

pub fn elapsed_text(elapsed: Elapsed) -> String {
    match elapsed {
        Elapsed::Unknown => String::new(),
        Elapsed::Since(start) => whole_seconds(((ticking_now() - start) / 1000.0).floor()),
        Elapsed::Seconds(seconds) => duration(seconds),
        Elapsed::WholeSeconds(..1.0) => "<1 s".into(),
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
