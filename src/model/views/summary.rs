//! The outcome of a run, with all that it started.

use crate::agno::step::StepKind;
use crate::agno::tool::error_words;
use crate::model::{Conversation, PartId, PartKind, RunId, Source, Status, ToolState, TurnId};
use crate::phrase::Phrase;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// A team reports only its leader's, so these are sums.
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
    /// Agents and teams at any depth, and steps that are functions.
    pub members: Vec<RunId>,
    pub issues: Vec<Issue>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Issue {
    pub is_error: bool,
    pub run: RunId,
    pub part: Option<PartId>,
    pub text: String,
}

/// How long a run took, and how well that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Elapsed {
    Unknown,
    Since(f64),
    Seconds(f64),
    WholeSeconds(f64),
}

impl Conversation {
    pub fn summary(&self, top: RunId) -> Summary {
        let runs = self.subtree(top);
        let metrics = || runs.iter().map(|run| self[*run].metrics);
        let is_member = |run: &RunId| !matches!(self[*run].source, Source::Step(_)) || self[*run].children().is_empty();
        Summary {
            tokens: metrics().filter_map(|metrics| metrics.total_tokens).reduce(u64::saturating_add),
            cost: metrics().filter_map(|metrics| metrics.cost).reduce(|sum, more| sum + more),
            members: runs[1..].iter().copied().filter(is_member).collect(),
            issues: runs.iter().flat_map(|run| self.issues(*run)).collect(),
        }
    }

    fn issues(&self, run: RunId) -> impl Iterator<Item = Issue> {
        let issue = move |is_error, part, text| Some(Issue { is_error, run, part, text });
        let own = match &self[run].status {
            Status::Failed(error) => issue(true, None, error.clone()),
            Status::Interrupted => issue(false, None, Phrase::InterruptedEarly.text()),
            _ => None,
        };
        own.into_iter().chain(self.parts(run).filter_map(move |(id, part)| match &part.kind {
            PartKind::Warning(text) => issue(false, Some(id), text.clone()),
            PartKind::FailedAttempt(_) => issue(false, Some(id), Phrase::AttemptRepeated.text()),
            PartKind::Tool(tool) => match &tool.state {
                ToolState::Failed { error } => issue(true, Some(id), format!("{}: {}", tool.name, error_words(error))),
                ToolState::Done { .. } => {
                    issue(false, Some(id), format!("{}: {}", tool.name, tool.reported_error.as_ref()?))
                }
                ToolState::NotRun => issue(false, Some(id), Phrase::ApprovedButNotRun { tool: &tool.name }.text()),
                _ => None,
            },
            _ => None,
        }))
    }

    /// How many cards show for a run before any is opened. A container of steps has those of its steps.
    pub fn top_cards(&self, run: RunId) -> usize {
        let is_container = |run: RunId| matches!(self[run].source, Source::Step(kind) if kind != StepKind::Step);
        self[run].children().iter().map(|child| if is_container(*child) { self.top_cards(*child) } else { 1 }).sum()
    }

    /// The agent, team or workflow that is all there is to a step.
    pub fn sole_worker(&self, step: RunId) -> Option<RunId> {
        let run = &self[step];
        let is_bare_step = run.source == Source::Step(StepKind::Step) && run.parts.len() == 1 && run.reports.is_empty();
        match run.children() {
            [only] if is_bare_step && self[*only].entity().is_some() => Some(*only),
            _ => None,
        }
    }

    /// A member that is asked twice has two runs.
    pub fn is_same_agent(&self, one: RunId, other: RunId) -> bool {
        (&self[one].source, &self[one].name) == (&self[other].source, &self[other].name)
    }

    /// The first run of each agent and team in a turn.
    pub fn agents(&self, turn: TurnId) -> Vec<RunId> {
        let mut agents: Vec<RunId> = Vec::new();
        for run in self.subtree(self[turn].root) {
            if self[run].entity().is_some() && !agents.iter().any(|known| self.is_same_agent(*known, run)) {
                agents.push(run);
            }
        }
        agents
    }

    /// The last thing that a run said.
    pub fn conclusion(&self, run: RunId) -> Option<PartId> {
        let says = |kind: &PartKind| match kind {
            PartKind::Text(text) => !text.trim().is_empty(),
            other => matches!(other, PartKind::Structured(_)),
        };
        self.parts(run).rev().find(|(_, part)| says(&part.kind)).map(|(id, _)| id)
    }

    pub fn elapsed(&self, id: RunId) -> Elapsed {
        let run = &self[id];
        let waited: f64 = run.waits.iter().filter_map(|wait| Some(wait.end? - wait.start)).sum();
        let start = run.span.start + waited;
        // For a run that paused, the server's figure covers only a part of the work.
        match (run.metrics.seconds.filter(|_| run.waits.is_empty()), run.span.end) {
            _ if run.status == Status::Running => Elapsed::Since(start),
            (Some(seconds), _) => Elapsed::Seconds(seconds),
            // Steps have no figure, and their events can come in bursts.
            (None, Some(end)) if self[run.turn].coarse || run.entity().is_none() => {
                Elapsed::WholeSeconds((end - start) / 1000.0)
            }
            (None, Some(end)) => Elapsed::Seconds((end - start) / 1000.0),
            (None, None) => Elapsed::Unknown,
        }
    }
}
