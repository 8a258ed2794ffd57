//! Stop. The run reads as stopping until its stream or its row says how it ended.

use futures::StreamExt;
use futures::future::pending;

use super::{Delivery, Follower, Stage};
use crate::agno::error::ApiError;
use crate::model::Link;
use crate::runner::waiting::{back_off, first};
use crate::runner::{Clock, Host, Network, Report};

/// A request that has no reply, and of which the server has shown no sign this many times, is given up.
const PATIENCE: u32 = 5;

/// A run notices Stop between two calls, and one whose replica has died never does.
const CONFIRMATION_MS: u32 = 15_000;

impl<H: Host> Follower<H> {
    /// Returns only if the run is stopped before its request was sent, or the user gives up waiting for its end.
    pub(super) async fn obey_stop(&self) -> Delivery {
        let Some(mut requests) = self.stop_requests.take() else { return pending().await };
        while requests.next().await.is_some() {
            if self.stage.get() == Stage::Unsent {
                return Delivery::Withdrawn;
            }
            if self.stop.get() == Some(Link::StopOverdue) {
                return Delivery::Accepted;
            }
            self.set_stop(Some(Link::Stopping));
            if let Err(error) = self.cancel().await {
                self.set_stop(None);
                self.host.report(Report::NotStopped(error));
                continue;
            }
            self.io().sleep(CONFIRMATION_MS).await;
            // What was pressed before the offer to give up is no answer to it.
            while requests.try_recv().is_ok() {}
            self.set_stop(Some(Link::StopOverdue));
        }
        pending().await
    }

    fn set_stop(&self, stop: Option<Link>) {
        self.stop.set(stop);
        self.set_link(Link::Normal);
        self.host.report(Report::Stopping(stop.is_some()));
    }

    /// Tries until the server has taken the request, or has refused it for good.
    async fn cancel(&self) -> Result<(), ApiError> {
        let mut failures = 0;
        loop {
            match self.id_to_cancel().await {
                Some(run_id) => match self.io().perform(&self.host.target().cancel(&run_id)).await {
                    Ok(()) => return Ok(()),
                    Err(error) if is_final(&error) => return Err(error),
                    Err(error) => back_off(self.io(), failures, error.retry_after()).await,
                },
                None => {
                    if failures >= PATIENCE {
                        self.abandoned.ring();
                    }
                    if self.run_id().is_none() || self.stage.get() != Stage::Accepted {
                        first(back_off(self.io(), failures, None), self.begun.rung()).await;
                    }
                }
            }
            failures += 1;
        }
    }

    /// Behind a proxy that buffers, no event comes until the run has ended.
    async fn id_to_cancel(&self) -> Option<String> {
        let known = self.run_id().filter(|_| self.stage.get() == Stage::Accepted);
        let chosen = self.chosen_id.borrow().clone();
        match known.or(chosen) {
            Some(known) => Some(known),
            None => self.find_arrival().await.ok()?.filter(|found| !found.is_empty()),
        }
    }
}

/// A new token may come, and a proxy's server may return.
fn is_final(error: &ApiError) -> bool {
    match error.status() {
        Some(401) => false,
        Some(404) => error.is_missing(),
        _ => error.is_refusal() && !error.may_pass(),
    }
}
