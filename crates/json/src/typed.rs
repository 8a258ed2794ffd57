//! JSON as a `serde` type, with the tolerance of the rest of this crate.
//!
//! Servers of different releases disagree on types, and `serde_json` would fail a whole list for one such value.
//! Here null counts as missing, and a value of the wrong type reads as empty. Only the outermost must have its shape.

use std::fmt;

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::{Json, JsonBuf, Shape};

/// What lies deeper reads as empty, so that a type which holds itself cannot overflow the stack.
const MAX_DEPTH: usize = 64;
/// The name by which `JsonBuf` asks for a value's text.
const RAW: &str = "JsonBuf";

/// `None` if `text` is not JSON of the shape of `T`, or lacks a key that has no default.
pub fn parse_as<T: DeserializeOwned>(text: &str) -> Option<T> {
    Json::parse(text)?.read()
}

impl Json<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Option<T> {
        T::deserialize(Tolerant { json: self, depth: 0 }).ok()
    }
}

#[derive(Clone, Copy)]
struct Tolerant<'a> {
    json: Json<'a>,
    depth: usize,
}

impl<'a> Tolerant<'a> {
    fn inner(self, json: Json<'a>) -> Self {
        Self { json: if self.depth < MAX_DEPTH { json } else { Json::NULL }, depth: self.depth + 1 }
    }

    fn items(self) -> Result<Vec<Self>, Error> {
        self.expect(Shape::Array)?;
        Ok(self.json.items().into_iter().map(|item| self.inner(item)).collect())
    }

    fn members(self) -> Result<Vec<(String, Self)>, Error> {
        self.expect(Shape::Object)?;
        let fields = self.json.fields();
        Ok(fields.iter().filter_map(|(key, value)| Some((key.to_owned(), self.inner(value.present()?)))).collect())
    }

    fn expect(self, shape: Shape) -> Result<(), Error> {
        if self.depth == 0 && self.json.shape() != shape { Err(Error::custom("another shape")) } else { Ok(()) }
    }
}

impl<'de> IntoDeserializer<'de> for Tolerant<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Tolerant<'_> {
    type Error = Error;

    /// Numbers are `u64`, `i64` or `f64`. There is no `flatten` and no `untagged`.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { i8 i16 i32 u8 u16 u32 f32 char bytes byte_buf unit unit_struct tuple tuple_struct }
    forward_to_deserialize_any! { str identifier ignored_any }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.json.is_true())
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.json.count().unwrap_or_default())
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.json.raw().parse().unwrap_or_default())
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.json.number().unwrap_or_default())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(self.json.text())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.json.present().is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if name == RAW { visitor.visit_str(self.json.raw()) } else { visitor.visit_newtype_struct(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.items()?.into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(self.members()?.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.json.text().into_deserializer())
    }
}

/// A field of this type keeps its value as it was sent.
impl<'de> Deserialize<'de> for JsonBuf {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = JsonBuf;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a value from `parse_as`")
            }

            fn visit_str<E>(self, raw: &str) -> Result<JsonBuf, E> {
                Ok(Json(raw).into())
            }
        }
        deserializer.deserialize_newtype_struct(RAW, Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, Deserialize, PartialEq)]
    #[serde(default)]
    struct Team {
        name: String,
        size: u64,
        schema: Option<JsonBuf>,
        members: Vec<Team>,
    }

    #[test]
    fn one_odd_value_costs_only_itself() {
        let teams = r#"[{"name": null, "size": "3", "members": {}}, 7, {"name": "a\ud83d", "schema": {"b": 1.10}}]"#;
        let teams: Vec<Team> = parse_as(teams).unwrap();
        assert_eq!(teams[..2], [Team::default(), Team::default()]);
        assert!(teams[2].name.starts_with('a'));
        assert_eq!(teams[2].schema.as_ref().unwrap().json().raw(), r#"{"b": 1.10}"#);
    }

    #[test]
    fn a_reply_of_another_shape_is_no_answer() {
        #[derive(Deserialize)]
        struct Listed {
            data: Vec<u64>,
        }
        assert!(parse_as::<Vec<Team>>("{}").is_none() && parse_as::<Team>("<html>").is_none());
        assert!(parse_as::<Listed>(r#"{"data": null}"#).is_none());
        assert_eq!(parse_as::<Listed>(r#"{"data": [1]}"#).unwrap().data, [1]);
    }

    #[test]
    fn a_type_that_holds_itself_stops_at_a_depth() {
        let deep = r#"{"members":["#.repeat(5_000) + &"]}".repeat(5_000);
        let team: Team = parse_as(&deep).unwrap();
        assert_eq!(std::iter::successors(Some(&team), |team| team.members.first()).count(), MAX_DEPTH / 2 + 1);
    }
}
