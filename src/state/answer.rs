//! Answers a paused run, once.
//!
//! The server runs a tool twice if it is told twice, and starts a second run if the first has finished.
//! So this takes a lock across tabs, and reads the run again before it continues it.

use std::rc::Rc;

use super::Session;
use super::follow::Opening;

use crate::agno::pause::{Answer, Pause, Subject};
use crate::agno::routes::{self, Continuation};
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::browser::clock::Sleep;
use crate::browser::lock::Lock;
use crate::model::TurnId;

impl Session {
    /// The error is for the form to show.
    pub async fn answer(self: &Rc<Self>, turn: TurnId, answers: Vec<Answer>) -> Result<(), String> {
        let run_id = self.live.peek().root(turn).wire_id.clone();
        let asked = self.live.peek().open_pause(turn).map(|(_, pause)| pause.identity()).unwrap_or_default();
        let not_sent = |error: String| format!("Not sent. {error}");
        let Some(lock) = Lock::take(&format!("{run_id} {asked}")).await else {
            Sleep::new(1_000).await;
            self.sync().await;
            return Err("Another tab is answering this. If that tab was closed, try again in a minute or two.".into());
        };
        let stored =
            self.client.read(&self.target().run(&run_id), StoredRun::parse).await.map_err(|error| {
                match error.status() {
                    Some(404) => {
                        "The server has not stored this run, so it cannot go on. Give the agent or team a db.".into()
                    }
                    _ => not_sent(error.to_string()),
                }
            })?;
        if stored.status != StoredStatus::Paused || stored.pause.identity() != asked {
            self.sync().await;
            return Err("This was answered somewhere else, so your answer was not sent.".into());
        }
        self.record_approvals(&stored.pause, &answers).await?;
        if self.is_busy() {
            return Err("Another run is going on in this session. Answer when it has ended.".into());
        }
        let reply = stored.pause.reply(&answers);
        let call = self.target().continue_run(&run_id, &Continuation::Answer(reply.clone()));
        match self.launch(turn, Opening { answer: Some(reply), lock: Some(lock), ..call.into() }).await {
            Err(Some(error)) => Err(not_sent(error)),
            Ok(()) | Err(None) => Ok(()),
        }
    }

    /// Without this, the server's record of an approval stays pending for good.
    async fn record_approvals(&self, pause: &Pause, answers: &[Answer]) -> Result<(), String> {
        let mut verdicts: Vec<(&str, bool)> = Vec::new();
        for (ask, answer) in pause.asks.iter().zip(answers) {
            let Subject::Tool { approval_id: Some(id), .. } = &ask.subject else { continue };
            let approved = !matches!(answer, Answer::Confirm { approved: false, .. });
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
                Ok(recorded) if recorded == approved => {}
                Ok(true) => return Err("This is already recorded as approved. Approve it to go on.".into()),
                Ok(false) => return Err("This is already recorded as rejected. Reject it to go on.".into()),
                Err(_) => return Err(format!("The approval could not be recorded. {error}")),
            }
        }
        Ok(())
    }
}
