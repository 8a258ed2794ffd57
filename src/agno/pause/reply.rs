//! The user's answers, written into the objects that the server sent.

use super::{Ask, AskKind, Decision, InputField, Pause, is_mid_call};
use crate::agno::entity::Kind;
use crate::agno::event::{Event, EventKind};
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// To a confirmation, or to a review, which may come with a new output. Anything can be declined with a no.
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
type Changes = Vec<(&'static str, JsonBuf)>;

impl Answer {
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Confirm { approved: false, .. })
    }
}

impl Pause {
    /// `answers` has one entry for each of `asks`, in their order.
    ///
    /// Only what waits goes back: earlier results could be more than the server takes.
    pub fn reply(&self, answers: &[Answer]) -> Reply {
        let answers = &mut answers.iter();
        let echo = self.echo.json();
        match self.kind {
            Kind::Agent => {
                let answered = |tool: Fields| Some(tool.with(&tool_changes(&tool, answers, self.kind)?));
                Reply { field: "tools", value: JsonBuf::array(echo.objects().filter_map(answered)) }
            }
            Kind::Team => Reply { field: "requirements", value: requirements(echo, answers, self.kind) },
            Kind::Workflow => {
                // The list replaces the stored one, and is the only record of the earlier answers.
                let mut steps: Vec<JsonBuf> = echo.objects().map(|step| without_outputs(&step)).collect();
                if let (Some(open), Some(whole)) = (steps.last_mut(), echo.items().pop()) {
                    *open = step(&open.json().fields(), whole.get("step_output"), answers);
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

/// `None` for a call that does not wait.
fn tool_changes(tool: &Fields, answers: &mut Answers, asker: Kind) -> Option<Changes> {
    let ask = Ask::of_tool(tool, None)?;
    let yes = JsonBuf::of(&true);
    let no = JsonBuf::of(&false);
    let filled = |schema: &'static str, key: &str, values: Vec<JsonBuf>| {
        let entries = tool.get(schema).objects().zip(values).map(|(entry, value)| entry.with(&[(key, value)]));
        vec![(schema, JsonBuf::array(entries)), ("answered", yes.clone())]
    };
    let is_for_team = asker == Kind::Team && !is_mid_call(tool);
    Some(match answers.next()? {
        Answer::Confirm { approved, note, .. } => {
            let mut changes = vec![("confirmed", JsonBuf::of(approved)), ("confirmation_note", JsonBuf::of(note))];
            if ask.kind == AskKind::External && is_for_team {
                let told = format!("The user declined to run this. {}", note.as_deref().unwrap_or_default());
                changes.extend([("result", JsonBuf::of(told.trim_end())), ("tool_call_error", yes)]);
            } else if ask.kind != AskKind::Confirm && !is_mid_call(tool) {
                // The server rejects only a call that asks for confirmation.
                changes.extend([("requires_user_input", no.clone()), ("external_execution_required", no)]);
                changes.extend([("requires_confirmation", yes.clone()), ("answered", yes)]);
            }
            changes
        }
        Answer::Values(values) => {
            // A team asks again while any value is null. The tool gets `None` for this word.
            let given = |value: &JsonBuf| match value.json().present() {
                None if is_for_team => JsonBuf::of("null"),
                _ => value.clone(),
            };
            filled("user_input_schema", "value", values.iter().map(given).collect())
        }
        Answer::Choices(chosen) => {
            filled("user_feedback_schema", "selected_options", chosen.iter().map(JsonBuf::of).collect())
        }
        Answer::Result(result) => vec![("result", JsonBuf::of(result))],
    })
}

/// A requirement holds its tool, and repeats the answer under names of its own.
fn requirements(list: Json, answers: &mut Answers, asker: Kind) -> JsonBuf {
    JsonBuf::array(list.objects().filter_map(|requirement| {
        let tool = requirement.get("tool_execution").fields();
        let changes = tool_changes(&tool, answers, asker)?;
        let mut mirrored = vec![("tool_execution", tool.with(&changes))];
        mirrored.extend(changes.into_iter().filter_map(|(key, value)| match key {
            "confirmed" => Some(("confirmation", value)),
            "result" => Some(("external_execution_result", value)),
            "confirmation_note" | "user_input_schema" | "user_feedback_schema" => Some((key, value)),
            _ => None,
        }));
        Some(requirement.with(&mirrored))
    }))
}

/// The server has them in the run as well.
fn without_outputs(step: &Fields) -> JsonBuf {
    JsonBuf::object(step.iter().filter(|(key, _)| !["step_input", "step_output"].contains(key)))
}

fn step(step: &Fields, output: Json, answers: &mut Answers) -> JsonBuf {
    if step.get("requires_executor_input").is_true() {
        let answered = requirements(step.get("executor_requirements"), answers, Kind::Workflow);
        return step.with(&[("executor_requirements", answered)]);
    }
    let mut changes = match answers.next() {
        // The server rejects only a step that asks for nothing but confirmation.
        Some(Answer::Confirm { approved, note, edited }) => vec![
            ("confirmed", JsonBuf::of(approved)),
            ("rejection_feedback", JsonBuf::of(note)),
            ("edited_output", JsonBuf::of(edited)),
            ("requires_confirmation", JsonBuf::of(&true)),
            ("requires_user_input", JsonBuf::of(&false)),
            ("requires_route_selection", JsonBuf::of(&false)),
            // A step that is tried again is shown what was rejected.
            ("step_output", if step.text("on_reject") == "retry" { output.into() } else { JsonBuf::default() }),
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
