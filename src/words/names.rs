//! What things are called.

use super::t;
use crate::agno::entity::Kind;
use crate::agno::error::ApiError;
use crate::agno::options::Need;
use crate::agno::step::StepKind;
use crate::model::Status;

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Agent => t!(names.agent),
            Self::Team => t!(names.team),
            Self::Workflow => t!(names.workflow),
        }
    }

    pub fn not_listed(self, error: &ApiError) -> String {
        match self {
            Self::Agent => t!(names.agents_not_listed, error),
            Self::Team => t!(names.teams_not_listed, error),
            Self::Workflow => t!(names.workflows_not_listed, error),
        }
    }
}

impl StepKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Step => t!(names.step),
            Self::Sequence => t!(names.sequence),
            Self::Parallel => t!(names.parallel),
            Self::Loop => t!(names.a_loop),
            Self::Iteration => t!(names.iteration),
            Self::Condition => t!(names.condition),
            Self::Router => t!(names.router),
        }
    }
}

impl Need {
    pub fn word(self) -> &'static str {
        match self {
            Self::Dependencies => t!(names.dependencies),
            Self::FactoryInput => t!(names.factory_input),
        }
    }
}

impl Status {
    /// As news of a run.
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Queued | Self::Running => t!(names.run_started),
            Self::Paused => t!(names.run_needs_your_input),
            Self::Completed => t!(names.run_completed),
            Self::Failed(_) => t!(names.run_failed),
            Self::Cancelled => t!(names.run_cancelled),
            Self::Interrupted => t!(names.run_interrupted),
        }
    }
}
