//! The server's time. Its events are stamped with that, and the browser's clock may be minutes off.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::Date;

use crate::agno::address::Address;

/// A `Date` header counts whole seconds, and a server may refresh it only once a second.
const SLACK_MS: f64 = 2_500.0;

thread_local! {
    static CLOCKS: RefCell<BTreeMap<String, ServerClock>> = const { RefCell::new(BTreeMap::new()) };
}

/// Holds how far the server is ahead of the browser, in milliseconds.
#[derive(Clone, Default)]
pub struct ServerClock(Rc<Cell<f64>>);

impl ServerClock {
    pub fn of(server: &Address) -> Self {
        CLOCKS.with_borrow_mut(|clocks| clocks.entry(server.origin().to_owned()).or_default().clone())
    }

    pub fn now(&self) -> f64 {
        self.at(Date::now())
    }

    pub(super) fn at(&self, browser_time: f64) -> f64 {
        browser_time + self.0.get()
    }

    /// The server stamped a reply between `asked_at` and now. If it cannot have, the clocks differ.
    pub(super) fn compare(&self, stamped: f64, asked_at: f64) {
        if stamped < self.at(asked_at) - SLACK_MS || stamped > self.now() + SLACK_MS {
            self.0.set(stamped + 1_000.0 - Date::now());
        }
    }
}
