//! Answers a paused run, once.
//!
//! A plain AgentOS runs a tool twice if it is told twice, and starts a second run if the first has finished.
//! So this takes a lock across tabs, and the answer goes only to the very pause that the user saw.

use std::rc::Rc;

use super::Session;
use super::follow::{Delivery, Opening, Purpose};
use crate::agno::entity::Kind;
use crate::agno::form::MAX_FIELD_BYTES;
use crate::agno::options::Need;
use crate::agno::pause::{Answer, Pause, Subject};
use crate::agno::routes;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::browser::clock::Sleep;
use crate::browser::ids::uuid;
use crate::browser::lock::Lock;
use crate::model::TurnId;

const OVERTAKEN: &str = "This had been answered already, and the run went on with that answer.";
/// Time for whoever recorded an approval first to continue the run, if they are about to.
const RIVAL_MS: u32 = 1_500;

impl Session {
    /// `asked` is the identity of the pause that `answers` are for. The error is for the form to show.
    pub async fn answer(self: &Rc<Self>, turn: TurnId, asked: String, answers: Vec<Answer>) -> Result<(), String> {
        let run_id = self.live.peek().root(turn).wire_id.clone();
        let mut needs = self.needs_after_pause(turn);
        needs.retain(|_| !answers.iter().all(Answer::is_refusal));
        let options = self.options_for(&needs)?;
        let Some(lock) = Lock::take(&format!("{run_id} {asked}")).await else {
            self.reload();
            return Err("Another tab is answering this. If that tab was closed, try again in a moment.".into());
        };
        let stored = match self.client.read(&self.target().run(&run_id), StoredRun::parse).await {
            Ok(stored) => stored,
            Err(error) if error.is_missing() => {
                return Err(
                    "The server does not have this run, so it cannot go on. Its agent or team needs a db.".into()
                );
            }
            Err(error) => return Err(format!("Not sent. {error}")),
        };
        if stored.status != StoredStatus::Paused || stored.pause.identity() != asked {
            self.sync().await;
            return Err(OVERTAKEN.into());
        }
        let reply = stored.pause.reply(&answers);
        if reply.value.json().raw().len() > MAX_FIELD_BYTES {
            return Err("Not sent. With the call's arguments the answer is over 1 MB, which AgentOS refuses.".into());
        }
        self.record_approvals(&stored.pause, &answers).await?;
        if self.is_busy() {
            return Err("A run is going on in this session, so your answer was not sent.".into());
        }
        let call = self.target().answer(&run_id, &reply, &options);
        let purpose = Purpose::Answer { reply, asked, options, lock };
        match self.launch(turn, None, Opening { call, key: uuid(), purpose }).await {
            Delivery::Accepted | Delivery::Withdrawn => Ok(()),
            Delivery::Refused(why) => Err(format!("Not sent. {why}")),
            Delivery::Overtaken => {
                self.sync().await;
                Err(OVERTAKEN.into())
            }
            Delivery::Unknown(why) => Err(format!("It is not known whether your answer arrived. {why}")),
        }
    }

    fn needs_after_pause(&self, turn: TurnId) -> Vec<Need> {
        self.live.peek()[turn].needs.iter().copied().filter(|need| self.is_taken_after_pause(*need)).collect()
    }

    /// The options of `turn` that the server takes no more once it has paused, so that it goes on with the defaults.
    pub fn lost_at_pause(&self, turn: TurnId) -> Option<Need> {
        self.live.peek()[turn].needs.iter().copied().find(|need| !self.is_taken_after_pause(*need))
    }

    fn is_taken_after_pause(&self, need: Need) -> bool {
        (self.entity().kind == Kind::Workflow) == (need == Need::FactoryInput)
    }

    /// Without this, the server's record of an approval stays pending for good.
    async fn record_approvals(&self, pause: &Pause, answers: &[Answer]) -> Result<(), String> {
        let mut verdicts: Vec<(&str, bool)> = Vec::new();
        for (ask, answer) in pause.asks.iter().zip(answers) {
            let Subject::Tool { approval_id: Some(id), .. } = &ask.subject else { continue };
            let approved = !answer.is_refusal();
            match verdicts.iter().find(|(known, _)| known == id) {
                Some((_, other)) if *other != approved => {
                    return Err(
                        "The server keeps one approval for these calls. Approve them all or reject them all.".into()
                    );
                }
                Some(_) => {}
                None => verdicts.push((id, approved)),
            }
        }
        for (id, approved) in verdicts {
            let Err(error) = self.client.perform(&routes::resolve_approval(id, approved)).await else { continue };
            // Someone with the right to may have decided it already.
            match self.client.read(&routes::approval_status(id), routes::parse_approval).await {
                Ok(recorded) if recorded == approved => Sleep::new(RIVAL_MS).await,
                Ok(true) => return Err("This is already recorded as approved. Approve it to go on.".into()),
                Ok(false) => return Err("This is already recorded as rejected. Reject it to go on.".into()),
                Err(_) => return Err(format!("The approval could not be recorded. {error}")),
            }
        }
        Ok(())
    }
}
