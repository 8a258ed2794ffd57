//! What is typed into a form becomes the value that its schema asks for, or a named mistake.

use runlane::agno::input::{Input, InputKind, Limit, Wanted};
use runlane::json::Json;

const SCHEMA: &str = r##"{"type": "object", "required": ["zip", "note", "size"], "$defs": {"Size": {"type": "string", "enum": ["s", "1", "\u00e9"]}},
    "properties": {
        "zip": {"type": "string", "minLength": 3}, "note": {"type": ["string", "null"]}, "ids": {"type": "array"},
        "size": {"$ref": "#/$defs/Size"}, "count": {"anyOf": [{"type": "integer", "maximum": 9}, {"type": "null"}]},
        "price": {"type": "number", "default": 1.10}, "loop": {"$ref": "#/properties/loop"}, "left": {"$ref": "#"}, "right": {"$ref": "#"}}}"##;

fn form() -> Input {
    Input::of_schema(Json::parse(SCHEMA).unwrap())
}

fn member(name: &str) -> Input {
    let InputKind::Object(members) = form().kind else { panic!() };
    members.into_iter().find(|member| member.name == name).unwrap()
}

#[test]
fn typed_text_becomes_a_value_of_its_fields_type() {
    for (name, typed, expected) in [
        ("zip", "007", Ok(r#""007""#)),
        ("zip", "é7", Err(Wanted::Within(Limit::MinCharacters(3)))),
        ("zip", " ", Err(Wanted::Something)),
        ("note", "", Ok("null")),
        ("size", r#""é""#, Ok(r#""é""#)),
        ("size", "1", Err(Wanted::Choice)),
        ("count", " 3", Ok("3")),
        ("count", "1.5", Err(Wanted::WholeNumber)),
        ("count", "10", Err(Wanted::Within(Limit::AtMost(9.0)))),
        ("price", "2.50", Ok("2.50")),
        ("price", "2,5", Err(Wanted::Number)),
        ("ids", "1, 2", Err(Wanted::List)),
        ("loop", "a", Ok(r#""a""#)),
    ] {
        let input = member(name);
        let value = input.value_of(typed);
        assert_eq!(input.check(value.json()).map(|()| value.json().raw()), expected, "{name} {typed}");
    }
}

#[test]
fn a_form_starts_with_its_defaults_and_keeps_keys_that_it_does_not_know() {
    assert_eq!(form().initial().json().raw(), r#"{"note":null,"price":1.10}"#);
    let price = member("price");
    let object = Json::parse(r#"{"price": 2, "other": [1]}"#).unwrap();
    assert_eq!(price.set_in(object, &price.value_of("")).json().raw(), r#"{"other":[1]}"#);
}

#[test]
fn a_mistake_deep_inside_is_found() {
    let check = |json| form().check_all(Json::parse(json).unwrap());
    assert_eq!(check(r#"{"zip": "abc", "size": "s"}"#), Ok(()));
    assert_eq!(check(r#"{"zip": "abc", "size": "s", "left": {"zip": "abc"}}"#), Err(Wanted::Choice));
}
