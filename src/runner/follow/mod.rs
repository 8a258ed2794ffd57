//! Follows one run to its end. It says no more of the run than the server has said.

mod delivery;
mod reading;
mod stopping;
mod twins;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::channel::{mpsc, oneshot};
use futures::future::pending;

pub use self::delivery::Delivery;
pub(super) use self::delivery::{Opening, Purpose};
use super::waiting::{Bell, first};
use super::{Clock, Host, Network, Report, Runner};
use crate::agno::stored::StoredStatus;
use crate::model::{Conversation, Link, Status, TurnId};
use crate::phrase::Phrase;

type Stream<H> = <<H as Host>::Io as Network>::Stream;

/// A run's row can be written a moment after its last event.
const WAITS_FOR_ROW_MS: [u32; 3] = [0, 300, 1_200];

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Its request has not left the browser.
    Unsent,
    Sent,
    /// The server has the run.
    Accepted,
}

pub struct Follower<H: Host> {
    host: Rc<H>,
    turn: TurnId,
    /// The turn that this one regenerates, until it has taken its place.
    replaces: Cell<Option<TurnId>>,
    /// The server's id of that turn's run, under which it streams the regeneration.
    replaced_run: Option<String>,
    opening: Option<Opening<H>>,
    verdict: Cell<Option<oneshot::Sender<Delivery>>>,
    stop_requests: Cell<Option<mpsc::UnboundedReceiver<()>>>,
    stage: Cell<Stage>,
    /// The id that a run in the foreground was told to take.
    chosen_id: RefCell<Option<String>>,
    can_resume: Cell<bool>,
    /// The stream has left something out, which history has.
    is_partial: Cell<bool>,
    /// How far Stop has come, which says more than any other state of the link.
    stop: Cell<Option<Link>>,
    /// Rung when the run's first event has come, and when a request with no reply is to be given up.
    begun: Bell,
    abandoned: Bell,
}

impl<H: Host> Runner<H> {
    /// Resolves when it is known what became of the request, or that this cannot be known now.
    pub(super) fn launch(
        &self,
        turn: TurnId,
        replaces: Option<TurnId>,
        opening: Opening<H>,
    ) -> impl Future<Output = Delivery> + use<H> {
        let (verdict, delivery) = oneshot::channel();
        self.follow(turn, replaces, Some(opening), Some(verdict));
        async { delivery.await.unwrap_or(Delivery::Withdrawn) }
    }

    /// Picks up a background run that is already going on.
    pub fn resume(&self, turn: TurnId, replaces: Option<TurnId>) {
        self.follow(turn, replaces, None, None);
    }

    fn follow(
        &self,
        turn: TurnId,
        replaces: Option<TurnId>,
        opening: Option<Opening<H>>,
        verdict: Option<oneshot::Sender<Delivery>>,
    ) {
        let (stop, stop_requests) = mpsc::unbounded();
        let host = &self.0;
        host.runner_state().stop_requests.replace(Some(stop));
        host.report(Report::Following(turn));
        let follower = Follower {
            host: Rc::clone(host),
            turn,
            replaces: Cell::new(replaces),
            replaced_run: replaces.map(|old| host.conversation().root(old).wire_id.clone()),
            verdict: Cell::new(verdict),
            stop_requests: Cell::new(Some(stop_requests)),
            stage: Cell::new(if opening.is_some() { Stage::Unsent } else { Stage::Accepted }),
            chosen_id: RefCell::default(),
            can_resume: Cell::new(opening.is_none()),
            is_partial: Cell::new(false),
            stop: Cell::new(None),
            begun: Bell::default(),
            abandoned: Bell::default(),
            opening,
        };
        // That a regeneration is going on is only a guess until its first event.
        if follower.opening.is_some() || replaces.is_none() {
            host.report(Report::Live { can_resume: follower.can_resume.get() });
        }
        host.spawn(follower);
    }
}

impl<H: Host> Follower<H> {
    /// For a host that cannot call `run`.
    pub fn give_up(self) {
        self.release(Delivery::NotStarted);
    }

    pub async fn run(self) {
        let watching_for_twins = async {
            self.stop_twins().await;
            pending().await
        };
        let delivery = first(self.deliver_and_read(), first(self.obey_stop(), watching_for_twins)).await;
        if delivery == Delivery::Accepted {
            self.finish().await;
        }
        self.release(delivery);
    }

    async fn deliver_and_read(&self) -> Delivery {
        let mut stream = None;
        if let Some(opening) = &self.opening {
            let claim = self.claim(true).await;
            self.set_link(Link::Normal);
            match self.deliver(opening).await {
                Ok(frames) => stream = frames.map(|frames| (frames, claim)),
                Err(delivery) => return delivery,
            }
            self.verdict.take().map(|verdict| verdict.send(Delivery::Accepted));
        }
        self.read_to_end(stream).await;
        Delivery::Accepted
    }

    fn update<T>(&self, change: impl FnOnce(&mut Conversation) -> T) -> T {
        self.host.change(change)
    }

    fn io(&self) -> &H::Io {
        self.host.io()
    }

    fn runner(&self) -> Runner<H> {
        Runner(Rc::clone(&self.host))
    }

    fn now(&self) -> f64 {
        self.io().now()
    }

    fn run_id(&self) -> Option<String> {
        Some(self.host.conversation().root(self.turn).wire_id.clone()).filter(|id| !id.is_empty())
    }

    fn is_active(&self) -> bool {
        self.host.conversation().root(self.turn).status.is_active()
    }

    fn set_link(&self, link: Link) {
        let link = self.stop.get().unwrap_or(link);
        if self.host.conversation()[self.turn].link != link {
            self.update(|conversation| conversation.set_link(self.turn, link));
        }
    }

    async fn claim(&self, is_new: bool) -> H::Claim {
        self.host.claim_stream(is_new, || self.set_link(Link::Queued)).await
    }

    /// The run is known to be going on, or to have been.
    fn note_beginning(&self) {
        if let Some(old) = self.replaces.take() {
            self.update(|conversation| conversation.replace_turn(old, self.turn));
        }
        self.host.report(Report::Begun { can_resume: self.can_resume.get() });
        self.begun.ring();
    }

    async fn finish(&self) {
        let was_cut = !self.can_resume.get() && self.is_active() && self.stop.get().is_none();
        self.complete_from_history().await;
        self.update(|conversation| {
            if was_cut && conversation.root(self.turn).status == Status::Cancelled {
                conversation.warn(self.turn, Phrase::EndedWithConnection, self.now());
            }
            conversation.close(self.turn, Status::Interrupted, self.now());
            conversation.keep_replaced(self.turn);
        });
        if self.replaced_run.is_none() || !self.host.conversation().root(self.turn).status.is_cut_short() {
            return;
        }
        if self.run_id().is_none() {
            self.update(|conversation| conversation.remove_turn(self.turn));
        }
        if self.run_id().is_none() && self.opening.is_some() {
            self.host.report(Report::NotRegenerated);
        }
        // Only history says what became of the answer that was to be replaced. A guess at a regeneration came from it.
        if self.run_id().is_some() || self.opening.is_some() {
            self.host.report(Report::HistoryIsAhead);
        }
    }

    /// Takes from history whatever the stream did not tell.
    async fn complete_from_history(&self) {
        let lacks_question = self.host.conversation().open_pause(self.turn).is_some_and(|(_, it)| it.asks.is_empty());
        if self.run_id().is_none() || !(self.is_partial.get() || lacks_question || self.is_active()) {
            return;
        }
        for wait in WAITS_FOR_ROW_MS {
            self.io().sleep(wait).await;
            match self.stored_turn().await {
                Ok(Some(stored)) if stored.root.status != StoredStatus::Running => return self.adopt(stored),
                Ok(_) => {}
                Err(_) => return self.host.report(Report::HistoryIsAhead),
            }
        }
    }

    fn release(&self, delivery: Delivery) {
        self.update(|conversation| conversation.set_link(self.turn, Link::Normal));
        self.host.runner_state().stop_requests.take();
        self.host.report(Report::Ended { has_news: delivery == Delivery::Accepted && self.replaces.get().is_none() });
        self.verdict.take().map(|verdict| verdict.send(delivery));
    }
}
