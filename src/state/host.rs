//! A session in the browser, as the runner needs it.

use std::cell::Ref;
use std::rc::Rc;

use futures::channel::oneshot;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Session;
use super::budget::Claim;
use super::deferred::READING;
use crate::agno::client::{Client, Frames};
use crate::agno::error::ApiError;
use crate::agno::frames::Frame;
use crate::agno::routes::{Call, SessionRef};
use crate::agno::socket::SocketOutcome;
use crate::browser::clock::Sleep;
use crate::browser::ids::uuid;
use crate::browser::lock::Lock;
use crate::browser::waking;
use crate::json::JsonBuf;
use crate::model::{Conversation, EventLog, TurnId};
use crate::runner::{Clock, Follower, FrameStream, Host, Network, PauseLock, Report, Runner, RunnerState, StreamClaim};
use crate::words::t;

impl Session {
    pub fn runner(self: &Rc<Self>) -> Runner<Self> {
        Runner(Rc::clone(self))
    }

    /// Picks up a background run that is already going on, and a Stop that a reload has cut short.
    pub(super) fn resume(self: &Rc<Self>, turn: TurnId, replaces: Option<TurnId>) {
        let was_stopping = self.app.marks.is_stopping(self);
        self.runner().resume(turn, replaces);
        if was_stopping {
            self.runner().stop();
        }
    }
}

impl Host for Session {
    type Io = Client;
    type Claim = Rc<Claim>;
    type Lock = Lock;

    fn io(&self) -> &Client {
        &self.client
    }

    fn runner_state(&self) -> &RunnerState {
        &self.runner_state
    }

    fn target(&self) -> SessionRef {
        Session::target(self)
    }

    fn has_background_runs(&self) -> bool {
        self.is_v3
    }

    fn conversation(&self) -> Ref<'_, Conversation> {
        self.live.peek()
    }

    fn change<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        self.live.update(change)
    }

    fn log<T>(&self, turn: TurnId, write: impl FnOnce(&mut EventLog) -> T) -> T {
        self.wire.write(turn, write)
    }

    async fn claim_stream(self: &Rc<Self>, is_new: bool, on_wait: impl FnMut()) -> Rc<Claim> {
        Claim::take(self, is_new, on_wait).await
    }

    async fn lock(&self, name: &str) -> Option<Lock> {
        Lock::take(name).await
    }

    fn spawn(self: &Rc<Self>, follower: Follower<Self>) {
        let session = Rc::clone(self);
        // Unscoped on purpose: a reply keeps arriving while another session is on screen.
        spawn_local(async move {
            match READING.load().await {
                Some(reading) => (reading.follow)(session, follower).await,
                None => follower.give_up(),
            }
        });
    }

    fn report(self: &Rc<Self>, report: Report) {
        match report {
            Report::Following(turn) => {
                self.running.set(Some(turn));
                self.outdate_reads();
            }
            Report::Live { can_resume } => self.app.mark_live(self, can_resume),
            Report::Begun { can_resume } => {
                self.app.mark_live(self, can_resume);
                self.was_stored.update(|was_stored| was_stored || can_resume);
                self.tell_other_tabs();
            }
            Report::Stopping(is_stopping) => self.app.marks.set_stopping(self, is_stopping),
            Report::NotStopped(error) => self.problem.set(Some(t!(sending.not_stopped, error))),
            Report::NotRegenerated => {
                self.problem.set(Some(t!(sending.not_regenerated_ended).into()));
            }
            Report::HistoryIsAhead => self.is_sync_due.set(true),
            Report::Ended { has_news } => {
                self.running.set(None);
                self.app.mark_idle(self, has_news);
                if has_news {
                    self.tell_other_tabs();
                }
                if self.is_sync_due.take() {
                    self.reload();
                }
            }
        }
    }
}

impl Clock for Client {
    fn now(&self) -> f64 {
        self.clock.now()
    }

    async fn sleep(&self, ms: u32) {
        Sleep::new(ms).await;
    }

    async fn woken(&self) {
        waking::woken().await;
    }
}

impl Network for Client {
    type Stream = Frames;

    async fn read<T>(&self, call: &Call, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, ApiError> {
        Client::read(self, call, parse).await
    }

    async fn download(&self, call: &Call) -> Result<Vec<u8>, ApiError> {
        Client::download(self, call).await
    }

    async fn perform(&self, call: &Call) -> Result<(), ApiError> {
        Client::perform(self, call).await
    }

    async fn stream(&self, call: &Call, key: Option<&str>) -> Result<Frames, ApiError> {
        Client::stream(self, call, key).await
    }

    async fn continue_on_socket(&self, request: &JsonBuf, run: &Call) -> SocketOutcome {
        Client::continue_on_socket(self, request, run).await
    }

    fn new_id(&self) -> String {
        uuid()
    }
}

impl FrameStream for Frames {
    async fn next(&mut self) -> Option<Vec<(f64, Frame)>> {
        Frames::next(self).await
    }
}

impl StreamClaim for Rc<Claim> {
    fn allow_detach(&self, detach: oneshot::Sender<()>) {
        Claim::allow_detach(self, detach);
    }
}

impl PauseLock for Lock {
    fn prolong(&self) {
        Lock::prolong(self);
    }
}
