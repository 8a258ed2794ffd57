//! The steps of a workflow and the containers that hold them.

use super::event::Output;
use crate::json::{Fields, Json};
use crate::phrase::Phrase;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Step,
    Sequence,
    Parallel,
    Loop,
    Iteration,
    Condition,
    Router,
}

impl StepKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Sequence => "sequence",
            Self::Parallel => "parallel",
            Self::Loop => "loop",
            Self::Iteration => "iteration",
            Self::Condition => "condition",
            Self::Router => "router",
        }
    }
}

#[derive(Clone, Debug)]
pub struct StepEvent {
    pub kind: StepKind,
    /// An iteration has the id of its loop.
    pub id: String,
    pub parent_id: Option<String>,
    pub name: String,
    /// What a container decided, such as the route it took.
    pub note: Option<String>,
    pub course: Course,
    pub phase: StepPhase,
}

/// What a container's events say of the way that it takes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    pub most_rounds: Option<u64>,
    /// Its last round ended without meeting the loop's end condition.
    pub is_out_of_rounds: bool,
    pub is_condition_met: Option<bool>,
    /// The names of a router's steps.
    chosen: Vec<String>,
}

impl Course {
    pub fn has_left_out(&self, step: &str) -> bool {
        !self.chosen.is_empty() && !self.chosen.iter().any(|chosen| chosen == step)
    }
}

#[derive(Clone, Debug)]
pub enum StepPhase {
    Started,
    Completed { output: Output, failed_steps: Vec<StepFailure> },
    Failed(String),
}

/// By default a failed step gets no event of its own, only an entry in the results.
#[derive(Clone, Debug)]
pub struct StepFailure {
    pub id: String,
    pub name: String,
    pub error: String,
}

impl StepEvent {
    pub(super) fn read(event: &str, fields: &Fields) -> Option<Self> {
        let (subject, phase) = if let Some(subject) = event.strip_suffix("Started") {
            (subject, StepPhase::Started)
        } else if let Some(subject) = event.strip_suffix("Completed") {
            (subject, completion(fields))
        } else {
            (event.strip_suffix("Error")?, StepPhase::Failed(fields.get("error").display()))
        };
        let count = |key| fields.get(key).count();
        let (kind, note) = match subject {
            "Step" => (StepKind::Step, None),
            "StepsExecution" => (StepKind::Sequence, None),
            "ParallelExecution" => (StepKind::Parallel, None),
            "LoopExecution" => (StepKind::Loop, count("max_iterations").map(|most| Phrase::AtMost(most).text())),
            "LoopIteration" => (StepKind::Iteration, None),
            "ConditionExecution" => {
                let met = fields.get("condition_result").flag();
                (
                    StepKind::Condition,
                    met.map(|met| if met { Phrase::ConditionMet } else { Phrase::ConditionNotMet }.text()),
                )
            }
            "RouterExecution" => {
                let chosen = Some(fields.get("selected_steps").texts()).filter(|chosen| !chosen.is_empty());
                (StepKind::Router, chosen.map(|chosen| Phrase::Chose(&chosen.join(", ")).text()))
            }
            _ => return None,
        };
        let name = match kind {
            StepKind::Iteration => Phrase::Iteration(count("iteration").unwrap_or(1)).text(),
            _ => fields.get("step_name").some_text().unwrap_or_else(|| kind.name().to_owned()),
        };
        let id = fields.first_text(&["step_id", "step_name"]).unwrap_or_default();
        let course = Course {
            most_rounds: count("max_iterations"),
            is_out_of_rounds: fields.get("should_continue").is_true() && count("iteration") >= count("max_iterations"),
            is_condition_met: fields.get("condition_result").flag(),
            chosen: fields.get("selected_steps").texts(),
        };
        Some(Self { kind, id, parent_id: fields.get("parent_step_id").some_text(), name, note, course, phase })
    }
}

fn completion(fields: &Fields) -> StepPhase {
    if let Some(failure) = StepFailure::read(&fields.get("step_response").fields()) {
        return StepPhase::Failed(failure.error);
    }
    let results = fields.get("step_results").present().unwrap_or(fields.get("iteration_results"));
    StepPhase::Completed { output: Output::read(fields), failed_steps: StepFailure::all_in(results) }
}

impl StepFailure {
    fn read(result: &Fields) -> Option<Self> {
        (result.get("success").flag() == Some(false)).then(|| Self {
            id: result.text("step_id"),
            name: result.text("step_name"),
            error: result.first_text(&["error", "content"]).unwrap_or_default(),
        })
    }

    /// The failed leaves of a tree of results.
    pub(super) fn all_in(results: Json) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending: Vec<Fields> = results.objects().collect();
        while let Some(result) = pending.pop() {
            let before = pending.len();
            pending.extend(result.get("steps").objects());
            if pending.len() == before {
                found.extend(Self::read(&result));
            }
        }
        found
    }
}
