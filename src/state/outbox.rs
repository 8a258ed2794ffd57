//! A message from the moment that it leaves the composer until the server is known to have it.
//!
//! Where that cannot be known yet, it is back in the composer, and is taken out again if history shows it.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::attachments::{Attachment, Shelved};
use super::draft::forget_lasting_text;
use super::{App, Catalog, Session};
use crate::agno::address::Address;
use crate::agno::entity::EntityRef;
use crate::agno::stored::StoredRun;
use crate::browser::clock::now;
use crate::browser::storage::Area;
use crate::words::t;

const KEY: &str = "outbox";
/// For so long, a request may still be on its way.
const TRAVEL_MS: f64 = 3_000.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outgoing {
    pub server: Address,
    pub session_id: String,
    pub entity: EntityRef,
    pub key: String,
    pub text: String,
    pub files: Vec<Shelved>,
    /// Where the lasting copy of its text is.
    pub draft_key: String,
    /// Earlier runs with the same prompt.
    pub namesakes: Vec<String>,
    /// It is the one that would make the session.
    pub is_first: bool,
    pub sent_at: f64,
    pub state: Whereabouts,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Whereabouts {
    UnderWay,
    /// Back in the composer, until the server can be asked.
    Unknown,
    /// Back in the composer. History did not show it, though a slow proxy may deliver it yet.
    NotFound,
}

fn stored() -> Vec<Outgoing> {
    Area::Tab.get(KEY).unwrap_or_default()
}

impl App {
    /// Settles the messages that were under way when the page was reloaded.
    pub(super) fn open_outbox(self, catalog: &Catalog) {
        let is_open = |sent: &Outgoing| sent.server == catalog.address && sent.state != Whereabouts::NotFound;
        for sent in stored().into_iter().filter(is_open) {
            self.stored_session(catalog, sent.session_id, sent.entity).reload();
        }
    }
}

impl Session {
    pub(super) fn set_outgoing(&self, outgoing: Option<Outgoing>) {
        let mut all = stored();
        all.retain(|sent| !self.is_for(sent));
        all.extend(outgoing.clone());
        if all.is_empty() {
            Area::Tab.remove(KEY)
        } else {
            Area::Tab.set(KEY, &all)
        }
        self.is_unconfirmed.set(outgoing.as_ref().is_some_and(|sent| sent.state == Whereabouts::Unknown));
        self.outgoing.replace(outgoing);
    }

    fn is_for(&self, sent: &Outgoing) -> bool {
        sent.server == self.client.address && sent.session_id == self.target.borrow().id
    }

    pub(super) fn restore_outgoing(&self) {
        let Some(sent) = stored().into_iter().find(|sent| self.is_for(sent)) else { return };
        self.set_outgoing(Some(sent.clone()));
        if sent.state == Whereabouts::UnderWay {
            self.draft.shelved.borrow_mut().extend(sent.files);
            self.take_back(Vec::new(), Whereabouts::Unknown);
        }
    }

    /// Puts the message that was under way back in the composer.
    pub(super) fn take_back(&self, files: Vec<Attachment>, state: Whereabouts) {
        let Some(sent) = self.outgoing.take() else { return };
        // After a reload the composer may have the lasting copy already.
        if self.draft.text.get_untracked() != sent.text {
            self.draft.prepend(&sent.text);
        }
        self.draft.change_files(|attached| drop(attached.splice(..0, files)));
        self.set_outgoing(Some(Outgoing { state, ..sent }));
    }

    pub(super) fn confirm_outgoing(&self) {
        let Some(sent) = self.outgoing.take() else { return };
        let typed = self.draft.text.get_untracked();
        let since = typed.strip_prefix(&sent.text).filter(|since| since.is_empty() || since.starts_with("\n\n"));
        if let Some(since) = since.filter(|_| sent.state != Whereabouts::UnderWay) {
            self.draft.set_text(since.trim_start_matches('\n').to_owned());
            self.problem.set(None);
        }
        forget_lasting_text(&sent.draft_key, &sent.text);
        forget_lasting_text(&self.draft.key(), &sent.text);
        sent.files.iter().for_each(|file| self.draft.remove_file(&file.id));
        self.set_outgoing(None);
    }

    /// Says what history shows of a message that got no reply.
    pub(super) fn settle_outgoing(self: &Rc<Self>, rows: &[StoredRun]) {
        let Some(sent) = self.outgoing.borrow().clone() else { return };
        if rows.iter().any(|row| row.answers(&sent.text, &sent.namesakes)) {
            return self.confirm_outgoing();
        }
        if sent.state != Whereabouts::Unknown {
            return;
        }
        let still_to_travel = sent.sent_at + TRAVEL_MS - now();
        if (0.0..=TRAVEL_MS).contains(&still_to_travel) {
            let session = Rc::clone(self);
            Timeout::new(still_to_travel as u32 + 1, move || session.reload()).forget();
            return;
        }
        self.problem.set(Some(match self.lists_running_runs() {
            true => t!(sending.not_sent_no_record).into(),
            false => t!(sending.may_have_begun).into(),
        }));
        self.set_outgoing(Some(Outgoing { state: Whereabouts::NotFound, ..sent.clone() }));
        if sent.is_first && rows.is_empty() {
            self.app.return_to_new_chat(self);
        }
    }
}
