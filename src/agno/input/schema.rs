//! Reads a JSON Schema as inputs.

use super::{Input, InputKind, Limit};
use crate::json::{Json, JsonBuf, Shape};

const MAX_REFERENCES: usize = 8;
/// A schema may refer to itself. What is deeper, or comes after so many fields, is typed as JSON.
const MAX_DEPTH: usize = 5;
const MAX_FIELDS: usize = 500;

struct Reader<'a> {
    schema: Json<'a>,
    fields_read: usize,
}

impl Input {
    pub fn of_schema(schema: Json) -> Self {
        Reader { schema, fields_read: 0 }.read("", schema, true, 0)
    }
}

impl<'a> Reader<'a> {
    fn read(&mut self, name: &str, stated: Json<'a>, is_required: bool, depth: usize) -> Input {
        self.fields_read += 1;
        let property = self.resolved(stated);
        let listed = ["anyOf", "oneOf", "allOf"].iter().flat_map(|key| property.get(key).items());
        let options: Vec<_> = [property].into_iter().chain(listed.map(|option| self.resolved(option))).collect();
        let of_any = |key: &str| [stated].iter().chain(&options).find_map(|option| option.get(key).present());
        let types_of = |option: &Json| option.get("type").some_text().into_iter().chain(option.get("type").texts());
        let mut types: Vec<_> = options.iter().flat_map(types_of).collect();
        let is_nullable = types.iter().any(|name| name == "null");
        types.retain(|name| name != "null");
        let values = options
            .iter()
            .flat_map(|option| option.get("enum").items().into_iter().chain(option.get("const").present()));
        let choices: Vec<_> = values.filter_map(Json::present).map(JsonBuf::from).collect();
        let can_go_deeper = depth < MAX_DEPTH && self.fields_read < MAX_FIELDS;
        let properties = of_any("properties").map(Json::fields).filter(|all| all.iter().next().is_some());
        let types: Vec<_> = types.iter().map(String::as_str).collect();
        let kind = match types[..] {
            _ if !choices.is_empty() && (types.len() <= 1 || options.iter().skip(1).all(is_fixed)) => {
                InputKind::Choice(choices)
            }
            ["string"] if of_any("format").is_some_and(|format| format.text() == "date") => InputKind::Date,
            ["string"] => InputKind::Text,
            ["integer"] => InputKind::WholeNumber,
            ["number"] | ["integer", "number"] | ["number", "integer"] => InputKind::Number,
            ["boolean"] => InputKind::Flag,
            ["array"] => {
                match of_any("items").filter(|items| can_go_deeper && items.fields().iter().next().is_some()) {
                    Some(items) => InputKind::List(self.read("", items, true, depth + 1).into()),
                    None => InputKind::Json(Shape::Array),
                }
            }
            ["object"] | [] if let Some(properties) = properties.as_ref().filter(|_| can_go_deeper) => {
                let required = of_any("required").map(Json::texts).unwrap_or_default();
                let member =
                    |(name, property)| self.read(name, property, required.iter().any(|key| key == name), depth + 1);
                InputKind::Object(properties.iter().map(member).collect())
            }
            ["object"] => InputKind::Json(Shape::Object),
            _ => InputKind::Any,
        };
        let bound = |key, limit: fn(f64) -> Limit| of_any(key)?.number().map(limit);
        let size = |key, limit: fn(u64) -> Limit| of_any(key)?.count().map(limit);
        let limits = [
            bound("minimum", Limit::AtLeast),
            bound("maximum", Limit::AtMost),
            bound("exclusiveMinimum", Limit::Above),
            bound("exclusiveMaximum", Limit::Below),
            size("minLength", Limit::MinCharacters),
            size("maxLength", Limit::MaxCharacters),
            size("minItems", Limit::MinItems),
            size("maxItems", Limit::MaxItems),
        ];
        Input {
            name: name.into(),
            description: of_any("description").map(Json::text).unwrap_or_default(),
            kind,
            is_required,
            is_nullable,
            default: stated.get("default").present().map(JsonBuf::from),
            limits: limits.into_iter().flatten().collect(),
        }
    }

    /// What a `$ref` within the schema points to.
    fn resolved(&self, mut property: Json<'a>) -> Json<'a> {
        for _ in 0..MAX_REFERENCES {
            let reference = property.get("$ref").text();
            let Some(path) = reference.strip_prefix('#') else { break };
            property = path.split('/').skip(1).fold(self.schema, |outer, key| outer.get(key));
        }
        property
    }
}

fn is_fixed(option: &Json) -> bool {
    option.get("type").text() == "null" || option.get("enum").present().or(option.get("const").present()).is_some()
}
