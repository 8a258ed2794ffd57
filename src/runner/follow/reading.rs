//! Reads a run's stream, and opens it again for as long as the run may be going on.

use std::cell::Cell;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::pending;

use super::{Follower, Stream};
use crate::agno::config::Pulse;
use crate::agno::error::ApiError;
use crate::agno::routes;
use crate::agno::stored::StoredStatus;
use crate::json::parse_as;
use crate::model::{Cursor, Intake, Link, StoredTurn};
use crate::runner::waiting::{back_off, first};
use crate::runner::{Clock, FrameStream, Host, Network, StreamClaim};

/// An idle background stream sends a comment every 30 seconds.
const SILENCE_LIMIT_MS: u32 = 75_000;
/// How often the server must show no sign of the run before it is taken for dead. A row can be written late.
const DOUBTS: u32 = 3;

enum StreamEnd {
    /// The page closed it, to make room or to be sure of a live connection.
    Detached,
    Broken,
    /// The server takes the run for over, and has sent the events that it has so far.
    Replayed,
    /// The server's process has nothing of the run but what is in the database.
    Gone,
    /// With the error, if it came as a reply and not as a frame.
    Refused(Option<ApiError>),
}

/// What the server shows of a run whose stream has ended.
enum Finding {
    /// The turn has its ending now.
    Ended,
    MayGoOn(Link),
    NoSign,
}

impl<H: Host> Follower<H> {
    pub(super) async fn read_to_end(&self, opened: Option<(Stream<H>, H::Claim)>) {
        let mut end = match opened {
            Some((frames, claim)) => self.read(frames, &claim, false).await,
            None => StreamEnd::Detached,
        };
        let mut failures = 0;
        let mut doubts = 0;
        while self.can_resume.get() && self.is_active() {
            match self.look_into(&end).await {
                Finding::Ended => return,
                Finding::NoSign if doubts == DOUBTS => return,
                Finding::NoSign => {
                    doubts += 1;
                    // The server answers again, so the long waits of its outage are over.
                    failures = doubts;
                }
                Finding::MayGoOn(link) => self.set_link(link),
            }
            match &end {
                StreamEnd::Detached => {}
                StreamEnd::Refused(Some(error)) => back_off(self.io(), failures, error.retry_after()).await,
                _ => back_off(self.io(), failures, None).await,
            }
            let before = self.cursor().last();
            end = self.reopen().await;
            if self.cursor().last() == before {
                failures += 1;
            } else {
                (failures, doubts) = (0, 0);
            }
        }
    }

    async fn look_into(&self, end: &StreamEnd) -> Finding {
        match end {
            StreamEnd::Detached => return Finding::MayGoOn(self.host.conversation()[self.turn].link),
            StreamEnd::Broken => return Finding::MayGoOn(Link::Reconnecting),
            StreamEnd::Replayed | StreamEnd::Gone | StreamEnd::Refused(_) => {}
        }
        let has_row = match self.stored_turn().await {
            Ok(Some(stored)) if stored.root.status != StoredStatus::Running => {
                self.adopt(stored);
                return Finding::Ended;
            }
            Ok(stored) => stored.is_some(),
            Err(_) => return Finding::MayGoOn(Link::Reconnecting),
        };
        let is_regenerating = self.replaced_run.is_some() && self.replaces.get().is_none();
        match end {
            // A team's stream counts as over all through its regeneration.
            StreamEnd::Replayed if is_regenerating && self.run_id().is_some() => Finding::MayGoOn(Link::Normal),
            // A factory's runs cannot be resumed.
            StreamEnd::Refused(Some(error)) if error.status() == Some(400) && has_row => {
                match self.has_restarted().await {
                    true => Finding::NoSign,
                    false => Finding::MayGoOn(Link::Polling),
                }
            }
            StreamEnd::Refused(_) if has_row || is_regenerating => Finding::MayGoOn(Link::Reconnecting),
            _ => Finding::NoSign,
        }
    }

    async fn has_restarted(&self) -> bool {
        let server_start = self.io().read(&routes::health(), |body| parse_as::<Pulse>(body)?.started_at()).await;
        server_start.is_ok_and(|time| time > self.host.conversation().root(self.turn).span.start + 1_000.0)
    }

    pub(super) async fn stored_turn(&self) -> Result<Option<StoredTurn>, ApiError> {
        let mut turns = StoredTurn::group(self.runner().rows_if_any().await?).into_iter();
        Ok(match (self.run_id(), &self.replaced_run) {
            (Some(run_id), _) => turns.find(|stored| stored.root.origin.run_id == run_id),
            (None, Some(replaced)) => turns.rfind(|stored| stored.root.regenerates(replaced)),
            (None, None) => None,
        })
    }

    pub(super) fn adopt(&self, stored: StoredTurn) {
        // A run that broke off can be stored with less than was watched.
        let is_fuller = self.is_partial.take() && !stored.is_bare();
        self.update(|conversation| match is_fuller {
            true => conversation.restore(self.turn, stored),
            false => conversation.adopt(self.turn, stored, self.now()),
        });
        if self.replaces.get().is_some() {
            self.note_beginning();
        }
    }

    fn cursor(&self) -> Cursor {
        self.host.runner_state().cursors.borrow().get(&self.turn).copied().unwrap_or_default()
    }

    async fn reopen(&self) -> StreamEnd {
        let stream_id = match self.replaced_run.clone().or(self.run_id()) {
            Some(known) => known,
            // The reply was cut before its first event.
            None => match self.find_arrival().await {
                Ok(Some(found)) => {
                    self.accept_unseen(found.clone());
                    found
                }
                Ok(None) => return StreamEnd::Gone,
                Err(_) => return StreamEnd::Broken,
            },
        };
        let claim = self.claim(false).await;
        let call = self.host.target().resume(&stream_id, self.cursor().last());
        let given_up = first(self.io().sleep(SILENCE_LIMIT_MS), self.io().woken()).map(|()| Err(ApiError::TimedOut));
        match first(self.io().stream(&call, None), given_up).await {
            Ok(frames) => self.read(frames, &claim, true).await,
            Err(ApiError::Unreachable | ApiError::TimedOut) => StreamEnd::Broken,
            Err(error) => StreamEnd::Refused(Some(error)),
        }
    }

    async fn read(&self, mut frames: Stream<H>, claim: &H::Claim, is_resumed: bool) -> StreamEnd {
        let (detach, detached) = oneshot::channel();
        let batches = Cell::new(0_u64);
        let reading = async {
            let cursor = self.can_resume.get().then(|| self.cursor());
            let mut intake = Intake::new(self.turn, cursor, is_resumed).after_run(self.replaced_run.clone());
            let mut detach = self.can_resume.get().then_some(detach);
            while let Some(batch) = frames.next().await {
                let had_begun = self.run_id().is_some();
                batches.set(batches.get() + 1);
                self.host.log(self.turn, |log| self.update(|all| intake.take(all, log, batch)));
                self.host.runner_state().cursors.borrow_mut().extend(intake.cursor.map(|cursor| (self.turn, cursor)));
                self.is_partial.set(self.is_partial.get() || intake.is_partial);
                if intake.is_gone {
                    return StreamEnd::Gone;
                }
                if intake.is_refused {
                    return StreamEnd::Refused(None);
                }
                self.set_link(Link::Normal);
                if !had_begun && self.run_id().is_some() {
                    self.note_beginning();
                }
                if let Some(detach) = detach.take_if(|_| !intake.is_behind && self.run_id().is_some()) {
                    claim.allow_detach(detach);
                }
            }
            if intake.is_replay { StreamEnd::Replayed } else { StreamEnd::Broken }
        };
        let dead = async {
            loop {
                let before = batches.get();
                let has_woken =
                    first(self.io().sleep(SILENCE_LIMIT_MS).map(|()| false), self.io().woken().map(|()| true)).await;
                if self.can_resume.get() && (has_woken || batches.get() == before) {
                    return if has_woken { StreamEnd::Detached } else { StreamEnd::Broken };
                }
            }
        };
        let detached = async { if detached.await.is_ok() { StreamEnd::Detached } else { pending().await } };
        first(reading, first(dead, detached)).await
    }
}
