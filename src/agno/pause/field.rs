//! A value that a paused run asks for.

use crate::json::{Fields, JsonBuf, Shape, from_python};

#[derive(Clone, Debug, PartialEq)]
pub struct InputField {
    pub name: String,
    /// A Python name, such as `str` or `list[int]`.
    pub type_name: String,
    pub description: Option<String>,
    /// `None` where the server does not say, as for most tools.
    pub required: Option<bool>,
    /// What the model filled in, or null.
    pub value: JsonBuf,
    /// The server would use `value` whatever the answer says.
    pub is_fixed: bool,
}

/// What a field wants in place of what was entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Something,
    WholeNumber,
    Number,
    YesOrNo,
    List,
    Object,
    ToolResult,
    Choice,
}

impl InputField {
    pub(super) fn all_in(holder: &Fields) -> Vec<Self> {
        holder.get("user_input_schema").objects().map(|field| Self::read(&field)).collect()
    }

    fn read(field: &Fields) -> Self {
        let stated = field.get("field_type").some_text().unwrap_or_else(|| "str".into()).replace("typing.", "");
        let inner = without_none(&stated);
        Self {
            name: field.text("name"),
            type_name: inner.unwrap_or(&stated).to_owned(),
            description: field.get("description").some_text(),
            required: inner.map(|_| false).or(field.get("required").flag()),
            value: field.get("value").into(),
            is_fixed: false,
        }
    }

    pub fn is_flag(&self) -> bool {
        self.type_name == "bool"
    }

    /// What the user typed, as a value of the field's type.
    pub fn parse(&self, typed: &str) -> Result<JsonBuf, Wanted> {
        if self.is_fixed {
            return Ok(self.value.clone());
        }
        if typed.trim().is_empty() {
            return if self.required == Some(false) { Ok(JsonBuf::default()) } else { Err(Wanted::Something) };
        }
        Self::parse_as(&self.type_name, typed)
    }

    pub fn parse_as(type_name: &str, typed: &str) -> Result<JsonBuf, Wanted> {
        let trimmed = typed.trim();
        let of_shape = |shape, problem| {
            let value = JsonBuf::parse(trimmed).or_else(|| from_python(trimmed));
            value.filter(|value| value.json().shape() == shape).ok_or(problem)
        };
        match type_name.to_lowercase().split('[').next().unwrap_or_default() {
            "int" => trimmed
                .parse::<i128>()
                .ok()
                .and_then(|number| JsonBuf::parse(&number.to_string()))
                .ok_or(Wanted::WholeNumber),
            "float" => match trimmed.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(JsonBuf::of(&number)),
                _ => Err(Wanted::Number),
            },
            "bool" => of_shape(Shape::Bool, Wanted::YesOrNo),
            "list" => of_shape(Shape::Array, Wanted::List),
            "dict" => of_shape(Shape::Object, Wanted::Object),
            _ => Ok(JsonBuf::of(typed)),
        }
    }
}

/// The type inside one that also allows `None`, in any of Python's spellings.
fn without_none(type_name: &str) -> Option<&str> {
    let inside = |wrapper| type_name.strip_prefix(wrapper)?.strip_suffix(']');
    let of_union = |union: &'_ str| union.strip_suffix(", NoneType").or(union.strip_suffix(", None")).map(str::len);
    inside("Optional[")
        .or_else(|| inside("Union[").and_then(|union| union.get(..of_union(union)?)))
        .or(type_name.strip_suffix(" | None"))
        .or(type_name.strip_prefix("None | "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_that_allows_none_makes_the_field_optional() {
        for stated in ["typing.Optional[int]", "int | None", "typing.Union[int, NoneType]"] {
            let field = InputField::read(&Fields::parse(&format!(r#"{{"field_type": "{stated}"}}"#)).unwrap());
            assert_eq!(field.type_name, "int");
            assert_eq!(field.parse(" ").unwrap().json().raw(), "null");
            assert_eq!(field.parse("3").unwrap().json().raw(), "3");
        }
    }
}
