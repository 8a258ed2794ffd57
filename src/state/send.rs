//! Sending a message: the draft, a suggestion, or an earlier turn's again.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::attachments::Attachment;
use super::deferred::READING;
use super::outbox::{Outgoing, Whereabouts};
use super::session::name_for;
use super::{Load, Session};
use crate::agno::entity::Kind;
use crate::agno::form::MAX_FIELD_BYTES;
use crate::agno::media::{Media, MediaSource};
use crate::agno::options::{Need, RunOptions};
use crate::agno::upload::Upload;
use crate::browser::clock::now;
use crate::browser::ids::uuid;
use crate::model::TurnId;
use crate::runner::{Delivery, Message};
use crate::words::t;

impl Session {
    pub fn can_send(&self) -> bool {
        self.running.with(Option::is_none) && matches!(self.load.get(), Load::Blank | Load::Ready)
    }

    pub fn send_draft(self: &Rc<Self>) {
        self.send_when_loaded(None);
    }

    pub fn send_suggestion(self: &Rc<Self>, text: String) {
        self.send_when_loaded(Some(text));
    }

    fn send_when_loaded(self: &Rc<Self>, suggestion: Option<String>) {
        let session = Rc::clone(self);
        spawn_local(async move {
            match READING.load().await {
                Some(reading) => (reading.send)(&session, suggestion),
                None => session.problem.set(Some(t!(sending.not_sent_because, why = t!(common.part_not_loaded)))),
            }
        });
    }

    pub(super) fn send_now(self: &Rc<Self>, suggestion: Option<String>) {
        if let Some(text) = suggestion {
            if let Some(options) = self.check_message(&text, &[]) {
                self.send_new(text, Vec::new(), &options);
            }
            return;
        }
        let text = self.draft.text.get_untracked();
        let files = self.draft.files.get_untracked();
        if self.draft.reading.get_untracked() > 0 {
            self.draft.is_send_due.set(true);
        } else if text.trim().is_empty() && !files.is_empty() {
            self.problem.set(Some(t!(sending.files_need_a_message).into()));
        } else if !text.trim().is_empty()
            && let Some(options) = self.check_message(&text, &[])
        {
            self.draft.hand_over();
            self.send_new(text, files, &options);
        }
    }

    /// Sends the message of `turn` as a new turn, to the entity as it is now.
    pub async fn send_again(self: &Rc<Self>, turn: TurnId) {
        let (text, attachments, needs) = {
            let turn = &self.live.peek()[turn];
            (turn.prompt.clone(), turn.attachments.clone(), turn.needs.clone())
        };
        let mut files = Vec::new();
        for media in &attachments {
            match self.fetch_attachment(media).await {
                Some(file) => files.push(file),
                None => return self.problem.set(Some(t!(sending.not_sent_file_lost, name = media.name))),
            }
        }
        let Some(options) = self.check_message(&text, &needs) else { return };
        let mut call = self.target().start(&text, files.clone(), &options);
        // So the model starts as it did the first time. No request can leave out only some of the history.
        if self.runner().namesakes(&text).len() == self.live.peek().turns().len()
            && self.entity().kind != Kind::Workflow
        {
            call = call.without_history();
        }
        let message = Message { text, files, call, needs: options.needs(), key: uuid(), is_repeat: false };
        if let Some(problem) = explain(&self.begin(message).await, t!(sending.not_sent), t!(sending.arrival_in_doubt)) {
            self.problem.set(Some(problem));
        }
    }

    async fn fetch_attachment(&self, media: &Media) -> Option<Upload> {
        let MediaSource::Stored(key) = &media.source else { return Upload::of_media(media) };
        let bytes = self.client.download(&self.target().media(key)).await.ok()?;
        Upload::of_media(&Media { source: MediaSource::Bytes(bytes.into()), ..media.clone() })
    }

    /// The run options to send. The error says what the user must change in them.
    pub(super) fn options_for(&self, needs: &[Need]) -> Result<RunOptions, String> {
        let mut options = self.draft.options.get_untracked();
        let objects = [
            (t!(common.session_state), &options.session_state),
            (t!(common.dependencies), &options.dependencies),
            (t!(common.factory_input), &options.factory_input),
        ];
        for (option, text) in objects {
            RunOptions::check_object(text).map_err(|error| t!(sending.not_a_json_object, option, error))?;
        }
        if let Some(missing) = needs.iter().find(|need| !options.needs().contains(need)) {
            let what = missing.word();
            return Err(t!(sending.option_needed, what));
        }
        match self.owner() {
            Some(owner) if options.user_id.trim().is_empty() => options.user_id = owner,
            Some(owner) if options.user_id.trim() != owner && !self.has_jwt() => {
                return Err(t!(sending.other_users_session, owner));
            }
            _ => {}
        }
        Ok(options)
    }

    /// The server takes the user from such a token, whatever the request says.
    fn has_jwt(&self) -> bool {
        (self.client.token)().split('.').count() == 3
    }

    /// The options to send `text` with. `None` if it cannot be sent, and the composer then says why.
    fn check_message(&self, text: &str, needs: &[Need]) -> Option<RunOptions> {
        if !untrack(|| self.can_send()) {
            return None;
        }
        let waits_for_pauses = untrack(|| self.app.catalog()).is_some_and(|catalog| catalog.config.waits_for_pauses());
        let checked = if text.len() > MAX_FIELD_BYTES {
            Err(t!(sending.message_too_large).into())
        } else if waits_for_pauses && self.live.peek().is_waiting() {
            Err(t!(sending.answer_paused_run_first).into())
        } else {
            self.options_for(needs)
        };
        self.problem.set(checked.as_ref().err().cloned());
        checked.ok()
    }

    fn send_new(self: &Rc<Self>, text: String, files: Vec<Attachment>, options: &RunOptions) {
        let earlier = self.outgoing.take().filter(|sent| sent.text == text);
        let is_repeat = earlier.is_some();
        let is_blank = self.load.get_untracked() == Load::Blank;
        let sent = Outgoing {
            server: self.client.address.clone(),
            session_id: self.target().id,
            entity: self.entity(),
            is_first: is_blank || earlier.as_ref().is_some_and(|sent| sent.is_first),
            key: earlier.map_or_else(uuid, |sent| sent.key),
            text: text.clone(),
            files: files.iter().map(Attachment::shelved).collect(),
            draft_key: self.draft.key(),
            namesakes: self.runner().namesakes(&text),
            sent_at: now(),
            state: Whereabouts::UnderWay,
        };
        if sent.is_first {
            self.pending_name.replace(Some(name_for(&text)));
        }
        self.set_outgoing(Some(sent.clone()));
        let uploads: Vec<_> = files.iter().map(|file| file.upload.clone()).collect();
        let call = self.target().start(&text, uploads.clone(), options);
        let delivery =
            self.begin(Message { text, files: uploads, call, needs: options.needs(), key: sent.key, is_repeat });
        if is_blank {
            self.app.leave_new_chat(self);
        }
        let session = Rc::clone(self);
        spawn_local(async move {
            match delivery.await {
                Delivery::Accepted => session.confirm_outgoing(),
                Delivery::Unknown(_) => {
                    session.take_back(files, Whereabouts::Unknown);
                    session.reload();
                }
                not_sent => {
                    session.take_back(files, Whereabouts::NotFound);
                    if let Some(problem) = explain(&not_sent, t!(sending.not_sent), t!(sending.arrival_in_doubt)) {
                        session.problem.set(Some(problem));
                    }
                    if sent.is_first {
                        session.app.return_to_new_chat(&session);
                    }
                }
            }
        });
    }

    fn begin(self: &Rc<Self>, message: Message) -> impl Future<Output = Delivery> + use<> {
        let call = message.call.clone();
        let (turn, delivery) = self.runner().send(message);
        self.wire.requests.borrow_mut().insert(turn, call);
        delivery
    }
}

/// `None` where there is nothing to tell. The cause follows the sentence `not_done` or `in_doubt`.
pub(super) fn explain(delivery: &Delivery, not_done: &str, in_doubt: &str) -> Option<String> {
    match delivery {
        Delivery::Refused(error) => Some(format!("{not_done} {error}")),
        Delivery::NotStarted => Some(format!("{not_done} {}", t!(common.part_not_loaded))),
        Delivery::Unknown(error) => Some(format!("{in_doubt} {error}")),
        Delivery::Accepted | Delivery::Overtaken | Delivery::Withdrawn => None,
    }
}
