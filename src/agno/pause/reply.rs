//! The user's answers, written into the objects that the server sent.

use super::{Ask, Decision, InputField, Pause};
use crate::agno::entity::Kind;
use crate::agno::event::{Event, EventKind};
use crate::json::{Fields, Json, JsonBuf, Shape};

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// To a confirmation, or to a review, which may come with a new output.
    Confirm {
        approved: bool,
        note: Option<String>,
        edited: Option<String>,
    },
    /// One for each field.
    Values(Vec<JsonBuf>),
    /// The chosen labels of each question.
    Choices(Vec<Vec<String>>),
    Result(String),
}

/// The form field that continues a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub field: &'static str,
    pub value: JsonBuf,
}

type Answers<'a> = std::slice::Iter<'a, Answer>;

impl Pause {
    /// `answers` has one entry for each of `asks`, in their order.
    pub fn reply(&self, answers: &[Answer]) -> Reply {
        let answers = &mut answers.iter();
        let echo = self.echo.json();
        match self.kind {
            Kind::Agent => {
                let tools = echo.objects().map(|tool| tool.with(&tool_changes(&tool, answers)));
                Reply { field: "tools", value: JsonBuf::array(tools) }
            }
            Kind::Team => Reply { field: "requirements", value: requirements(echo, answers) },
            Kind::Workflow => {
                let mut steps: Vec<JsonBuf> = echo.items().into_iter().map(JsonBuf::from).collect();
                if let Some(open) = steps.last_mut() {
                    *open = step(&open.json().fields(), answers);
                }
                Reply { field: "step_requirements", value: JsonBuf::array(steps) }
            }
        }
    }
}

impl Reply {
    /// `None` unless `field` is one that continues a run.
    pub fn of(field: &str, value: JsonBuf) -> Option<Self> {
        let field = ["tools", "requirements", "step_requirements"].into_iter().find(|known| *known == field)?;
        Some(Self { field, value })
    }

    /// What the stream that follows does not say.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        let kinds = self.decisions().into_iter().map(EventKind::Decided).chain([EventKind::Continued]);
        kinds.map(|kind| Event::new(Default::default(), kind))
    }

    /// What this reply decides.
    pub fn decisions(&self) -> Vec<Decision> {
        let mut items = self.value.json().items();
        // A workflow lists its earlier pauses too.
        let settled = if self.field == "step_requirements" { items.len().saturating_sub(1) } else { 0 };
        items.drain(settled..).flat_map(|item| Decision::of_item(self.field, &item.fields())).collect()
    }
}

fn tool_changes(tool: &Fields, answers: &mut Answers) -> Vec<(&'static str, JsonBuf)> {
    let Some(answer) = Ask::of_tool(tool, None).and_then(|_| answers.next()) else { return Vec::new() };
    let filled = |schema: &'static str, key: &str, values: Vec<JsonBuf>| {
        let entries = tool.get(schema).objects().zip(values).map(|(entry, value)| entry.with(&[(key, value)]));
        vec![(schema, JsonBuf::array(entries)), ("answered", JsonBuf::of(&true))]
    };
    match answer {
        Answer::Confirm { approved, note, .. } => {
            vec![("confirmed", JsonBuf::of(approved)), ("confirmation_note", JsonBuf::of(note))]
        }
        Answer::Values(values) => filled("user_input_schema", "value", values.clone()),
        Answer::Choices(chosen) => {
            filled("user_feedback_schema", "selected_options", chosen.iter().map(JsonBuf::of).collect())
        }
        Answer::Result(result) => vec![("result", JsonBuf::of(result))],
    }
}

/// A requirement holds its tool, and repeats the answer under names of its own.
fn requirements(list: Json, answers: &mut Answers) -> JsonBuf {
    JsonBuf::array(list.objects().map(|requirement| {
        let tool = requirement.get("tool_execution").fields();
        let changes = tool_changes(&tool, answers);
        let mut mirrored = vec![("tool_execution", tool.with(&changes))];
        mirrored.extend(changes.into_iter().filter_map(|(key, value)| match key {
            "answered" => None,
            "confirmed" => Some(("confirmation", value)),
            "result" => Some(("external_execution_result", value)),
            _ => Some((key, value)),
        }));
        requirement.with(&mirrored)
    }))
}

fn step(step: &Fields, answers: &mut Answers) -> JsonBuf {
    if step.get("requires_executor_input").is_true() {
        return step.with(&[("executor_requirements", requirements(step.get("executor_requirements"), answers))]);
    }
    let mut changes = match answers.next() {
        Some(Answer::Confirm { approved, note, edited }) => vec![
            ("confirmed", JsonBuf::of(approved)),
            ("rejection_feedback", JsonBuf::of(note)),
            ("edited_output", JsonBuf::of(edited)),
        ],
        Some(Answer::Values(values)) => {
            let fields = InputField::all_in(step);
            let given =
                fields.iter().zip(values).filter_map(|(field, value)| Some((&*field.name, value.json().present()?)));
            vec![("user_input", JsonBuf::object(given))]
        }
        Some(Answer::Choices(chosen)) => vec![("selected_choices", JsonBuf::of(&chosen.concat()))],
        Some(Answer::Result(_)) | None => Vec::new(),
    };
    // A step may want input and a confirmation at once. Giving the input confirms it.
    if step.get("requires_confirmation").is_true() && changes.iter().all(|(key, _)| *key != "confirmed") {
        changes.push(("confirmed", JsonBuf::of(&true)));
    }
    step.with(&changes)
}

impl InputField {
    pub fn is_flag(&self) -> bool {
        self.type_name == "bool"
    }

    /// What the user typed, as a value of the field's type.
    pub fn parse(&self, typed: &str) -> Result<JsonBuf, &'static str> {
        let trimmed = typed.trim();
        if trimmed.is_empty() {
            return if self.required { Err("Fill this in.") } else { Ok(JsonBuf::default()) };
        }
        let of_shape = |shape, problem| {
            let value = JsonBuf::parse(trimmed).or_else(|| crate::json::from_python(trimmed));
            value.filter(|value| value.json().shape() == shape).ok_or(problem)
        };
        match self.type_name.to_lowercase().split('[').next().unwrap_or_default() {
            "int" => trimmed
                .parse::<i128>()
                .ok()
                .and_then(|number| JsonBuf::parse(&number.to_string()))
                .ok_or("Enter a whole number, such as 3."),
            "float" => match trimmed.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(JsonBuf::of(&number)),
                _ => Err("Enter a number with a point for decimals, such as 2.5."),
            },
            "bool" => of_shape(Shape::Bool, "Choose yes or no."),
            "list" => of_shape(Shape::Array, "Enter a JSON list, such as [\"a\", \"b\"]."),
            "dict" => of_shape(Shape::Object, "Enter a JSON object, such as {\"key\": 1}."),
            _ => Ok(JsonBuf::of(typed)),
        }
    }
}
