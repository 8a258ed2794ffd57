//! Answers a paused run, once.
//!
//! A plain AgentOS runs a tool twice if it is told twice, and starts a second run if the first has finished.
//! So this takes a lock, and the answer goes only to the very pause that the user saw.

use super::follow::{Opening, Purpose};
use super::{Clock, Delivery, Host, Network, Runner};
use crate::agno::error::ApiError;
use crate::agno::form::MAX_FIELD_BYTES;
use crate::agno::options::RunOptions;
use crate::agno::pause::{Answer, Pause, Subject};
use crate::agno::routes;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::model::TurnId;

/// Time for whoever recorded an approval first to continue the run, if they are about to.
const RIVAL_MS: u32 = 1_500;

#[derive(Clone, Debug, PartialEq)]
pub enum NotAnswered {
    /// Someone else holds the lock.
    Locked,
    /// The server does not have the run.
    NotStored,
    /// The pause had been answered already.
    Overtaken,
    TooLarge,
    Busy,
    /// Calls that share one approval were given different answers.
    SplitApproval,
    /// The user approves what has been recorded as rejected.
    RecordedAsRejected,
    NotRecorded(ApiError),
    /// The request was not made, or its outcome is other than `Accepted`.
    Undelivered(Delivery),
    /// The same, after the server has recorded the approval or the rejection.
    RecordedOnly(Delivery),
}

impl<H: Host> Runner<H> {
    /// `asked` is the identity of the pause that `answers` are for.
    pub async fn answer(
        &self,
        turn: TurnId,
        asked: String,
        answers: &[Answer],
        options: RunOptions,
    ) -> Result<(), NotAnswered> {
        let host = &self.0;
        let run_id = host.conversation().root(turn).wire_id.clone();
        let lock = host.lock(&format!("{run_id} {asked}")).await.ok_or(NotAnswered::Locked)?;
        let stored = match host.io().read(&host.target().run(&run_id), StoredRun::parse).await {
            Ok(stored) => stored,
            Err(error) if error.is_missing() => return Err(NotAnswered::NotStored),
            Err(error) => return Err(NotAnswered::Undelivered(Delivery::Refused(error))),
        };
        if stored.status != StoredStatus::Paused || stored.pause.identity() != asked {
            return Err(NotAnswered::Overtaken);
        }
        let reply = stored.pause.reply(answers);
        if reply.value.json().raw().len() > MAX_FIELD_BYTES {
            return Err(NotAnswered::TooLarge);
        }
        let has_recorded = self.record_approvals(&stored.pause, answers).await?;
        if self.is_busy() {
            return Err(NotAnswered::Busy);
        }
        let call = host.target().answer(&run_id, &reply, &options);
        let purpose = Purpose::Answer { reply, asked, options, lock };
        match self.launch(turn, None, Opening { call, key: host.io().new_id(), purpose }).await {
            Delivery::Accepted | Delivery::Withdrawn => Ok(()),
            Delivery::Overtaken => Err(NotAnswered::Overtaken),
            other if has_recorded => Err(NotAnswered::RecordedOnly(other)),
            other => Err(NotAnswered::Undelivered(other)),
        }
    }

    /// Without this, the server's record of an approval stays pending for good. Returns whether there was any.
    async fn record_approvals(&self, pause: &Pause, answers: &[Answer]) -> Result<bool, NotAnswered> {
        let io = self.0.io();
        let mut verdicts: Vec<(&str, bool)> = Vec::new();
        for (ask, answer) in pause.asks.iter().zip(answers) {
            let Subject::Tool { approval_id: Some(id), .. } = &ask.subject else { continue };
            let approved = !answer.is_refusal();
            match verdicts.iter().find(|(known, _)| known == id) {
                Some((_, other)) if *other != approved => return Err(NotAnswered::SplitApproval),
                Some(_) => {}
                None => verdicts.push((id, approved)),
            }
        }
        for &(id, approved) in &verdicts {
            let Err(error) = io.perform(&routes::resolve_approval(id, approved)).await else { continue };
            // Someone with the right to may have decided it already.
            match io.read(&routes::approval_status(id), routes::parse_approval).await {
                Ok(false) if approved => return Err(NotAnswered::RecordedAsRejected),
                // A tool that is allowed can still be declined, as after an approval that the run did not get.
                Ok(_) => io.sleep(RIVAL_MS).await,
                Err(_) => return Err(NotAnswered::NotRecorded(error)),
            }
        }
        Ok(!verdicts.is_empty())
    }
}
