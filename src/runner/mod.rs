//! Sends, follows, resumes, stops and answers runs, with no screen. Its clock and network are passed in.

mod answer;
mod follow;
mod history;
mod host;
mod regenerate;
mod send;
pub mod streams;
pub mod waiting;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::mpsc;

pub use self::answer::NotAnswered;
pub use self::follow::{Delivery, Follower};
pub use self::host::{Clock, FrameStream, Host, Network, PauseLock, Report, StreamClaim};
pub use self::regenerate::NotRegenerated;
pub use self::send::Message;
use crate::model::{Cursor, TurnId};

/// Drives the runs of one session, one at a time.
pub struct Runner<H>(pub Rc<H>);

/// What a host keeps for its runner from one call to the next.
#[derive(Default)]
pub struct RunnerState {
    /// There while a run is being followed.
    stop_requests: RefCell<Option<mpsc::UnboundedSender<()>>>,
    cursors: RefCell<BTreeMap<TurnId, Cursor>>,
}

impl<H: Host> Runner<H> {
    pub fn is_busy(&self) -> bool {
        self.0.runner_state().stop_requests.borrow().is_some()
    }

    pub fn stop(&self) {
        if let Some(requests) = &*self.0.runner_state().stop_requests.borrow() {
            let _ = requests.unbounded_send(());
        }
    }
}
