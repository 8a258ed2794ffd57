//! What Python writes where JSON has no such value: `NaN`, the infinities, and calls such as `Decimal('1.50')`.

use super::{Json, Shape};

/// A noncharacter, which starts the string that stands for such a value.
const MARK: char = '\u{fdd0}';
const MAX_CALL_BYTES: usize = 200;
const WORDS: [&str; 6] = ["NaN", "Infinity", "-Infinity", "nan", "inf", "-inf"];

/// The same JSON or Python literal, with each such value as a string that `bare_value` knows.
pub fn quote_bare_values(mut source: &str) -> String {
    let mut quoted = String::with_capacity(source.len());
    let mut quote = None;
    let mut is_escaped = false;
    while let Some(next) = source.chars().next() {
        if let Some(word) =
            (quote.is_none() && !quoted.ends_with(char::is_alphanumeric)).then(|| bare_value_at(source)).flatten()
        {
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

fn bare_value_at(source: &str) -> Option<&str> {
    let near = &source[..source.floor_char_boundary(MAX_CALL_BYTES)];
    let arguments = near.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '.');
    if arguments.len() == near.len() || !arguments.starts_with('(') {
        return WORDS.into_iter().find(|word| source.starts_with(word));
    }
    let mut depth = 0;
    let end = near.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ')' && depth == 0
    })?;
    Some(&near[..=end]).filter(|call| !call.contains(['"', '\\', '\n']))
}

impl<'a> Json<'a> {
    /// As it was written.
    pub fn bare_value(self) -> Option<&'a str> {
        let text = self.raw().strip_prefix('"').filter(|_| self.shape() == Shape::String)?;
        text.strip_prefix(MARK)?.strip_suffix('"')
    }

    pub fn has_bare_values(self) -> bool {
        self.raw().contains(MARK)
    }
}
