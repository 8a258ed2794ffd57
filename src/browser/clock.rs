//! The time, in milliseconds since the Unix epoch, and how the user's locale writes it.

use js_sys::{Array, Date, Intl, JSON};
use wasm_bindgen::{JsCast, JsValue};

pub use gloo_timers::future::TimeoutFuture as Sleep;

const DAY_MS: f64 = 86_400_000.0;

pub fn now() -> f64 {
    Date::now()
}

pub fn parse(iso: &str) -> f64 {
    Date::parse(iso)
}

pub fn now_as_iso() -> String {
    Date::new_0().to_iso_string().into()
}

/// Making a formatter costs far more than using one.
fn formatter(options: &str) -> js_sys::Function {
    Intl::DateTimeFormat::new(&Array::new(), JSON::parse(options).unwrap_or_default().unchecked_ref()).format()
}

thread_local! {
    static MINUTE: js_sys::Function = formatter(r#"{"timeStyle": "short"}"#);
    static SECOND: js_sys::Function = formatter(r#"{"timeStyle": "medium"}"#);
    static WEEKDAY: js_sys::Function = formatter(r#"{"weekday": "long"}"#);
    static DATE: js_sys::Function = formatter(r#"{"dateStyle": "medium"}"#);
}

fn format(with: &'static std::thread::LocalKey<js_sys::Function>, time: f64) -> String {
    with.with(|format| format.call1(&JsValue::NULL, &time.into()))
        .ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default()
}

pub fn time_of_day(time: f64) -> String {
    format(&SECOND, time)
}

/// As exact as a list needs: the time today, the weekday this week, else the date.
pub fn day(time: f64) -> String {
    let local_day = |time: f64| ((time - Date::new(&time.into()).get_timezone_offset() * 60_000.0) / DAY_MS).floor();
    match local_day(now()) - local_day(time) {
        0.0 => format(&MINUTE, time),
        1.0 => "Yesterday".into(),
        2.0..7.0 => format(&WEEKDAY, time),
        _ => format(&DATE, time),
    }
}
