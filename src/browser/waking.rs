//! The moments at which what the page last heard may be out of date, and any open connection dead.

use std::cell::RefCell;
use std::rc::Rc;

use futures::channel::oneshot;
use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use leptos::prelude::{document, window};

use super::clock::now;

const BEAT_MS: u32 = 1_000;
/// A longer gap between two beats means that the computer slept. A hidden tab may get a beat only once a minute.
const GAP_MS: f64 = 10_000.0;
const HIDDEN_GAP_MS: f64 = 90_000.0;

/// Something that tasks can wait for, again and again.
#[derive(Clone, Default)]
pub struct Bell(Rc<RefCell<Vec<oneshot::Sender<()>>>>);

impl Bell {
    pub fn ring(&self) {
        for listener in self.0.take() {
            let _ = listener.send(());
        }
    }

    pub async fn rung(&self) {
        let (listener, heard) = oneshot::channel();
        self.0.borrow_mut().retain(|other| !other.is_canceled());
        self.0.borrow_mut().push(listener);
        let _ = heard.await;
    }
}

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
