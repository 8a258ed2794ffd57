//! Answering a paused run from its form.

use std::rc::Rc;

use super::Session;
use super::send::explain;
use crate::agno::entity::Kind;
use crate::agno::options::Need;
use crate::agno::pause::Answer;
use crate::model::TurnId;
use crate::runner::NotAnswered;

impl Session {
    /// `asked` is the identity of the pause that `answers` are for. The error is for the form to show.
    pub async fn answer(self: &Rc<Self>, turn: TurnId, asked: String, answers: Vec<Answer>) -> Result<(), String> {
        let mut needs = self.needs_after_pause(turn);
        needs.retain(|_| !answers.iter().all(Answer::is_refusal));
        let options = self.options_for(&needs)?;
        let Err(why) = self.runner().answer(turn, asked, &answers, options).await else { return Ok(()) };
        match why {
            NotAnswered::Locked => self.reload(),
            NotAnswered::Overtaken => self.sync().await,
            _ => {}
        }
        Err(in_words(why))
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
}

fn in_words(why: NotAnswered) -> String {
    let sentence = match why {
        NotAnswered::Locked => "Another tab is answering this. If that tab was closed, try again in a moment.",
        NotAnswered::NotStored => {
            "The server does not have this run, so it cannot go on. Its agent or team needs a db."
        }
        NotAnswered::Overtaken => "This had been answered already, and the run went on with that answer.",
        NotAnswered::TooLarge => "Not sent. With the call's arguments the answer is over 1 MB, which AgentOS refuses.",
        NotAnswered::Busy => "A run is going on in this session, so your answer was not sent.",
        NotAnswered::SplitApproval => {
            "The server keeps one approval for these calls. Approve them all or reject them all."
        }
        NotAnswered::RecordedAs { approved: true } => "This is already recorded as approved. Approve it to go on.",
        NotAnswered::RecordedAs { approved: false } => "This is already recorded as rejected. Reject it to go on.",
        NotAnswered::NotRecorded(error) => return format!("The approval could not be recorded. {error}"),
        NotAnswered::Undelivered(delivery) => {
            return explain(&delivery, "Not sent", "your answer arrived").unwrap_or_default();
        }
    };
    sentence.into()
}
