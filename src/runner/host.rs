//! All that the runner needs from around it. The page gives it a browser's, and a test gives it fakes.

// The runner stays on one thread, so its futures need not be `Send`.
#![allow(async_fn_in_trait)]

use std::cell::Ref;
use std::rc::Rc;

use futures::channel::oneshot;

use super::{Follower, RunnerState};
use crate::agno::error::ApiError;
use crate::agno::frames::Frame;
use crate::agno::routes::{Call, SessionRef};
use crate::agno::socket::SocketOutcome;
use crate::json::JsonBuf;
use crate::model::{Conversation, EventLog, TurnId};

pub trait Clock {
    /// By the server's clock, in milliseconds.
    fn now(&self) -> f64;

    async fn sleep(&self, ms: u32);

    /// Resolves at a moment after which any open connection may be dead, as when the computer has slept.
    async fn woken(&self);
}

pub trait Network {
    type Stream: FrameStream;

    /// `parse` gives `None` for a body that is not AgentOS's.
    async fn read<T>(&self, call: &Call, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, ApiError>;

    /// For a reply that may be large.
    async fn download(&self, call: &Call) -> Result<Vec<u8>, ApiError>;

    async fn perform(&self, call: &Call) -> Result<(), ApiError>;

    /// `key` is the same for each attempt at one request.
    async fn stream(&self, call: &Call, key: Option<&str>) -> Result<Self::Stream, ApiError>;

    /// `run` is the request for the run's row.
    async fn continue_on_socket(&self, request: &JsonBuf, run: &Call) -> SocketOutcome;

    /// An id that nothing else has.
    fn new_id(&self) -> String;
}

pub trait FrameStream {
    /// The frames that have come, each with its time. `None` when the connection has ended, in whatever way.
    async fn next(&mut self) -> Option<Vec<(f64, Frame)>>;
}

/// The right to hold a stream open. Dropping it gives that up.
pub trait StreamClaim {
    /// Lets another run have this stream. `detach` is told when one does.
    fn allow_detach(&self, detach: oneshot::Sender<()>);
}

/// Keeps others from answering the same pause. Dropping it frees it.
pub trait PauseLock {
    /// For one that may be held for minutes.
    fn prolong(&self);
}

/// One session on one server.
pub trait Host: Sized + 'static {
    type Io: Clock + Network;
    type Claim: StreamClaim;
    type Lock: PauseLock;

    fn io(&self) -> &Self::Io;

    fn runner_state(&self) -> &RunnerState;

    fn target(&self) -> SessionRef;

    /// Whether the server runs in the background and resumes, as Agno 3 does.
    fn has_background_runs(&self) -> bool;

    fn conversation(&self) -> Ref<'_, Conversation>;

    fn change<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T;

    fn log<T>(&self, turn: TurnId, write: impl FnOnce(&mut EventLog) -> T) -> T;

    /// `on_wait` is called if others have to make room first.
    async fn claim_stream(self: &Rc<Self>, is_new: bool, on_wait: impl FnMut()) -> Self::Claim;

    /// `None` if someone else has it.
    async fn lock(&self, name: &str) -> Option<Self::Lock>;

    /// Drives `Follower::run` to its end, whatever else happens meanwhile.
    fn spawn(self: &Rc<Self>, follower: Follower<Self>);

    fn report(self: &Rc<Self>, report: Report);
}

/// What happens to a run that its conversation does not hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// The session is busy with this turn until `Ended`.
    Following(TurnId),
    /// A run is on its way or going on.
    Live {
        can_resume: bool,
    },
    /// The server has shown that it has the run.
    Begun {
        can_resume: bool,
    },
    Stopping(bool),
    NotStopped(ApiError),
    /// The server ended a regeneration before it began.
    NotRegenerated,
    /// The server's history has something that the conversation lacks.
    HistoryIsAhead,
    /// `has_news` says that a run has ended or paused.
    Ended {
        has_news: bool,
    },
}
