//! Sends the request that starts or continues a run, and finds out what became of it.

use futures::FutureExt;

use super::{Follower, Stage, Stream};
use crate::agno::entity::Kind;
use crate::agno::error::ApiError;
use crate::agno::event::{Event, EventKind, Origin};
use crate::agno::options::{Need, RunOptions};
use crate::agno::pause::Reply;
use crate::agno::routes::Call;
use crate::agno::socket::SocketOutcome;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::model::{Cursor, Link};
use crate::runner::waiting::first;
use crate::runner::{Clock, Host, Network, PauseLock, Report};

/// A request that got no reply may still be on its way to the server.
const WAITS_FOR_ARRIVAL_MS: [u32; 3] = [0, 500, 1_500];

pub(in crate::runner) struct Opening<H: Host> {
    pub call: Call,
    /// Equal for each attempt at one request.
    pub key: String,
    pub purpose: Purpose<H::Lock>,
}

pub(in crate::runner) enum Purpose<Lock> {
    Message {
        /// Earlier runs with the same prompt.
        namesakes: Vec<String>,
        needs: Vec<Need>,
        /// An earlier attempt got no reply.
        is_repeat: bool,
    },
    Answer {
        reply: Reply,
        /// The identity of the pause.
        asked: String,
        options: RunOptions,
        /// Held until the run ends.
        lock: Lock,
    },
    Regeneration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Accepted,
    /// It was not carried out, for this reason.
    Refused(ApiError),
    /// The pause had been answered already.
    Overtaken,
    /// It got no reply, and nothing that the server could be asked says whether it was carried out.
    Unknown(ApiError),
    /// The user stopped it before it was sent.
    Withdrawn,
    /// The host could not run it.
    NotStarted,
}

impl<H: Host> Follower<H> {
    /// `Ok(None)` if the run is going on and its stream has yet to be opened.
    pub(super) async fn deliver(&self, opening: &Opening<H>) -> Result<Option<Stream<H>>, Delivery> {
        match &opening.purpose {
            // As late as can be, since a plain AgentOS carries out each answer that it gets.
            Purpose::Answer { .. } => match self.find_arrival().await {
                Ok(None) => {}
                Ok(Some(_)) => return Err(Delivery::Overtaken),
                Err(error) => return Err(Delivery::Refused(error)),
            },
            Purpose::Message { is_repeat: true, .. } => match self.find_arrival().await {
                Ok(None) => {}
                Ok(Some(run_id)) => return Ok(self.accept_unseen(run_id)),
                Err(error) => return Err(Delivery::Unknown(error)),
            },
            Purpose::Message { .. } | Purpose::Regeneration => {}
        }
        self.stage.set(Stage::Sent);
        let abandoned = self.abandoned.rung().map(|()| Err(ApiError::TimedOut));
        match first(self.send(opening), abandoned).await {
            Ok(frames) => {
                self.accept(&opening.purpose);
                if self.is_partial.get() {
                    self.complete_from_history().await;
                }
                Ok(frames)
            }
            Err(error) if !error.is_refusal() => self.ask_whether_it_arrived(error).await,
            Err(error) => {
                let is_conflict = error.status() == Some(409) && matches!(opening.purpose, Purpose::Answer { .. });
                Err(if is_conflict { Delivery::Overtaken } else { Delivery::Refused(error) })
            }
        }
    }

    /// Tries the ways on which a run outlives its connection first.
    async fn send(&self, opening: &Opening<H>) -> Result<Option<Stream<H>>, ApiError> {
        self.host.runner_state().cursors.borrow_mut().remove(&self.turn);
        if self.host.has_background_runs() {
            self.can_resume.set(true);
            let needs = if let Purpose::Message { needs, .. } = &opening.purpose { needs.as_slice() } else { &[] };
            match self.io().stream(&opening.call.in_background().noting(needs), Some(&opening.key)).await {
                Err(error) if error.refuses_background() => {}
                outcome => return outcome.map(Some),
            }
        }
        if let Purpose::Answer { reply, options, .. } = &opening.purpose
            && self.host.target().entity.kind == Kind::Workflow
        {
            let run_id = self.run_id().unwrap_or_default();
            let request = self.host.target().answer_on_socket(&run_id, reply, options);
            match self.io().continue_on_socket(&request, &self.host.target().run(&run_id)).await {
                SocketOutcome::WentOn(first_index) => {
                    self.host
                        .runner_state()
                        .cursors
                        .borrow_mut()
                        .extend(first_index.map(|index| (self.turn, Cursor::before(index))));
                    return Ok(None);
                }
                SocketOutcome::Ended => {
                    self.is_partial.set(true);
                    return Ok(None);
                }
                SocketOutcome::NoReply => return Err(ApiError::Unreachable),
                SocketOutcome::Unavailable => {}
            }
        }
        self.can_resume.set(false);
        let mut call = opening.call.clone();
        match &opening.purpose {
            Purpose::Message { .. } => call = call.with_run_id(self.chosen_id.borrow_mut().insert(self.io().new_id())),
            // The run reads as paused until it ends, so only the lock keeps other tabs from answering it again.
            Purpose::Answer { lock, .. } => lock.prolong(),
            Purpose::Regeneration => {}
        }
        self.io().stream(&call, None).await.map(Some)
    }

    fn accept(&self, purpose: &Purpose<H::Lock>) {
        self.stage.set(Stage::Accepted);
        if let Purpose::Answer { reply, .. } = purpose {
            let now = self.now();
            self.update(|conversation| reply.events().for_each(|event| conversation.apply(self.turn, event, now)));
            self.host.log(self.turn, |log| log.add_answer(now, reply.clone()));
        }
        self.host.report(Report::Live { can_resume: self.can_resume.get() });
        if !matches!(purpose, Purpose::Message { .. }) {
            self.note_beginning();
        }
    }

    /// History shows that the request arrived. Whose answer it was, only history can say.
    pub(super) fn accept_unseen(&self, run_id: String) -> Option<Stream<H>> {
        self.stage.set(Stage::Accepted);
        self.can_resume.set(self.host.has_background_runs());
        self.is_partial.set(self.run_id().is_some());
        let going_on = Event::new(Origin { run_id, ..Origin::default() }, EventKind::Continued);
        self.update(|conversation| conversation.apply(self.turn, going_on, self.now()));
        self.note_beginning();
        None
    }

    async fn ask_whether_it_arrived(&self, error: ApiError) -> Result<Option<Stream<H>>, Delivery> {
        self.set_link(Link::Unconfirmed);
        let mut has_answered = false;
        for wait in WAITS_FOR_ARRIVAL_MS {
            self.io().sleep(wait).await;
            match self.find_arrival().await {
                Ok(Some(run_id)) => return Ok(self.accept_unseen(run_id)),
                outcome => has_answered = outcome.is_ok(),
            }
        }
        // A run in the foreground is in history only once it has ended.
        let is_certain = has_answered && self.can_resume.get();
        Err(if is_certain { Delivery::Refused(error) } else { Delivery::Unknown(error) })
    }

    /// The id of the run, if the server shows that it has acted on the request. A regeneration's is empty until it ends.
    pub(super) async fn find_arrival(&self) -> Result<Option<String>, ApiError> {
        match self.opening.as_ref().map(|opening| &opening.purpose) {
            None => Ok(self.run_id()),
            Some(Purpose::Answer { asked, .. }) => {
                let run_id = self.run_id().unwrap_or_default();
                let run = self.io().read(&self.host.target().run(&run_id), StoredRun::parse).await?;
                Ok((run.status != StoredStatus::Paused || run.pause.identity() != *asked).then_some(run_id))
            }
            Some(Purpose::Message { namesakes, .. }) => {
                let rows = self.runner().rows_if_any().await?;
                let prompt = &self.host.conversation()[self.turn].prompt;
                Ok(rows.into_iter().rfind(|row| row.answers(prompt, namesakes)).map(|row| row.origin.run_id))
            }
            Some(Purpose::Regeneration) => {
                let rows = self.runner().rows_if_any().await?;
                let source = rows.iter().find(|row| Some(&row.origin.run_id) == self.replaced_run.as_ref());
                Ok(source.filter(|row| row.is_forgotten || row.may_be_regenerating).map(|_| String::new()))
            }
        }
    }
}
