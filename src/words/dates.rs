//! Times and days as the locale writes them. Loading the browser's own data takes longer than the first screen.

use js_sys::Date;

use super::t;

const DAY_MS: f64 = 86_400_000.0;

fn hour_and_minute(date: &Date) -> String {
    format!("{:02}:{:02}", date.get_hours(), date.get_minutes())
}

/// `time` is in milliseconds since the Unix epoch.
pub fn time_of_day(time: f64) -> String {
    let date = Date::new(&time.into());
    format!("{}:{:02}", hour_and_minute(&date), date.get_seconds())
}

/// As exact as a list needs: the time today, the weekday this week, else the date.
pub fn day(time: f64) -> String {
    let date = Date::new(&time.into());
    let local_day = |date: &Date| ((date.get_time() - date.get_timezone_offset() * 60_000.0) / DAY_MS).floor();
    let name = |names: &'static str, at: u32| names.split(',').nth(at as usize).unwrap_or_default();
    match local_day(&Date::new_0()) - local_day(&date) {
        0.0 => hour_and_minute(&date),
        1.0 => t!(dates.yesterday).into(),
        2.0..7.0 => name(t!(dates.weekdays), date.get_day()).into(),
        days if days.is_nan() => String::new(),
        _ => {
            let month = name(t!(dates.months), date.get_month());
            t!(dates.date, day = date.get_date(), month, year = date.get_full_year())
        }
    }
}
