//! Numbers as the screen writes them.

pub fn duration(seconds: f64) -> String {
    let ms = (seconds * 1000.0).round() as u64;
    match ms {
        0 => "<1 ms".into(),
        1..1_000 => format!("{ms} ms"),
        1_000..59_950 => format!("{}.{} s", (ms + 50) / 1000, (ms + 50) / 100 % 10),
        _ => whole_seconds(seconds),
    }
}

/// Time since a start, to a tenth of a second.
pub fn offset(seconds: f64) -> String {
    match (seconds * 10.0).round() as u64 {
        tenths @ ..600 => format!("+{}.{} s", tenths / 10, tenths % 10),
        _ => format!("+{}", whole_seconds(seconds)),
    }
}

pub fn whole_seconds(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

pub fn number(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
}

/// `noun` is singular, and takes an s.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value as u64), if value == 1 { "" } else { "s" })
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{} kB", bytes / 1_000),
        _ => format!("{}.{} MB", bytes / 1_000_000, bytes / 100_000 % 10),
    }
}

/// The start of `text`, with an ellipsis if there is more.
pub fn clip(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}
