//! `NaN` and the infinities, which Python writes into JSON although JSON has none.

use super::{Json, Shape};

/// A noncharacter, which starts the string that stands for such a number.
const MARK: char = '\u{fdd0}';
const WORDS: [&str; 6] = ["NaN", "Infinity", "-Infinity", "nan", "inf", "-inf"];

/// The same JSON or Python literal, with each such number as a string that `odd_number` knows.
pub fn quote_odd_numbers(mut source: &str) -> String {
    let mut quoted = String::with_capacity(source.len());
    let mut quote = None;
    let mut is_escaped = false;
    while let Some(next) = source.chars().next() {
        if let Some(word) = WORDS.iter().find(|word| quote.is_none() && source.starts_with(**word)) {
            quoted.push_str(&format!("\"{MARK}{word}\""));
            source = &source[word.len()..];
            continue;
        }
        match quote {
            None if next == '"' || next == '\'' => quote = Some(next),
            Some(open) if next == open && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = next == '\\' && !is_escaped;
        quoted.push(next);
        source = &source[next.len_utf8()..];
    }
    quoted
}

impl<'a> Json<'a> {
    /// As it was written.
    pub fn odd_number(self) -> Option<&'a str> {
        let text = self.raw().strip_prefix('"').filter(|_| self.shape() == Shape::String)?;
        text.strip_prefix(MARK)?.strip_suffix('"')
    }

    pub fn has_odd_numbers(self) -> bool {
        self.raw().contains(MARK)
    }
}
