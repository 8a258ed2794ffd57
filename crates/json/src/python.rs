//! Python literals as JSON. A tool that returns a dict reaches us as its `repr`.

use std::iter::Peekable;
use std::str::Chars;

use super::{JsonBuf, to_text};

/// `None` for anything but nested dicts, lists, tuples, strings, numbers, booleans and `None`.
pub fn from_python(source: &str) -> Option<JsonBuf> {
    let mut json = String::with_capacity(source.len());
    let mut chars = source.chars().peekable();
    while let Some(next) = chars.next() {
        match next {
            '\'' | '"' => json.push_str(&to_text(&string(&mut chars, next)?)),
            '(' => json.push('['),
            ')' | ']' | '}' => {
                // A tuple of one ends in a comma.
                if json.ends_with(',') {
                    json.pop();
                }
                json.push(if next == '}' { '}' } else { ']' });
            }
            '[' | '{' | ',' | ':' => json.push(next),
            _ if next.is_whitespace() => {}
            _ => {
                let mut word = String::from(next);
                word.extend(std::iter::from_fn(|| chars.next_if(|c| c.is_alphanumeric() || "+-.".contains(*c))));
                let value = match word.as_str() {
                    "True" => "true",
                    "False" => "false",
                    "None" => "null",
                    number if next == '-' || next.is_ascii_digit() => number,
                    _ => return None,
                };
                // Blanks are dropped, so two values with nothing between them would run together.
                if !json.is_empty() && !json.ends_with(['[', ',', ':', '{']) {
                    return None;
                }
                let is_key = chars.peek() == Some(&':');
                json.push_str(&if is_key { to_text(&word) } else { value.to_owned() });
            }
        }
    }
    JsonBuf::parse(&json)
}

fn string(chars: &mut Peekable<Chars>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            end if end == quote => return Some(text),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => code_point(chars, 2)?,
                'u' => code_point(chars, 4)?,
                'U' => code_point(chars, 8)?,
                same @ ('\\' | '\'' | '"') => same,
                _ => return None,
            },
            plain => plain,
        });
    }
}

fn code_point(chars: &mut Peekable<Chars>, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(source: &str) -> Option<String> {
        from_python(source).map(|value| value.json().raw().to_owned())
    }

    #[test]
    fn literals_become_json() {
        let source = r#"{'ok': True, 'n': None, 1: (1.10,), 'say': "it's", 'e': '\xe9\n\''}"#;
        assert_eq!(convert(source).unwrap(), r#"{"ok":true,"n":null,"1":[1.10],"say":"it's","e":"é\n'"}"#);
    }

    #[test]
    fn anything_else_is_refused() {
        for source in ["{'at': datetime(2020)}", "{1, 2}", "['open", "[1 2]", "[true]", "(a)"] {
            assert_eq!(convert(source), None, "{source}");
        }
    }
}
