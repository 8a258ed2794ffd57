//! Brings a session in line with what the server has stored.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::deferred::READING;
use super::{Load, Session};
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::routes::SessionRef;
use crate::agno::stored::StoredRun;
use crate::model::Unfinished;
use crate::words::t;

impl Session {
    pub fn reload(self: &Rc<Self>) {
        if self.is_busy() {
            return self.is_sync_due.set(true);
        }
        match self.load.get_untracked() {
            Load::Blank => return,
            Load::Failed(_) => self.load.set(Load::Loading),
            Load::Loading | Load::Ready => {}
        }
        let session = Rc::clone(self);
        spawn_local(async move {
            match READING.load().await {
                Some(reading) => (reading.sync)(session).await,
                None => session.load.set(Load::Failed(t!(common.part_not_loaded).into())),
            }
        });
    }

    /// Replies to the reads of history that are under way would put back what is no longer so.
    pub(super) fn outdate_reads(&self) -> u64 {
        self.revision.update(|revision| revision + 1);
        self.revision.get()
    }

    pub(super) async fn sync(self: &Rc<Self>) {
        let revision = self.outdate_reads();
        let rows = self.find_rows().await;
        if self.is_busy() {
            return self.is_sync_due.set(true);
        }
        if self.revision.get() != revision || self.load.get_untracked() == Load::Blank {
            return;
        }
        let is_first = self.load.get_untracked() != Load::Ready;
        // What this tab began may not be stored yet, and an agent without a database stores nothing.
        let may_be_unstored = !self.was_stored.get() && (!is_first || self.outgoing.borrow().is_some());
        match rows {
            Ok(rows) => {
                self.was_stored.set(true);
                self.take_rows(rows).await;
            }
            Err(error) if error.is_missing() && may_be_unstored => self.take_rows(Vec::new()).await,
            Err(error) if error.is_missing() => self.show_as_gone(),
            Err(error) if is_first => self.load.set(Load::Failed(error.to_string())),
            Err(error) => self.staleness.set(Some(error.to_string())),
        }
    }

    async fn take_rows(self: &Rc<Self>, rows: Vec<StoredRun>) {
        self.staleness.set(None);
        self.load.set(Load::Ready);
        self.settle_outgoing(&rows);
        if let Some(first) = rows.iter().find(|row| row.is_top_level()) {
            self.user_id.replace(first.user_id.clone());
        }
        let now = self.client.clock.now();
        match self.live.update(|conversation| conversation.merge(rows, &self.entity(), self.is_v3, now)) {
            Some(Unfinished::Run(turn)) => self.resume(turn, None),
            Some(Unfinished::Regeneration(old, source)) => {
                // It shows once its stream proves that it is going on.
                let turn = self.live.update(|conversation| {
                    let turn = conversation.begin_regeneration(old, *source, now);
                    conversation.remove_turn(turn);
                    turn
                });
                self.resume(turn, Some(old));
            }
            None => {
                self.app.mark_idle(self, self.app.marks.is_live(self));
                self.save_name().await;
            }
        }
        if self.was_stored.get() {
            self.describe().await;
        }
    }

    pub(super) fn show_as_gone(&self) {
        self.live.update(|conversation| {
            conversation.turns().to_vec().into_iter().for_each(|it| conversation.remove_turn(it))
        });
        self.listing.set(None);
        self.staleness.set(None);
        self.app.marks.forget(&self.client.address, &self.target().id);
        self.load.set(Load::Failed(t!(sending.server_has_no_such_session).into()));
    }

    /// An address may name a session without its entity, and then its rows tell.
    async fn find_rows(self: &Rc<Self>) -> Result<Vec<StoredRun>, ApiError> {
        let target = self.target();
        let catalog = self.app.connection.catalog.get_untracked().filter(|_| target.entity.id.is_empty());
        let Some(catalog) = catalog else { return self.runner().rows(&target.history()).await };
        let mut outcome = Ok(Vec::new());
        let others = Kind::ALL.into_iter().filter(|kind| *kind != target.entity.kind);
        for kind in [target.entity.kind].into_iter().chain(others) {
            for db_id in catalog.databases(None) {
                let guess = SessionRef { id: target.id.clone(), entity: EntityRef { kind, id: String::new() }, db_id };
                outcome = match self.runner().rows(&guess.history()).await {
                    Err(error) if !error.is_missing() => return Err(error),
                    outcome => outcome,
                };
                let mut roots = outcome.iter().flatten().rev().filter(|row| row.is_top_level());
                if let Some(entity) = roots.find_map(|row| row.origin.entity.clone()) {
                    self.target.replace(SessionRef { entity, ..guess });
                    self.app.name_in_address(self);
                    return outcome;
                }
            }
        }
        outcome
    }

    pub(super) async fn save_name(&self) {
        let Some(name) = self.pending_name.borrow().clone() else { return };
        // Without it the server shows the first message as the name, so a failure loses little.
        if self.client.perform(&self.target().rename(&name)).await.is_ok() {
            self.pending_name.borrow_mut().take_if(|pending| *pending == name);
            self.app.note_name(&self.client.address, &self.target().id, &name);
        }
    }
}
