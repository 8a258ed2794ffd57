//! Takes the user's token out of what is exported. It is in no wire data, unless the user or a tool wrote it there.

use std::collections::BTreeMap;

use crate::json::{Fields, Json, JsonBuf};

const STAND_IN: &str = "[token]";
/// A reader acts on the values of these, which come from a fixed list. A short token can be part of any of them.
const FIXED_VALUES: [&str; 8] = ["event", "answer", "kind", "role", "status", "mime_type", "format", "field_type"];
/// A string that is this long and all base64 is a file, in which a short token is chance.
const FILE_BYTES: usize = 64;
const SHORT_BYTES: usize = 8;

pub fn without_token(text: &str, token: &str) -> String {
    if token.is_empty() { text.to_owned() } else { text.replace(token, STAND_IN) }
}

/// It stays valid JSON, and keeps the keys and words that a reader needs even if one of them holds the token.
pub fn json_without_token(json: JsonBuf, token: &str) -> JsonBuf {
    let written = JsonBuf::of(token);
    let mut rest = json.json().raw();
    if token.is_empty() || !rest.contains(written.json().raw().trim_matches('"')) {
        return json;
    }
    let mut clean = String::with_capacity(rest.len());
    let mut last_key = "";
    while let Some((before, string, after)) = next_string(rest) {
        let text = Json::parse(string).filter(|_| string.len() > token.len()).map(Json::text).unwrap_or_default();
        let is_key = after.trim_start().starts_with(':');
        let is_needed = match is_key {
            true => text.chars().all(|c| c.is_ascii_lowercase() || c == '_'),
            false => text != token && token.len() < SHORT_BYTES && (FIXED_VALUES.contains(&last_key) || is_file(&text)),
        };
        let changed = (!is_needed && text.contains(token)).then(|| JsonBuf::of(&without_token(&text, token)));
        clean.extend([before, changed.as_ref().map_or(string, |changed| changed.json().raw())]);
        last_key = if is_key { string.trim_matches('"') } else { "" };
        rest = after;
    }
    JsonBuf::parse(&(clean + rest)).unwrap_or_default()
}

fn is_file(text: &str) -> bool {
    text.len() >= FILE_BYTES && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}

/// Finds a token that a model wrote a few characters at a time, which no single delta holds.
pub struct SplitToken<'a> {
    token: &'a str,
    /// For each run's answer, and for its reasoning: the number and text of each delta.
    streams: BTreeMap<(String, &'static str), Vec<(usize, String)>>,
}

/// For the number of an event, the fields to set in it.
pub type Rewrites = BTreeMap<usize, Vec<(&'static str, JsonBuf)>>;

impl<'a> SplitToken<'a> {
    pub fn new(token: &'a str) -> Self {
        Self { token, streams: BTreeMap::new() }
    }

    pub fn read(&mut self, number: usize, name: &str, data: &str) {
        if self.token.is_empty() || !(name.ends_with("RunContent") || name.ends_with("ContentDelta")) {
            return;
        }
        let event = Fields::parse(data).unwrap_or_default();
        for key in ["content", "reasoning_content"] {
            if let Some(text) = event.get(key).some_text() {
                self.streams.entry((event.text("run_id"), key)).or_default().push((number, text));
            }
        }
    }

    /// The stand-in goes where the token began, and the deltas after that lose their share of it.
    pub fn rewrites(self) -> Rewrites {
        let mut rewrites = Rewrites::new();
        for ((_, key), deltas) in self.streams {
            let whole: String = deltas.iter().map(|(_, text)| text.as_str()).collect();
            let mut starts = whole.match_indices(self.token).map(|(start, _)| start).peekable();
            let mut end = 0;
            let mut done = 0;
            for (number, text) in deltas {
                end += text.len();
                let mut clean = String::new();
                while let Some(start) = starts.next_if(|start| *start < end) {
                    clean.extend([&whole[done..start], STAND_IN]);
                    done = start + self.token.len();
                }
                clean.push_str(&whole[done.min(end)..end]);
                done = done.max(end);
                if clean != text {
                    rewrites.entry(number).or_default().push((key, JsonBuf::of(&clean)));
                }
            }
        }
        rewrites
    }

    /// A workflow's row has the deltas of its steps.
    pub fn remove_from_row(row: JsonBuf, token: &'a str) -> JsonBuf {
        let events = if token.is_empty() { Vec::new() } else { row.json().get("events").items() };
        let mut search = Self::new(token);
        for (number, event) in events.iter().enumerate() {
            search.read(number, &event.get("event").text(), event.raw());
        }
        let rewrites = search.rewrites();
        if rewrites.is_empty() {
            return row;
        }
        let rewrite = |(number, event): (usize, &Json)| event.fields().with(rewrites.get(&number).map_or(&[], |it| it));
        row.json().fields().with(&[("events", JsonBuf::array(events.iter().enumerate().map(rewrite)))])
    }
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
    fn a_token_goes_wherever_it_is() {
        assert_eq!(without_token("key=abc, xabcx", "abc"), "key=[token], x[token]x");
        assert_eq!(without_token("no token", ""), "no token");
    }

    #[test]
    fn a_token_goes_however_it_is_cut_into_deltas() {
        let text = "a s3cret, s3crets3cret.";
        for size in 1..text.len() {
            let deltas: Vec<_> = text.as_bytes().chunks(size).map(|bytes| str::from_utf8(bytes).unwrap()).collect();
            let mut search = SplitToken::new("s3cret");
            for (number, delta) in deltas.iter().enumerate() {
                search.read(number, "RunContent", JsonBuf::record(&[("content", JsonBuf::of(delta))]).json().raw());
            }
            let rewrites = search.rewrites();
            let written = |(number, delta): (usize, &&str)| {
                rewrites.get(&number).map_or(delta.to_string(), |changes| changes[0].1.json().text())
            };
            assert_eq!(deltas.iter().enumerate().map(written).collect::<String>(), "a [token], [token][token].");
        }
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
        assert_eq!(
            clean(r#"{"event": "RunError", "x": "RunError"}"#, "Err"),
            r#"{"event": "RunError", "x": "Run[token]or"}"#
        );
    }
}
