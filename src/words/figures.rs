//! Numbers as the locale writes them.

use std::fmt;

use leptos_i18n::reexports::icu::plurals::PluralOperands;

use super::t;

/// It shows in groups of three digits, and chooses a plural.
#[derive(Clone, Copy)]
pub struct Number(u64);

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Self {
        Self(value as u64)
    }
}

impl From<Number> for PluralOperands {
    fn from(number: Number) -> Self {
        number.0.into()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            small @ ..1_000 => write!(formatter, "{small}"),
            large => write!(formatter, "{}{}{:03}", Self(large / 1_000), t!(figures.thousands_mark), large % 1_000),
        }
    }
}

pub fn number(value: impl Into<Number>) -> String {
    value.into().to_string()
}

/// `units` counts tenths for one place, hundredths for two, and so on.
fn decimal(units: u64, places: u32) -> String {
    let one = 10_u64.pow(places);
    format!("{}{}{:0width$}", Number(units / one), t!(figures.decimal_mark), units % one, width = places as usize)
}

/// With no groups and no needless zeros. The standard formatter of floats would add 20 kB to the download.
pub fn plain_number(value: f64) -> String {
    let written = crate::json::JsonBuf::of(&value);
    written.json().raw().trim_end_matches(".0").to_owned()
}

pub fn duration(seconds: f64) -> String {
    match (seconds * 1000.0).round() as u64 {
        0 => t!(figures.milliseconds, value = "<1"),
        value @ 1..1_000 => t!(figures.milliseconds, value),
        ms @ 1_000..59_950 => t!(figures.seconds, value = decimal((ms + 50) / 100, 1)),
        _ => whole_seconds(seconds),
    }
}

/// Time since a start, to a tenth of a second.
pub fn offset(seconds: f64) -> String {
    match (seconds * 10.0).round() as u64 {
        tenths @ ..600 => format!("+{}", t!(figures.seconds, value = decimal(tenths, 1))),
        _ => format!("+{}", whole_seconds(seconds)),
    }
}

pub fn whole_seconds(seconds: f64) -> String {
    match seconds.round() as u64 {
        value @ ..60 => t!(figures.seconds, value),
        all @ ..3600 => t!(figures.minutes, minutes = all / 60, seconds = all % 60),
        all => t!(figures.hours, hours = all / 3600, minutes = all / 60 % 60),
    }
}

pub fn size(bytes: usize) -> String {
    match bytes as u64 {
        value @ ..1_000 => t!(figures.bytes, value),
        bytes @ 1_000..1_000_000 => t!(figures.kilobytes, value = bytes / 1_000),
        bytes => t!(figures.megabytes, value = decimal(bytes / 100_000, 1)),
    }
}

pub fn tokens_used(tokens: u64, is_sum: bool) -> String {
    if is_sum { t!(figures.tokens_in_all, count = tokens) } else { t!(counts.tokens, count = tokens) }
}

pub fn dollars(amount: f64) -> String {
    t!(figures.dollars, value = decimal((amount * 10_000.0).round() as u64, 4))
}

/// The start of `text`, with an ellipsis if there is more.
pub fn clip(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}
