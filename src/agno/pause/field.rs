//! A value that a paused run asks for.

use crate::agno::input::{Input, Wanted};
use crate::json::{Fields, JsonBuf};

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

    pub fn input(&self) -> Input {
        let mut input = Input::of_python_type(&self.type_name);
        input.name.clone_from(&self.name);
        input.description = self.description.clone().unwrap_or_default();
        input.is_required = self.required != Some(false);
        input
    }

    /// What the user typed, as a value of the field's type.
    pub fn parse(&self, typed: &str) -> Result<JsonBuf, Wanted> {
        if self.is_fixed {
            return Ok(self.value.clone());
        }
        let input = self.input();
        let value = input.value_of(typed);
        input.check_all(value.json()).map(|()| value)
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
