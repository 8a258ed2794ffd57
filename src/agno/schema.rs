//! The JSON Schema of an object, in brief.

use crate::json::Json;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_is_summed_up() {
        let schema = r#"{"required": ["a"], "properties":
            {"a": {"type": "string"}, "b": {"anyOf": [{"type": "integer"}, {"type": "null"}]}, "c": {"default": 2}}}"#;
        let schema = Json::parse(schema).unwrap();
        assert_eq!(signature(schema), "a: string, b?: integer | null, c?: any");
    }
}
