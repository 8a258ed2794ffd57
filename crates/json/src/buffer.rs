//! An owned JSON value that shares its text with the values inside it.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::{Json, to_text};

#[derive(Clone, Debug)]
pub struct JsonBuf {
    text: Arc<str>,
    range: Range<usize>,
}

impl JsonBuf {
    pub fn parse(text: &str) -> Option<Self> {
        Json::parse(text).map(Self::from)
    }

    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Json(&to_text(value)).into()
    }

    pub fn array(items: impl IntoIterator<Item = JsonBuf>) -> Self {
        let mut text = String::from("[");
        for item in items {
            text.extend([if text.len() > 1 { "," } else { "" }, item.json().raw()]);
        }
        Json(&(text + "]")).into()
    }

    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json<'a>)>) -> Self {
        let mut text = String::from("{");
        for (key, value) in members {
            text.extend([if text.len() > 1 { "," } else { "" }, &to_text(key), ":", value.raw()]);
        }
        Json(&(text + "}")).into()
    }

    pub fn record(members: &[(&str, JsonBuf)]) -> Self {
        Self::object(members.iter().map(|(key, value)| (*key, value.json())))
    }

    pub fn json(&self) -> Json<'_> {
        Json(&self.text[self.range.clone()])
    }

    /// The values directly inside this one, with their keys if it is an object. Nothing is copied.
    pub fn children(&self) -> Vec<(Option<String>, JsonBuf)> {
        let share = |inner: Json| {
            let start = inner.0.as_ptr().addr() - self.text.as_ptr().addr();
            Self { text: Arc::clone(&self.text), range: start..start + inner.0.len() }
        };
        let items = self.json().items().into_iter().map(|item| (None, share(item)));
        items.chain(self.json().fields().iter().map(|(key, value)| (Some(key.to_owned()), share(value)))).collect()
    }
}

impl From<Json<'_>> for JsonBuf {
    fn from(value: Json) -> Self {
        Self { text: value.0.into(), range: 0..value.0.len() }
    }
}

impl Default for JsonBuf {
    fn default() -> Self {
        Json::NULL.into()
    }
}

impl PartialEq for JsonBuf {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.text, &other.text) && self.range == other.range) || self.json() == other.json()
    }
}
