//! Calling a server's tool by hand.

use crate::agno::media::Media;
use crate::agno::pause::{InputField, Wanted};
use crate::agno::routes::{Call, Method, call, json};
use crate::json::{Fields, Json, JsonBuf};

const MAX_REFERENCES: usize = 8;

/// One property of a tool's schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub description: String,
    /// A JSON Schema type. Empty where several would do.
    pub type_name: String,
    pub is_required: bool,
    pub default: Option<JsonBuf>,
    /// The only values that it takes, if it has such a list.
    pub choices: Vec<JsonBuf>,
    is_nullable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolOutcome {
    pub result: JsonBuf,
    pub has_failed: bool,
    pub seconds: f64,
    pub media: Vec<Media>,
}

impl Parameter {
    pub fn all_in(schema: Json) -> Vec<Self> {
        let required = schema.get("required").texts();
        let read = |(name, stated): (&str, Json)| {
            let property = resolved(schema, stated);
            let listed = ["anyOf", "oneOf"].iter().flat_map(|key| property.get(key).items());
            let options: Vec<_> = [property].into_iter().chain(listed.map(|option| resolved(schema, option))).collect();
            let types_of = |option: &Json| option.get("type").some_text().into_iter().chain(option.get("type").texts());
            let mut types: Vec<_> = options.iter().flat_map(types_of).collect();
            let is_nullable = types.iter().any(|name| name == "null");
            types.retain(|name| name != "null");
            types.dedup();
            let type_name = if let [only] = types.as_slice() { only.clone() } else { String::new() };
            let values = options
                .iter()
                .flat_map(|option| option.get("enum").items().into_iter().chain(option.get("const").present()));
            let mut choices: Vec<_> = values.map(JsonBuf::from).collect();
            if type_name == "boolean" && choices.is_empty() {
                choices = vec![JsonBuf::of(&true), JsonBuf::of(&false)];
            }
            Self {
                name: name.into(),
                description: stated
                    .get("description")
                    .some_text()
                    .unwrap_or_else(|| property.get("description").text()),
                is_required: required.iter().any(|key| key == name),
                default: stated.get("default").present().map(JsonBuf::from),
                type_name,
                choices,
                is_nullable,
            }
        };
        schema.get("properties").fields().iter().map(read).collect()
    }

    /// `typed` is JSON for one of the choices. `None` leaves the parameter out.
    pub fn parse(&self, typed: &str) -> Result<Option<JsonBuf>, Wanted> {
        if typed.trim().is_empty() {
            return match (self.is_required, self.is_nullable) {
                (false, _) => Ok(None),
                (true, true) => Ok(Some(JsonBuf::default())),
                (true, false) => Err(Wanted::Something),
            };
        }
        let python_type = match self.type_name.as_str() {
            name if name.is_empty() || !self.choices.is_empty() => {
                return Ok(JsonBuf::parse(typed.trim()).or(Some(JsonBuf::of(typed))));
            }
            "integer" => "int",
            "number" => "float",
            "array" => "list",
            "object" => "dict",
            _ => "str",
        };
        InputField::parse_as(python_type, typed).map(Some)
    }
}

/// What a `$ref` within the schema points to.
fn resolved<'a>(schema: Json<'a>, mut property: Json<'a>) -> Json<'a> {
    for _ in 0..MAX_REFERENCES {
        let reference = property.get("$ref").text();
        let Some(path) = reference.strip_prefix("#/") else { break };
        property = path.split('/').fold(schema, |outer, key| outer.get(key));
    }
    property
}

pub fn call_tool(server: &str, tool: &str, arguments: &[(&str, JsonBuf)]) -> Call {
    let body = [("tool", JsonBuf::of(tool)), ("arguments", JsonBuf::record(arguments))];
    call(Method::Post, &["runlane", "servers", server, "call"], json(&body))
}

impl ToolOutcome {
    pub fn parse(body: &str) -> Option<Self> {
        let fields = Fields::parse(body)?;
        Some(Self {
            result: fields.get("result").present()?.into(),
            has_failed: fields.get("failed").is_true(),
            seconds: fields.get("seconds").number().unwrap_or(0.0),
            media: Media::all_in(&fields),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_typed_becomes_a_value_of_the_parameters_type() {
        let schema = r##"{"required": ["zip", "note"], "$defs": {"Size": {"type": "string", "enum": ["s", "1"]}}, "properties": {
            "zip": {"type": "string"}, "note": {"type": ["string", "null"]}, "ids": {"type": "array"}, "loop": {"$ref": "#/properties/loop"},
            "size": {"anyOf": [{"$ref": "#/$defs/Size"}, {"type": "null"}]}, "count": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}"##;
        let parameters = Parameter::all_in(Json::parse(schema).unwrap());
        let named = |name| parameters.iter().find(|parameter| parameter.name == name).unwrap();
        let value =
            |name, typed| named(name).parse(typed).map(|value| value.map(|value| value.json().raw().to_owned()));
        assert_eq!(named("size").choices.len(), 2);
        for (name, typed, sent) in [
            ("zip", "007", r#""007""#),
            ("note", "", "null"),
            ("size", r#""1""#, r#""1""#),
            ("count", " 3", "3"),
            ("loop", "a", r#""a""#),
        ] {
            assert_eq!(value(name, typed), Ok(Some(sent.into())));
        }
        assert_eq!(value("ids", " "), Ok(None));
        assert!(value("zip", "").is_err() && value("count", "1.5").is_err() && value("ids", "1, 2").is_err());
    }
}
