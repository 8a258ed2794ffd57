//! Shares out the streams that the page may keep open.
//!
//! A browser allows six HTTP/1.1 connections to a server and silently holds back a seventh, Stop included.
//! Four are for streams. Runs that can be resumed take turns while they are out of sight; others wait.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures::channel::oneshot;

use super::Session;
use crate::browser::clock::{Sleep, now};

const STREAMS: usize = 4;
const TURN_MS: f64 = 2_000.0;
const RETRY_MS: u32 = 100;

thread_local! {
    /// In the order of asking. Those without a stream wait.
    static CLAIMS: RefCell<Vec<Weak<Claim>>> = const { RefCell::new(Vec::new()) };
}

/// A place in the queue, and then a stream. Dropping it gives that up.
pub struct Claim {
    session: Rc<Session>,
    /// The run has not started, so the user is waiting for it.
    is_new: bool,
    granted_at: Cell<Option<f64>>,
    /// Present once the run can be resumed.
    detach: RefCell<Option<oneshot::Sender<()>>>,
}

impl Claim {
    pub async fn take(session: &Rc<Session>, is_new: bool, mut on_wait: impl FnMut()) -> Rc<Self> {
        let claim = Rc::new(Self {
            session: Rc::clone(session),
            is_new,
            granted_at: Cell::new(None),
            detach: RefCell::default(),
        });
        CLAIMS.with_borrow_mut(|claims| {
            claims.retain(|claim| claim.strong_count() > 0);
            claims.push(Rc::downgrade(&claim));
        });
        while !claim.try_grant() {
            Sleep::new(RETRY_MS).await;
            if claim.try_grant() {
                break;
            }
            on_wait();
        }
        claim
    }

    /// Lets another run have this stream. `detach` is told when one does.
    pub fn allow_detach(&self, detach: oneshot::Sender<()>) {
        self.detach.replace(Some(detach));
    }

    fn is_urgent(&self) -> bool {
        self.is_new || self.session.is_current()
    }

    fn try_grant(self: &Rc<Self>) -> bool {
        let same_server =
            |claim: &Rc<Self>| claim.session.client.address.origin() == self.session.client.address.origin();
        let claims: Vec<_> =
            CLAIMS.with_borrow(|claims| claims.iter().filter_map(Weak::upgrade).filter(same_server).collect());
        let (holders, waiting): (Vec<_>, Vec<_>) =
            claims.into_iter().partition(|claim| claim.granted_at.get().is_some());
        let next = waiting.iter().find(|claim| claim.is_urgent()).or(waiting.first());
        if !next.is_some_and(|next| Rc::ptr_eq(next, self)) {
            return false;
        }
        if holders.len() < STREAMS {
            self.granted_at.set(Some(now()));
            return true;
        }
        let has_had_its_turn = |holder: &Self| holder.granted_at.get().is_some_and(|since| now() - since >= TURN_MS);
        let mut may_yield = holders
            .iter()
            .filter(|holder| !holder.session.is_current() && (self.is_urgent() || has_had_its_turn(holder)));
        if let Some(detach) = may_yield.find_map(|holder| holder.detach.take()) {
            let _ = detach.send(());
        }
        false
    }
}
