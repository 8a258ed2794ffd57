//! Takes the user's token out of what is exported. It is in no wire data, unless the user or a tool wrote it there.

use crate::json::{Json, JsonBuf};

const STAND_IN: &str = "[token]";
/// A shorter token could be part of any word or number, so it counts only as a word of its own.
const DISTINCT_BYTES: usize = 8;

pub fn without_token(text: &str, token: &str) -> String {
    let (mut clean, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(token).filter(|_| !token.is_empty()) {
        let is_in_word =
            text[..at].ends_with(char::is_alphanumeric) || text[at + token.len()..].starts_with(char::is_alphanumeric);
        if token.len() >= DISTINCT_BYTES || !is_in_word {
            clean.extend([&text[from..at], STAND_IN]);
            from = at + token.len();
        }
    }
    clean + &text[from..]
}

/// It stays valid JSON, and keeps the keys that a reader needs even if one of them is the token.
pub fn json_without_token(json: JsonBuf, token: &str) -> JsonBuf {
    let (mut rest, written) = (json.json().raw(), JsonBuf::of(token));
    if token.is_empty() || !rest.contains(written.json().raw().trim_matches('"')) {
        return json;
    }
    let mut clean = String::with_capacity(rest.len());
    while let Some((before, string, after)) = next_string(rest) {
        let text = Json::parse(string).filter(|_| string.len() > token.len()).map(Json::text).unwrap_or_default();
        let is_plain_key =
            after.trim_start().starts_with(':') && text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let changed = (!is_plain_key && text.contains(token)).then(|| JsonBuf::of(&without_token(&text, token)));
        clean.extend([before, changed.as_ref().map_or(string, |changed| changed.json().raw())]);
        rest = after;
    }
    JsonBuf::parse(&(clean + rest)).unwrap_or_default()
}

/// What is before the first string of a JSON text, the string with its quotes, and what is after it.
fn next_string(json: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = json.split_at(json.find('"')?);
    let mut is_escaped = true;
    let end = rest.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    let (string, after) = rest.split_at(end + 1);
    Some((before, string, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_token_goes_as_a_word_and_a_long_one_anywhere() {
        assert_eq!(without_token("key=abc, abcdef", "abc"), "key=[token], abcdef");
        assert_eq!(without_token("xs3cr3t-k3yx", "s3cr3t-k3y"), "x[token]x");
        assert_eq!(without_token("no token", ""), "no token");
    }

    #[test]
    fn json_keeps_its_keys_and_numbers() {
        let clean = |json, token| json_without_token(JsonBuf::parse(json).unwrap(), token).json().raw().to_owned();
        assert_eq!(
            clean(r#"{"id": "my\nid", "a\\": "\"id\""}"#, "id"),
            r#"{"id": "my\n[token]", "a\\": "\"[token]\""}"#
        );
        assert_eq!(
            clean(r#"{"at": 12345678, "12345678": "12345678"}"#, "12345678"),
            r#"{"at": 12345678, "[token]": "[token]"}"#
        );
        assert_eq!(clean(r#"["a\"b"]"#, "a\"b"), r#"["[token]"]"#);
    }
}
