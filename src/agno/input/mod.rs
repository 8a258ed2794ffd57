//! A value that the user is asked for: by an input schema, a tool's parameters or a paused run.
//!
//! A form's whole state is the JSON that it would send. What is typed and does not fit stays in it as a string, so
//! nothing is lost, and `check` says what is wrong. Null stands for a field that is left empty.

mod schema;

use crate::json::{Json, JsonBuf, Shape, from_python};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub kind: InputKind,
    pub is_required: bool,
    pub is_nullable: bool,
    pub default: Option<JsonBuf>,
    limits: Vec<Limit>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum InputKind {
    Text,
    Date,
    WholeNumber,
    Number,
    Flag,
    Choice(Vec<JsonBuf>),
    List(Box<Input>),
    Object(Vec<Input>),
    /// Typed as JSON of this shape.
    Json(Shape),
    /// JSON if it reads as that, and else text.
    #[default]
    Any,
}

/// A bound on a number, or on how many characters or items there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    AtLeast(f64),
    AtMost(f64),
    Above(f64),
    Below(f64),
    MinCharacters(u64),
    MaxCharacters(u64),
    MinItems(u64),
    MaxItems(u64),
}

/// What a field wants in place of what was entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Something,
    Text,
    WholeNumber,
    Number,
    YesOrNo,
    List,
    Object,
    ToolResult,
    Choice,
    Within(Limit),
}

impl Input {
    /// For a type such as `str` or `list[int]`.
    pub fn of_python_type(type_name: &str) -> Self {
        let lower = type_name.to_lowercase();
        let kind = match lower
            .split_once('[')
            .map_or((&*lower, ""), |(outer, inner)| (outer, inner.trim_end_matches(']')))
        {
            ("int", _) => InputKind::WholeNumber,
            ("float", _) => InputKind::Number,
            ("bool", _) => InputKind::Flag,
            ("list", item @ ("str" | "int" | "float" | "bool")) => InputKind::List(Self::of_python_type(item).into()),
            ("list", _) => InputKind::Json(Shape::Array),
            ("dict", _) => InputKind::Json(Shape::Object),
            _ => InputKind::Text,
        };
        Self { kind, is_required: true, ..Self::default() }
    }

    /// The value of an untouched form.
    pub fn initial(&self) -> JsonBuf {
        match (&self.default, &self.kind) {
            (Some(default), _) => default.clone(),
            (None, InputKind::List(_)) if self.is_required => JsonBuf::array([]),
            (None, InputKind::Object(members)) if self.is_required => members
                .iter()
                .fold(JsonBuf::from(Json::EMPTY), |object, member| member.set_in(object.json(), &member.initial())),
            _ => JsonBuf::default(),
        }
    }

    /// `object` with this member set. Members that the schema does not know stay.
    pub fn set_in(&self, object: Json, value: &JsonBuf) -> JsonBuf {
        let fields = object.fields();
        let mut members: Vec<_> = fields.iter().collect();
        match members.iter_mut().find(|(key, _)| *key == self.name) {
            Some(member) => member.1 = value.json(),
            None => members.push((&self.name, value.json())),
        }
        // Left out, it gets its default. Null has to be said where that is not what empty means.
        let says_null = self.is_nullable && (self.is_required || self.default.is_some());
        JsonBuf::object(
            members.into_iter().filter(|(key, value)| *key != self.name || says_null || value.present().is_some()),
        )
    }

    pub fn value_of(&self, typed: &str) -> JsonBuf {
        let trimmed = typed.trim();
        let literal = || JsonBuf::parse(trimmed).or_else(|| from_python(trimmed));
        let value = match &self.kind {
            _ if trimmed.is_empty() => Some(JsonBuf::default()),
            InputKind::Text | InputKind::Date => None,
            InputKind::WholeNumber => {
                trimmed.parse::<i128>().ok().and_then(|number| JsonBuf::parse(&number.to_string()))
            }
            InputKind::Number => {
                JsonBuf::parse(trimmed).filter(|value| value.json().shape() == Shape::Number).or_else(|| {
                    trimmed.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| JsonBuf::of(&number))
                })
            }
            InputKind::Any => JsonBuf::parse(trimmed),
            _ => literal(),
        };
        value.unwrap_or_else(|| JsonBuf::of(typed))
    }

    /// The reverse of `value_of`.
    pub fn typed(&self, value: Json) -> String {
        match &self.kind {
            InputKind::Choice(_) => value.present().map_or("", Json::raw).to_owned(),
            InputKind::Any if value.shape() == Shape::String && Json::parse(&value.text()).is_some() => {
                value.raw().to_owned()
            }
            _ => value.display(),
        }
    }

    /// Of the value itself, and not of those inside it.
    pub fn check(&self, value: Json) -> Result<(), Wanted> {
        let of_shape = |shape, wanted| if value.shape() == shape { Ok(()) } else { Err(wanted) };
        match &self.kind {
            _ if value.present().is_none() && (!self.is_required || self.is_nullable) => return Ok(()),
            InputKind::Flag if value.present().is_none() => Err(Wanted::YesOrNo),
            InputKind::Choice(choices) => {
                choices.iter().find(|choice| is_same(choice.json(), value)).map(drop).ok_or(Wanted::Choice)
            }
            _ if value.present().is_none() => Err(Wanted::Something),
            InputKind::Text | InputKind::Date => of_shape(Shape::String, Wanted::Text),
            InputKind::WholeNumber => {
                value.number().filter(|number| number.fract() == 0.0).map(drop).ok_or(Wanted::WholeNumber)
            }
            InputKind::Number => of_shape(Shape::Number, Wanted::Number),
            InputKind::Flag => of_shape(Shape::Bool, Wanted::YesOrNo),
            InputKind::List(_) | InputKind::Json(Shape::Array) => of_shape(Shape::Array, Wanted::List),
            InputKind::Object(_) | InputKind::Json(_) => of_shape(Shape::Object, Wanted::Object),
            InputKind::Any => Ok(()),
        }?;
        self.limits.iter().find(|limit| !limit.allows(value)).map_or(Ok(()), |limit| Err(Wanted::Within(*limit)))
    }

    /// The first mistake in the value or anywhere inside it.
    pub fn check_all(&self, value: Json) -> Result<(), Wanted> {
        self.check(value)?;
        match &self.kind {
            InputKind::List(item) => value.items().into_iter().try_for_each(|value| item.check_all(value)),
            InputKind::Object(members) if value.present().is_some() => {
                members.iter().try_for_each(|member| member.check_all(value.get(&member.name)))
            }
            _ => Ok(()),
        }
    }
}

/// `object` with its members in the order of `names`, and any others after them.
pub fn in_order(object: Json, names: &[String]) -> JsonBuf {
    let fields = object.fields();
    let mut members: Vec<_> = fields.iter().collect();
    members.sort_by_key(|(key, _)| names.iter().position(|name| name == key).unwrap_or(names.len()));
    JsonBuf::object(members)
}

/// The server and the browser escape text differently.
pub fn is_same(one: Json, other: Json) -> bool {
    one.shape() == other.shape() && one.display() == other.display()
}

impl Limit {
    fn allows(self, value: Json) -> bool {
        let number = value.number();
        let characters = (value.shape() == Shape::String).then(|| value.text().chars().count() as u64);
        let items = (value.shape() == Shape::Array).then(|| value.items().len() as u64);
        match self {
            Self::AtLeast(least) => number.is_none_or(|number| number >= least),
            Self::AtMost(most) => number.is_none_or(|number| number <= most),
            Self::Above(bound) => number.is_none_or(|number| number > bound),
            Self::Below(bound) => number.is_none_or(|number| number < bound),
            Self::MinCharacters(least) => characters.is_none_or(|count| count >= least),
            Self::MaxCharacters(most) => characters.is_none_or(|count| count <= most),
            Self::MinItems(least) => items.is_none_or(|count| count >= least),
            Self::MaxItems(most) => items.is_none_or(|count| count <= most),
        }
    }
}
