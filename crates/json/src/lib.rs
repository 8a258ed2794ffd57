//! JSON read in place, one level at a time.
//!
//! Digits and key order stay as they were sent, a large value costs nothing until it is opened,
//! and a missing key or a value of the wrong type reads as empty instead of failing its neighbours.

mod bare;
mod buffer;
mod python;
mod typed;

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use bare::quote_bare_values;
pub use buffer::JsonBuf;
pub use python::from_python;
pub use typed::parse_as;

/// The text of one valid JSON value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Json<'a>(&'a str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl<'a> Json<'a> {
    pub const NULL: Self = Self("null");
    pub const EMPTY: Self = Self("{}");

    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(Self::of)
    }

    /// The items of `text`, if it is an array. One pass, where `parse` then `items` would take two.
    pub fn parse_items(text: &'a str) -> Option<Vec<Self>> {
        serde_json::from_str::<Vec<&RawValue>>(text).ok().map(|items| items.into_iter().map(Self::of).collect())
    }

    fn of(value: &'a RawValue) -> Self {
        Self(value.get())
    }

    pub fn raw(self) -> &'a str {
        self.0
    }

    pub fn shape(self) -> Shape {
        match self.0.as_bytes().first() {
            Some(b'{') => Shape::Object,
            Some(b'[') => Shape::Array,
            Some(b'"') => Shape::String,
            Some(b't' | b'f') => Shape::Bool,
            Some(b'n') | None => Shape::Null,
            Some(_) => Shape::Number,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self.shape(), Shape::Array | Shape::Object)
    }

    /// `None` for null.
    pub fn present(self) -> Option<Self> {
        (self.shape() != Shape::Null).then_some(self)
    }

    /// The string, or `""` for any other value.
    pub fn text(self) -> String {
        if self.shape() != Shape::String {
            return String::new();
        }
        if !self.0.contains('\\') {
            return self.0[1..self.0.len() - 1].to_owned();
        }
        serde_json::from_str::<Lossy>(self.0).map(|text| text.0.into_owned()).unwrap_or_default()
    }

    /// The string, unless it is empty.
    pub fn some_text(self) -> Option<String> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    /// The string, or the JSON text of any other value but null.
    pub fn display(self) -> String {
        match self.shape() {
            Shape::String | Shape::Null => self.text(),
            _ => self.0.to_owned(),
        }
    }

    /// As `display`, but of about the first `bytes` only, and without reading the rest.
    pub fn start(self, bytes: usize) -> String {
        let head = |end: usize| &self.0[..self.0.floor_char_boundary(end)];
        match self.shape() {
            _ if self.0.len() <= bytes => self.display(),
            // The cut may fall inside an escape, which is six bytes at most.
            Shape::String => (0..6)
                .find_map(|back| Json(&format!("{}\"", head(bytes.saturating_sub(back)))).some_text())
                .unwrap_or_default(),
            _ => head(bytes).to_owned(),
        }
    }

    pub fn number(self) -> Option<f64> {
        serde_json::from_str(self.0).ok()
    }

    pub fn count(self) -> Option<u64> {
        self.0.parse().ok()
    }

    pub fn flag(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn items(self) -> Vec<Self> {
        if self.shape() == Shape::Array { Self::parse_items(self.0).unwrap_or_default() } else { Vec::new() }
    }

    /// The fields of each item.
    pub fn objects(self) -> impl Iterator<Item = Fields<'a>> {
        self.items().into_iter().map(Self::fields)
    }

    /// Each item as `display` gives it.
    pub fn texts(self) -> Vec<String> {
        self.items().into_iter().map(Self::display).collect()
    }

    pub fn fields(self) -> Fields<'a> {
        if self.shape() == Shape::Object { Fields::parse(self.0).unwrap_or_default() } else { Fields::default() }
    }

    pub fn get(self, key: &str) -> Self {
        self.fields().get(key)
    }
}

/// The members of an object, in the order they were sent.
#[derive(Clone, Debug, Default)]
pub struct Fields<'a> {
    members: Vec<(Cow<'a, str>, Json<'a>)>,
    /// The `key_bit` of each key. Most keys that are asked of an event are not in it.
    key_bits: u64,
}

fn key_bit(key: &str) -> u64 {
    1 << ((key.len() * 11 + key.bytes().next().map_or(0, usize::from)) % 64)
}

impl<'a> Fields<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// Null where the key is missing.
    pub fn get(&self, key: &str) -> Json<'a> {
        if self.key_bits & key_bit(key) == 0 {
            return Json::NULL;
        }
        self.members.iter().find(|(name, _)| name == key).map_or(Json::NULL, |(_, value)| *value)
    }

    pub fn text(&self, key: &str) -> String {
        self.get(key).text()
    }

    /// The first of `keys` that holds a string with something in it.
    pub fn first_text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key).some_text())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.members.iter().map(|(key, value)| (key.as_ref(), *value))
    }

    /// This object with `changes` set and everything else untouched.
    pub fn with(&self, changes: &[(&str, JsonBuf)]) -> JsonBuf {
        let kept = self.iter().filter(|(key, _)| changes.iter().all(|(changed, _)| changed != key));
        JsonBuf::object(kept.chain(changes.iter().map(|(key, value)| (*key, value.json()))))
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Fields<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::with_capacity(16);
                let mut key_bits = 0;
                while let Some((Lossy(key), value)) = map.next_entry()? {
                    key_bits |= key_bit(&key);
                    members.push((key, Json::of(value)));
                }
                Ok(Fields { members, key_bits })
            }
        }
        deserializer.deserialize_map(Members)
    }
}

/// A string that may hold half a surrogate pair, which Python writes and a `String` cannot keep.
struct Lossy<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Lossy<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Lossy<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Lossy(String::from_utf8_lossy(bytes)))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Lossy(String::from_utf8_lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// Valid JSON without the blanks between its tokens.
pub fn compact(json: &str) -> String {
    let mut in_string = false;
    let mut is_escaped = false;
    let mut compacted = json.to_owned();
    compacted.retain(|c| {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        in_string || !c.is_ascii_whitespace()
    });
    compacted
}

fn to_text(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_and_key_order_stay_as_sent() {
        let fields = Fields::parse(r#"{"id": 9007199254740993, "price": 1.10, "b": 1, "a": 2}"#).unwrap();
        let changed = fields.with(&[("c", JsonBuf::of("x"))]);
        assert_eq!(changed.json().raw(), r#"{"id":9007199254740993,"price":1.10,"b":1,"a":2,"c":"x"}"#);
    }

    #[test]
    fn a_wrong_type_reads_as_empty() {
        let fields = Fields::parse(r#"{"name": 3, "tools": "none", "ok": "yes"}"#).unwrap();
        assert_eq!(fields.text("name"), "");
        assert!(fields.get("tools").items().is_empty());
        assert_eq!(fields.get("ok").flag(), None);
        assert_eq!(fields.get("absent").get("deeper"), Json::NULL);
    }

    #[test]
    fn half_a_surrogate_pair_does_not_lose_the_text_around_it() {
        let text = Json::parse(r#""a\ud83d b \u4f60""#).unwrap().text();
        assert!(text.starts_with('a') && text.ends_with(" b 你"), "{text}");
    }

    #[test]
    fn the_start_of_a_string_is_decoded_wherever_it_is_cut() {
        let json = Json::parse(r#""a\n\u4f60\"é and more""#).unwrap();
        for bytes in 2..20 {
            let start = json.start(bytes);
            assert!(!start.is_empty() && json.text().starts_with(&start), "{bytes}: {start}");
        }
    }

    #[test]
    fn ten_thousand_levels_open_one_at_a_time() {
        let deep = "[".repeat(10_000) + &"]".repeat(10_000);
        assert_eq!(Json::parse(&deep).unwrap().items()[0].raw().len(), 19_998);
    }
}
