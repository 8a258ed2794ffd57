//! A browser sends a request again, unasked, each time that a kept-alive connection closes with no reply.
//!
//! A server that ignores `Idempotency-Key` starts a run for each, and the page hears only of the last.

use super::{Follower, Purpose};
use crate::agno::stored::StoredStatus;
use crate::runner::{Host, Network, Report};

/// A twin began at most this long before the request was sent, by the server's whole seconds.
const SLACK_MS: f64 = 3_000.0;

impl<H: Host> Follower<H> {
    /// Stops the runs that the same request started before this one, and has them shown.
    pub(super) async fn stop_twins(&self) {
        let Some(Purpose::Message { namesakes, .. }) = self.opening.as_ref().map(|opening| &opening.purpose) else {
            return;
        };
        let sent_at = self.now();
        self.begun.rung().await;
        let Some(own_id) = self.run_id().filter(|_| self.can_resume.get()) else { return };
        let prompt = self.host.conversation()[self.turn].prompt.clone();
        let Ok(rows) = self.runner().rows(&self.host.target().history_since(sent_at - SLACK_MS)).await else { return };
        let earlier = rows.iter().take_while(|row| row.origin.run_id != own_id);
        for twin in earlier.filter(|row| row.answers(&prompt, namesakes)) {
            self.host.report(Report::HistoryIsAhead);
            if twin.status == StoredStatus::Running {
                let _ = self.io().perform(&self.host.target().cancel(&twin.origin.run_id)).await;
            }
        }
    }
}
