//! Follows one run to its end: opens its stream, resumes it when it breaks, and stops it on request.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{OptionFuture, pending, select};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::Session;
use super::budget::Claim;
use super::later::READING;
use crate::agno::client::Frames;
use crate::agno::error::ApiError;
use crate::agno::pause::Reply;
use crate::agno::routes::Call;
use crate::browser::clock::{Sleep, now};
use crate::browser::lock::Lock;
use crate::browser::pieces::NOT_LOADED;
use crate::model::{Conversation, Cursor, Intake, Link, Status, TurnId};

const STOP_LIMIT_MS: u32 = 10_000;
/// An idle background stream sends a comment every 30 seconds.
const SILENCE_LIMIT_MS: u32 = 75_000;
const FIRST_BACKOFF_MS: u32 = 250;
const MAX_BACKOFF_MS: u32 = 5_000;
/// About five minutes of them.
const MAX_ATTEMPTS: u32 = 64;

/// A request that starts or continues a run.
pub(super) struct Opening {
    pub call: Call,
    /// What it answers to a pause. Applied once the server has accepted the request.
    pub answer: Option<Reply>,
    /// The stream leaves something out, which history has.
    pub is_partial: bool,
    /// Held until the run ends.
    pub lock: Option<Lock>,
}

impl From<Call> for Opening {
    fn from(call: Call) -> Self {
        Self { call, answer: None, is_partial: false, lock: None }
    }
}

/// Hears whether the server accepted a request.
type Verdict = oneshot::Sender<Result<(), String>>;

pub(super) struct Follower {
    session: Rc<Session>,
    opening: Option<(Opening, Verdict)>,
    stop_asked: Option<oneshot::Receiver<()>>,
    turn: TurnId,
    can_resume: Cell<bool>,
    is_open: Cell<bool>,
    is_partial: Cell<bool>,
}

#[derive(PartialEq)]
enum StreamEnd {
    /// There is nothing more to be had from the stream.
    Over,
    Detached,
    Broken,
}

impl Session {
    /// Resolves when the server accepts or refuses. `Err(None)` means that the user stopped it first.
    pub(super) async fn launch(self: &Rc<Self>, turn: TurnId, opening: Opening) -> Result<(), Option<String>> {
        let (verdict, received) = oneshot::channel();
        self.follow(turn, Some((opening, verdict)));
        received.await.map_err(|_| None)?.map_err(Some)
    }

    /// Picks up a background run that is already going on.
    pub(super) fn resume(self: &Rc<Self>, turn: TurnId) {
        self.follow(turn, None);
    }

    pub fn stop(&self) {
        self.stop.take().map(|stop| stop.send(()));
    }

    fn follow(self: &Rc<Self>, turn: TurnId, opening: Option<(Opening, Verdict)>) {
        let (stop, stop_asked) = oneshot::channel();
        self.stop.set(Some(stop));
        self.running.set(Some(turn));
        let follower = Follower {
            session: Rc::clone(self),
            turn,
            can_resume: Cell::new(opening.is_none()),
            is_open: Cell::new(opening.is_none()),
            is_partial: Cell::new(opening.as_ref().is_some_and(|(opening, _)| opening.is_partial)),
            opening,
            stop_asked: Some(stop_asked),
        };
        self.app.mark_live(self, follower.can_resume.get());
        // Unscoped on purpose: a reply keeps arriving while another session is on screen.
        spawn_local(async move {
            match READING.load().await {
                Some(reading) => (reading.follow)(follower).await,
                None => {
                    follower.release();
                    follower.opening.map(|(_, verdict)| verdict.send(Err(NOT_LOADED.into())));
                }
            }
        });
    }
}

/// Whichever of the two finishes first.
async fn first<T>(one: impl Future<Output = T>, other: impl Future<Output = T>) -> T {
    select(pin!(one), pin!(other)).await.factor_first().0
}

impl Follower {
    pub(super) async fn run(mut self) {
        let (mut opening, stop_asked) = (self.opening.take(), self.stop_asked.take());
        let lock = opening.as_mut().and_then(|(opening, _)| opening.lock.take());
        let ended = first(self.read_all(opening).map(|()| true), self.stop_when(stop_asked).map(|()| false)).await;
        self.finish(ended).await;
        drop(lock);
    }

    fn update<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        self.session.live.update(change)
    }

    fn run_id(&self) -> Option<String> {
        Some(self.session.live.peek().root(self.turn).wire_id.clone()).filter(|id| !id.is_empty())
    }

    fn is_active(&self) -> bool {
        self.session.live.peek().root(self.turn).status.is_active()
    }

    fn link(&self) -> Link {
        self.session.live.peek()[self.turn].link
    }

    fn set_link(&self, link: Link) {
        if self.link() != Link::Stopping {
            self.update(|conversation| conversation.set_link(self.turn, link));
        }
    }

    fn cursor(&self) -> Cursor {
        self.session.cursors.borrow().get(&self.turn).copied().unwrap_or_default()
    }

    async fn claim(&self, is_new: bool) -> Rc<Claim> {
        Claim::take(&self.session, is_new, || self.set_link(Link::Queued)).await
    }

    async fn read_all(&self, opening: Option<(Opening, Verdict)>) {
        let mut end = StreamEnd::Detached;
        if let Some((opening, verdict)) = opening {
            let claim = self.claim(true).await;
            self.set_link(Link::Normal);
            let opened = self.open(opening).await;
            let _ = verdict.send(opened.as_ref().map(drop).map_err(ToString::to_string));
            let Ok(frames) = opened else { return };
            end = self.read(frames, &claim, false).await;
        }
        let mut failures = 0;
        while end != StreamEnd::Over && self.can_resume.get() && self.is_active() && failures < MAX_ATTEMPTS {
            let Some(run_id) = self.run_id() else { return };
            if end == StreamEnd::Broken {
                self.set_link(Link::Reconnecting);
                Sleep::new((FIRST_BACKOFF_MS << failures.min(8)).min(MAX_BACKOFF_MS)).await;
            }
            let (claim, before) = (self.claim(false).await, self.cursor().last());
            let call = self.session.target().resume(&run_id, before);
            let opened = first(
                self.session.client.stream(&call),
                Sleep::new(SILENCE_LIMIT_MS).map(|()| Err(ApiError::TimedOut)),
            )
            .await;
            end = match opened {
                Ok(frames) => self.read(frames, &claim, true).await,
                // A new token may come, and a proxy's server may return. Any other refusal is final.
                Err(ApiError::Status { status: 400 | 402..=407 | 409..=428, .. }) => StreamEnd::Over,
                _ => StreamEnd::Broken,
            };
            failures = if end == StreamEnd::Broken && self.cursor().last() == before { failures + 1 } else { 0 };
        }
    }

    async fn open(&self, opening: Opening) -> Result<Frames, ApiError> {
        let client = &self.session.client;
        let in_background =
            if self.session.is_v3 { Some(client.stream(&opening.call.in_background()).await) } else { None };
        let frames = match in_background.filter(|opened| !opened.as_ref().is_err_and(ApiError::refuses_background)) {
            Some(opened) => opened.inspect(|_| self.can_resume.set(true))?,
            None => client.stream(&opening.call).await?,
        };
        self.is_open.set(true);
        self.session.cursors.borrow_mut().remove(&self.turn);
        self.session.app.mark_live(&self.session, self.can_resume.get());
        if let Some(reply) = opening.answer {
            self.update(|conversation| reply.events().for_each(|event| conversation.apply(self.turn, event, now())));
            self.session.wire.write(self.turn, |log| log.add_answer(now(), reply));
        }
        Ok(frames)
    }

    async fn read(&self, mut frames: Frames, claim: &Claim, is_resumed: bool) -> StreamEnd {
        let (detach, detached) = oneshot::channel();
        let chunks = Cell::new(0_u64);
        let reading = async {
            let mut intake = Intake::new(self.turn, self.can_resume.get().then(|| self.cursor()), is_resumed);
            let mut detach = Some(detach).filter(|_| self.can_resume.get());
            while let Some(batch) = frames.next().await {
                chunks.set(chunks.get() + 1);
                self.session.wire.write(self.turn, |log| self.update(|all| intake.take(all, log, batch)));
                self.session.cursors.borrow_mut().extend(intake.cursor.map(|cursor| (self.turn, cursor)));
                self.is_partial.set(self.is_partial.get() || intake.is_partial);
                if intake.is_gone {
                    return StreamEnd::Over;
                }
                self.set_link(Link::Normal);
                if let Some(detach) = detach.take_if(|_| !intake.is_behind && self.run_id().is_some()) {
                    claim.allow_detach(detach);
                }
            }
            if intake.is_exhausted() { StreamEnd::Over } else { StreamEnd::Broken }
        };
        let silence = async {
            loop {
                let before = chunks.get();
                Sleep::new(SILENCE_LIMIT_MS).await;
                if chunks.get() == before && self.can_resume.get() && self.run_id().is_some() {
                    return StreamEnd::Broken;
                }
            }
        };
        let detached = async { if detached.await.is_ok() { StreamEnd::Detached } else { pending().await } };
        first(reading, first(silence, detached)).await
    }

    /// Returns if the run is to be given up without the server's word.
    async fn stop_when(&self, asked: Option<oneshot::Receiver<()>>) {
        if OptionFuture::from(asked).await != Some(Ok(())) {
            pending::<()>().await;
        }
        if !self.is_open.get() && self.link() == Link::Queued {
            return;
        }
        self.set_link(Link::Stopping);
        let cancel = async {
            while let None | Some(Err(_)) = self.cancel().await {
                Sleep::new(250).await;
            }
            pending::<()>().await;
        };
        first(cancel, Sleep::new(STOP_LIMIT_MS)).await;
    }

    /// `None` until the run has an id.
    async fn cancel(&self) -> Option<Result<(), ApiError>> {
        let run_id = self.run_id().filter(|_| self.is_open.get())?;
        Some(self.session.client.perform(&self.session.target().cancel(&run_id)).await)
    }

    async fn finish(&self, stream_ended: bool) {
        let session = &self.session;
        if self.is_open.get() {
            let is_stopped = self.link() == Link::Stopping && self.is_active();
            if stream_ended {
                session.reconcile(self.turn, self.is_partial.get()).await;
            }
            self.update(|conversation| {
                if is_stopped && conversation.root(self.turn).status.is_active() {
                    conversation.warn(
                        self.turn,
                        "The server did not confirm the stop. The run may still be going on there.",
                        now(),
                    );
                }
                conversation.close(self.turn, if is_stopped { Status::Cancelled } else { Status::Interrupted }, now());
                conversation.keep_replaced(self.turn);
            });
        }
        self.release();
        session.save_name().await;
    }

    fn release(&self) {
        self.update(|conversation| conversation.set_link(self.turn, Link::Normal));
        self.session.running.set(None);
        self.session.app.mark_idle(&self.session, self.is_open.get());
    }
}
