//! The JSON Schema of an object, in brief.

use crate::json::{Json, JsonBuf};

fn types(property: Json) -> Vec<String> {
    let options = property.get("anyOf").objects().map(|option| option.text("type"));
    property.get("type").some_text().into_iter().chain(options).collect()
}

/// `sku: string, limit?: integer`
pub fn signature(schema: Json) -> String {
    let required = schema.get("required").texts();
    let parameter = |(name, property): (&str, Json)| {
        let types = types(property);
        let optional = if required.iter().any(|key| key == name) { "" } else { "?" };
        format!("{name}{optional}: {}", if types.is_empty() { "any".into() } else { types.join(" | ") })
    };
    schema.get("properties").fields().iter().map(parameter).collect::<Vec<_>>().join(", ")
}

/// An object to fill in.
pub fn template(schema: Json) -> JsonBuf {
    let blank = |property: Json| match types(property).first().map(String::as_str) {
        Some("string") => "\"\"",
        Some("integer" | "number") => "0",
        Some("boolean") => "false",
        Some("array") => "[]",
        _ => "{}",
    };
    let value =
        |property| Json::get(property, "default").present().or(Json::parse(blank(property))).unwrap_or(Json::NULL);
    JsonBuf::object(schema.get("properties").fields().iter().map(|(name, property)| (name, value(property))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_is_summed_up() {
        let schema = r#"{"required": ["a"], "properties":
            {"a": {"type": "string"}, "b": {"anyOf": [{"type": "integer"}, {"type": "null"}]}, "c": {"default": 2}}}"#;
        let schema = Json::parse(schema).unwrap();
        assert_eq!(signature(schema), "a: string, b?: integer | null, c?: any");
        assert_eq!(template(schema).json().raw(), r#"{"a":"","b":0,"c":2}"#);
    }
}
