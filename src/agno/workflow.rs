//! The steps of a workflow, as its detail lists them.

use serde::Deserialize;

use super::reply::filled;

/// The workflow itself has this shape too.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct StepTree {
    name: String,
    r#type: String,
    agent: Named,
    team: Named,
    steps: Vec<StepTree>,
    else_steps: Vec<StepTree>,
    choices: Vec<StepTree>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Named {
    name: String,
}

impl StepTree {
    /// A line for each step, indented by how deep it lies.
    pub fn outline(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for step in self.steps.iter().chain(&self.else_steps).chain(&self.choices) {
            let kind = Some(step.r#type.to_lowercase()).filter(|kind| kind != "step").unwrap_or_default();
            lines.push(match filled([step.agent.name.clone(), step.team.name.clone(), kind]) {
                Some(about) => format!("{} · {about}", step.name),
                None => step.name.clone(),
            });
            lines.extend(step.outline().into_iter().map(|line| format!("    {line}")));
        }
        lines
    }
}
