//! The time, in milliseconds since the Unix epoch, and how the page writes it.

use js_sys::Date;

pub use gloo_timers::future::TimeoutFuture as Sleep;

const DAY_MS: f64 = 86_400_000.0;

pub fn now() -> f64 {
    Date::now()
}

pub fn parse(iso: &str) -> f64 {
    Date::parse(iso)
}

pub fn to_iso(time: f64) -> String {
    Date::new(&time.into()).to_iso_string().into()
}

/// Written here, since loading the browser's locale data takes longer than drawing the first screen.
fn hour_and_minute(date: &Date) -> String {
    format!("{:02}:{:02}", date.get_hours(), date.get_minutes())
}

pub fn time_of_day(time: f64) -> String {
    let date = Date::new(&time.into());
    format!("{}:{:02}", hour_and_minute(&date), date.get_seconds())
}

/// As exact as a list needs: the time today, the weekday this week, else the date.
pub fn day(time: f64) -> String {
    let date = Date::new(&time.into());
    let local_day = |date: &Date| ((date.get_time() - date.get_timezone_offset() * 60_000.0) / DAY_MS).floor();
    let name = |names: &'static str, at: u32| names.split(' ').nth(at as usize).unwrap_or_default();
    match local_day(&Date::new_0()) - local_day(&date) {
        0.0 => hour_and_minute(&date),
        1.0 => "Yesterday".into(),
        2.0..7.0 => name("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", date.get_day()).into(),
        days if days.is_nan() => String::new(),
        _ => {
            let month = name("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", date.get_month());
            format!("{} {month} {}", date.get_date(), date.get_full_year())
        }
    }
}
