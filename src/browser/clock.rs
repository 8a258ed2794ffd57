//! The time, in milliseconds since the Unix epoch.

use js_sys::Date;

pub use gloo_timers::future::TimeoutFuture as Sleep;

pub fn now() -> f64 {
    Date::now()
}

pub fn parse(iso: &str) -> f64 {
    Date::parse(iso)
}

pub fn to_iso(time: f64) -> String {
    Date::new(&time.into()).to_iso_string().into()
}
