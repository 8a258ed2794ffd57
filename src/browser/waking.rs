//! The moments at which what the page last heard may be out of date, and any open connection dead.

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use leptos::prelude::{document, window};

use super::clock::now;
use crate::runner::waiting::Bell;

const BEAT_MS: u32 = 1_000;
/// A longer gap between two beats means that the computer slept. A hidden tab may get a beat only once a minute.
const GAP_MS: f64 = 10_000.0;
const HIDDEN_GAP_MS: f64 = 90_000.0;

thread_local! {
    static WAKING: Bell = Bell::default();
}

pub fn wake() {
    WAKING.with(Bell::ring);
}

pub async fn woken() {
    WAKING.with(Bell::clone).rung().await;
}

/// Wakes on coming online, on becoming visible, and after sleep.
pub fn watch() {
    let if_visible = |_: &web_sys::Event| {
        if !document().hidden() {
            wake();
        }
    };
    EventListener::new(&document(), "visibilitychange", if_visible).forget();
    EventListener::new(&window(), "online", |_| wake()).forget();
    let mut last_beat = now();
    let beat = move || {
        let gap = now() - std::mem::replace(&mut last_beat, now());
        if gap > GAP_MS && (gap > HIDDEN_GAP_MS || !document().hidden()) {
            wake();
        }
    };
    Interval::new(BEAT_MS, beat).forget();
}
