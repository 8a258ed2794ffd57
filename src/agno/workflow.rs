//! What a workflow or a team is made of.

use serde::{Deserialize, Serialize};

use super::entity::{Entity, Kind};
use super::reply::filled;
use super::step::StepKind;
use crate::json::JsonBuf;

/// A run file holds it in this form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub name: String,
    pub form: Form,
    /// The agent or team that a step runs, or a member's id.
    pub worker: String,
    pub parts: Vec<Plan>,
    /// What a condition does if it is not met.
    pub otherwise: Vec<Plan>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    #[default]
    Step,
    Sequence,
    Parallel,
    Loop,
    Condition,
    Router,
    Workflow,
    Team,
    Member,
}

/// `GET /workflows/{id}`. Each step has this shape too.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct WorkflowDetail {
    pub input_schema: Option<JsonBuf>,
    name: String,
    r#type: String,
    agent: Named,
    team: Named,
    steps: Vec<WorkflowDetail>,
    else_steps: Vec<WorkflowDetail>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Named {
    name: String,
    id: String,
}

impl Form {
    pub fn of_step(kind: StepKind) -> Self {
        match kind {
            StepKind::Step => Self::Step,
            StepKind::Sequence | StepKind::Iteration => Self::Sequence,
            StepKind::Parallel => Self::Parallel,
            StepKind::Loop => Self::Loop,
            StepKind::Condition => Self::Condition,
            StepKind::Router => Self::Router,
        }
    }
}

impl WorkflowDetail {
    pub fn plan(&self) -> Plan {
        Plan { form: Form::Workflow, ..self.step_plan(0) }
    }

    fn step_plan(&self, place: usize) -> Plan {
        // All that the server says of a router's choice that is a list. Its events have this name.
        if self.name == "unnamed_list" {
            return Plan { name: format!("steps_group_{place}"), form: Form::Sequence, ..Plan::default() };
        }
        let plans = |steps: &[Self]| steps.iter().enumerate().map(|(place, step)| step.step_plan(place)).collect();
        let Self { agent, team, .. } = self;
        Plan {
            name: if self.name.starts_with("unnamed_") { String::new() } else { self.name.clone() },
            form: match self.r#type.as_str() {
                "Steps" => Form::Sequence,
                "Parallel" => Form::Parallel,
                "Loop" => Form::Loop,
                "Condition" => Form::Condition,
                "Router" => Form::Router,
                "Workflow" => Form::Workflow,
                _ => Form::Step,
            },
            worker: filled([&agent.name, &agent.id, &team.name, &team.id].map(String::clone)).unwrap_or_default(),
            parts: plans(&self.steps),
            otherwise: plans(&self.else_steps),
        }
    }
}

impl Plan {
    pub fn of_team(team: &Entity) -> Self {
        Self {
            name: team.name.clone(),
            form: if team.key.kind == Kind::Team { Form::Team } else { Form::Member },
            worker: team.key.id.clone(),
            parts: team.members.iter().map(Self::of_team).collect(),
            otherwise: Vec::new(),
        }
    }
}
