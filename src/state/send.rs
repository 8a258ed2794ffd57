//! The ways to start a run: a message, a retry, a regeneration, a rerun. And forking the session.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::follow::Opening;
use super::session::name_for;
use super::{Load, Session};
use crate::agno::media::Media;
use crate::agno::routes::{Continuation, MAX_FIELD_BYTES, SessionRef};
use crate::agno::session::parse_session_id;
use crate::agno::upload::Upload;
use crate::browser::clock::now;
use crate::model::TurnId;

impl Session {
    pub fn can_send(&self) -> bool {
        self.running.with(Option::is_none) && matches!(self.load.get(), Load::Blank | Load::Ready)
    }

    pub fn send_draft(self: &Rc<Self>) {
        let (text, files) = (self.draft.text.get_untracked(), self.draft.files.get_untracked());
        if text.trim().is_empty() && !files.is_empty() {
            self.problem.set(Some("Add a message: AgentOS does not take files alone.".into()));
        } else if !text.trim().is_empty() && self.send(text, files, true) {
            self.draft.set_text(String::new());
            self.draft.files.set(Vec::new());
        }
    }

    pub fn send_suggestion(self: &Rc<Self>, text: String) {
        self.send(text, Vec::new(), true);
    }

    /// Sends the same message again, as a new turn.
    pub fn retry(self: &Rc<Self>, turn: TurnId) {
        let (text, attachments) = self.message_of(turn);
        self.send(text, attachments.iter().filter_map(Upload::of_media).collect(), false);
    }

    fn message_of(&self, turn: TurnId) -> (String, Vec<Media>) {
        let turn = &self.live.peek()[turn];
        (turn.prompt.clone(), turn.attachments.clone())
    }

    /// False if it was refused here. If the server refuses it, `give_back` returns it to the composer.
    fn send(self: &Rc<Self>, text: String, files: Vec<Upload>, give_back: bool) -> bool {
        if !untrack(|| self.can_send()) {
            return false;
        }
        let options = self.draft.options.get_untracked();
        let too_long =
            (text.len() > MAX_FIELD_BYTES).then(|| "The message is over 1 MB. Attach it as a file instead.".into());
        let is_paused = self.live.peek().is_waiting();
        let would_wait =
            is_paused && untrack(|| self.app.catalog()).is_some_and(|catalog| catalog.config.waits_for_pauses);
        let blocked = would_wait
            .then(|| "Answer the paused run first. This server starts no other in the session until then.".into());
        if let Some(problem) = too_long.or(blocked).or(options.check().err()) {
            self.problem.set(Some(problem));
            return false;
        }
        if self.live.peek().turns().is_empty() {
            self.pending_name.replace(Some(name_for(&text)));
        }
        let call = self.target().start(&text, files.clone(), &options);
        let attachments = files.iter().map(Upload::media).collect();
        self.begin(text.clone(), attachments, call.clone().into(), move |session, turn, is_accepted| {
            session.wire.requests.borrow_mut().insert(turn, call);
            if !is_accepted && give_back {
                session.draft.give_back(text, files);
            } else if is_accepted && session.load.get_untracked() == Load::Blank {
                session.load.set(Load::Ready);
                session.draft.move_to(&session.client.address, &session.target().id);
                session.app.name_in_address(session);
            }
        });
        true
    }

    /// Runs `turn` again as a new turn. A regeneration takes its place.
    pub fn redo(self: &Rc<Self>, turn: TurnId, how: Continuation) {
        if self.is_busy() {
            return;
        }
        let replaces = matches!(how, Continuation::Regenerate);
        let call = self.target().continue_run(&self.live.peek().root(turn).wire_id, &how);
        let (text, attachments) = self.message_of(turn);
        self.begin(
            text,
            attachments,
            Opening { is_partial: replaces, ..call.into() },
            move |session, new, is_accepted| {
                if is_accepted && replaces {
                    session.live.update(|conversation| conversation.replace_turn(turn, new));
                }
            },
        );
    }

    fn begin(
        self: &Rc<Self>,
        text: String,
        attachments: Vec<Media>,
        opening: Opening,
        then: impl FnOnce(&Rc<Self>, TurnId, bool) + 'static,
    ) {
        self.problem.set(None);
        let turn = self.live.update(|conversation| conversation.begin_turn(self.entity(), text, attachments, now()));
        self.running.set(Some(turn));
        let session = Rc::clone(self);
        spawn_local(async move {
            let verdict = session.launch(turn, opening).await;
            if let Err(error) = &verdict {
                session.live.update(|conversation| conversation.remove_turn(turn));
                session.problem.set(error.as_ref().map(|error| format!("Not sent. {error}")));
            }
            then(&session, turn, verdict.is_ok());
        });
    }

    /// Copies the session on the server, and opens the copy.
    pub async fn fork(&self) {
        let target = self.target();
        match self.client.read(&target.fork(), parse_session_id).await {
            Ok(id) => {
                let name = format!("{} (fork)", self.entry().name);
                let _ = self.client.perform(&SessionRef { id: id.clone(), ..target.clone() }.rename(&name)).await;
                if self.is_current() {
                    self.app.go(untrack(|| self.app.route_to(Some(target.entity), Some(id))), false);
                }
                self.app.refresh_list();
            }
            Err(error) => self.problem.set(Some(format!("Not forked. {error}"))),
        }
    }
}
