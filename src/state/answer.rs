//! Answering a paused run from its form.

use std::rc::Rc;

use super::Session;
use super::send::explain;
use crate::agno::entity::Kind;
use crate::agno::options::Need;
use crate::agno::pause::Answer;
use crate::model::TurnId;
use crate::runner::NotAnswered;
use crate::words::t;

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
        NotAnswered::Locked => t!(sending.another_tab_is_answering),
        NotAnswered::NotStored => {
            t!(sending.run_not_stored)
        }
        NotAnswered::Overtaken => t!(sending.answered_already),
        NotAnswered::TooLarge => t!(sending.answer_too_large),
        NotAnswered::Busy => t!(sending.answer_not_sent_busy),
        NotAnswered::SplitApproval => {
            t!(sending.one_approval_for_all)
        }
        NotAnswered::RecordedAsRejected => t!(sending.recorded_as_rejected),
        NotAnswered::NotRecorded(error) => return t!(sending.approval_could_not_be_recorded, error),
        NotAnswered::RecordedOnly(delivery) => {
            return explain(&delivery, t!(sending.recorded_only), t!(sending.answer_in_doubt)).unwrap_or_default();
        }
        NotAnswered::Undelivered(delivery) => {
            return explain(&delivery, t!(sending.not_sent), t!(sending.answer_in_doubt)).unwrap_or_default();
        }
    };
    sentence.into()
}
