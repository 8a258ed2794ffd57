//! What a conversation is made of. Times are milliseconds since the Unix epoch.

use std::collections::BTreeMap;

use super::members::OpenDelegation;
use super::speech::TextFingerprint;
use super::thinking::ThinkTags;
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::event::{Metrics, Task};
use crate::agno::media::Media;
use crate::agno::options::Need;
use crate::agno::pause::{Pause, Verdict};
use crate::agno::source::{Evidence, Reference, Retrieval};
use crate::agno::step::{Course, StepKind};
use crate::agno::voice::Sound;
use crate::json::JsonBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TurnId(pub(super) usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunId(pub(super) usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PartId(pub(super) usize);

/// A message from the user and the run that answers it.
#[derive(Debug)]
pub struct Turn {
    pub prompt: String,
    pub attachments: Vec<Media>,
    pub root: RunId,
    pub link: Link,
    /// Its times come from the server, which counts whole seconds.
    pub coarse: bool,
    /// The turn that it regenerated, which is no longer listed.
    pub replaces: Option<TurnId>,
    /// The run options that it was started with, and cannot go on without.
    pub needs: Vec<Need>,
    /// A regeneration that came to nothing took it out of the model's history.
    pub is_forgotten: bool,
    /// The session that a fork copied it from.
    pub copied_from: Option<String>,
    /// What a workflow's own agent said once the steps had run. The server does not store it.
    pub(super) afterword: String,
    pub(super) runs: BTreeMap<String, RunId>,
    pub(super) steps: BTreeMap<String, RunId>,
}

/// How the page stands to a run on the server.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Link {
    #[default]
    Normal,
    /// Waiting for one of the browser's few connections.
    Queued,
    /// Its request got no reply, and the server is being asked whether it arrived.
    Unconfirmed,
    Reconnecting,
    /// The server says that it is going on, and gives no stream.
    Polling,
    /// Asked to stop, and not yet confirmed.
    Stopping,
    /// The server took the request to stop a while ago, and has not ended the run.
    StopOverdue,
}

#[derive(Debug)]
pub struct Run {
    pub turn: TurnId,
    pub parent: Option<RunId>,
    /// The server's id. Empty for a step, and until the first event.
    pub wire_id: String,
    pub source: Source,
    pub name: String,
    /// What a member was asked to do, or what a container of steps decided.
    pub task: Option<String>,
    pub model: Option<String>,
    pub status: Status,
    pub span: Span,
    /// Tokens count as each model call ends, so a run that fails or is stopped has them too.
    pub metrics: Metrics,
    /// Each time that it stood still for the user.
    pub waits: Vec<Span>,
    pub parts: Vec<PartId>,
    pub model_calls: Vec<Span>,
    pub tasks: Vec<Task>,
    pub references: Vec<Reference>,
    pub retrievals: Vec<Retrieval>,
    /// The latest events of the user's own that came from no tool.
    pub reports: Vec<JsonBuf>,
    pub course: Course,
    /// Its team gives its answer as the team's own.
    pub is_relayed: bool,
    pub followups: Vec<String>,
    pub(super) has_post_hook: bool,
    /// The latest of each kind that has been read.
    pub(super) evidence: Vec<Evidence>,
    /// The part that holds its spoken answer, and how much of the transcript it has said.
    pub(super) voice: Option<PartId>,
    pub(super) transcript_bytes: usize,
    /// For each of `model_calls`, the first part that could be its own.
    pub(super) call_starts: Vec<PartId>,
    /// It was asked for before this part began.
    pub(super) begun_before: PartId,
    pub(super) depth: usize,
    pub(super) children: Vec<RunId>,
    pub(super) calls: BTreeMap<String, PartId>,
    pub(super) delegations: Vec<OpenDelegation>,
    pub(super) said: TextFingerprint,
    /// What a workflow's own agent said before the steps began.
    pub(super) preamble: TextFingerprint,
    /// The first part since it started or last went on, and the first of its latest model call.
    pub(super) leg_from: PartId,
    pub(super) call_from: PartId,
    pub(super) think_tags: ThinkTags,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Entity(EntityRef),
    Step(StepKind),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// Asked for, and not yet started.
    Queued,
    Running,
    /// Waiting for the user.
    Paused,
    Completed,
    Failed(String),
    Cancelled,
    /// Its events stopped coming, and nothing says how it ended.
    Interrupted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: f64,
    pub end: Option<f64>,
}

#[derive(Debug)]
pub struct Part {
    pub run: RunId,
    /// Text has no end while it can still grow.
    pub span: Span,
    pub kind: PartKind,
}

#[derive(Debug)]
pub enum PartKind {
    Reasoning(String),
    Text(String),
    Structured(JsonBuf),
    Tool(Tool),
    /// Child runs that went on at the same time.
    Lane(Vec<RunId>),
    Media(Media),
    /// A spoken answer, which grows until its span ends. Its transcript is text.
    Voice(Sound),
    /// Open until its span ends.
    Pause(Pause),
    /// The answer to a workflow's question.
    Decision {
        step: String,
        question: Option<String>,
        verdict: Verdict,
    },
    /// What a model wrote before it failed and was tried again. Empty in history, which does not keep it.
    FailedAttempt(String),
    /// Something about the stream that the reader should know, such as a gap in it.
    Warning(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub args: JsonBuf,
    pub state: ToolState,
    /// False for a call that the user answered or rejected in its place.
    pub has_started: bool,
    pub seconds: Option<f64>,
    /// An error that it returned as if that were a result.
    pub reported_error: Option<String>,
    /// The latest report from the running tool.
    pub progress: Option<JsonBuf>,
    /// The latest events of its own.
    pub reports: Vec<JsonBuf>,
    /// The server's own work for a run, which no model asked for.
    pub is_chore: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ToolState {
    Running,
    AwaitingInput,
    /// Allowed by the user, and not yet started.
    Approved,
    Done {
        result: JsonBuf,
    },
    Failed {
        error: JsonBuf,
    },
    Rejected {
        note: Option<String>,
    },
    /// Its run ended first.
    Interrupted,
    /// Approved, but its run ended without starting it.
    NotRun,
}

impl TurnId {
    pub fn number(self) -> usize {
        self.0
    }
}

impl RunId {
    pub fn number(self) -> usize {
        self.0
    }
}

impl PartId {
    pub fn number(self) -> usize {
        self.0
    }
}

impl Status {
    pub fn is_cut_short(&self) -> bool {
        self.has_ended() && *self != Self::Completed
    }

    /// Work is going on, or about to.
    pub fn is_active(&self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }

    pub fn has_ended(&self) -> bool {
        !self.is_active() && *self != Self::Paused
    }
}

impl Span {
    pub fn from(start: f64) -> Self {
        Self { start, end: None }
    }

    pub(super) fn close(&mut self, now: f64) {
        self.end.get_or_insert(now.max(self.start));
    }
}

impl Run {
    pub fn entity(&self) -> Option<&EntityRef> {
        match &self.source {
            Source::Entity(entity) => Some(entity),
            Source::Step(_) => None,
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.entity().is_some_and(|entity| entity.kind == kind)
    }

    pub fn children(&self) -> &[RunId] {
        &self.children
    }
}

impl Part {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            PartKind::Text(text) | PartKind::Reasoning(text) => Some(text),
            _ => None,
        }
    }

    pub fn tool(&self) -> Option<&Tool> {
        match &self.kind {
            PartKind::Tool(tool) => Some(tool),
            _ => None,
        }
    }
}
