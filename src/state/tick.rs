//! The beat of the clocks on the page. It stops when no one asks.

use std::cell::RefCell;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::browser::clock::now;

const TICK_MS: u32 = 500;
/// More than the time between two updates of streaming text.
const EARLY_MS: f64 = 70.0;

thread_local! {
    static TICK: ArcTrigger = ArcTrigger::new();
    /// When the next one is due.
    static NEXT: RefCell<Option<(f64, Timeout)>> = const { RefCell::new(None) };
}

/// Runs the caller again a moment later.
pub fn track_tick() {
    TICK.with(Track::track);
    NEXT.with_borrow_mut(|next| {
        _ = next.get_or_insert_with(|| (now() + f64::from(TICK_MS), Timeout::new(TICK_MS, tick)))
    });
}

fn tick() {
    NEXT.take();
    TICK.with(Notify::notify);
}

/// The page is about to be drawn anyway, and a tick of its own would draw it once more.
pub(super) fn tick_if_nearly_due() {
    if NEXT.with_borrow(|next| next.as_ref().is_some_and(|(due, _)| now() + EARLY_MS >= *due)) {
        tick();
    }
}
