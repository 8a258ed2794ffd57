//! Brings a session in line with what the server has stored.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::later::READING;
use super::{Load, Session};
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::event::{Event, EventKind};
use crate::agno::routes::SessionRef;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::browser::clock::{Sleep, now};
use crate::browser::pieces::NOT_LOADED;
use crate::model::{Conversation, Status, StoredTurn, TurnId};

/// A run's row can be written a moment after its last event.
const WAITS_FOR_ROW_MS: [u32; 3] = [0, 300, 1_200];

impl Session {
    pub fn reload(self: &Rc<Self>) {
        if self.is_busy() || self.load.get_untracked() == Load::Blank {
            return;
        }
        if self.load.get_untracked() != Load::Ready {
            self.load.set(Load::Loading);
        }
        let session = Rc::clone(self);
        spawn_local(async move {
            match READING.load().await {
                Some(reading) => (reading.sync)(session).await,
                None => session.load.set(Load::Failed(NOT_LOADED.into())),
            }
        });
    }

    pub(super) async fn sync(self: &Rc<Self>) {
        let rows = self.find_rows().await;
        let is_first = self.load.get_untracked() != Load::Ready;
        let rows = match rows {
            _ if self.is_busy() => return,
            Ok(rows) => rows,
            Err(error) if is_first && error.status() == Some(404) => {
                self.app.mark_idle(self, false);
                return self.load.set(Load::Failed(
                    "The server has no such session. It may have been deleted, or its agent may have no db.".into(),
                ));
            }
            Err(error) if is_first => return self.load.set(Load::Failed(error.to_string())),
            Err(_) => return,
        };
        let entity = self.entity();
        let running = self.live.update(|conversation| merge(conversation, rows, &entity, self.is_v3));
        self.load.set(Load::Ready);
        match running {
            Some(turn) => self.resume(turn),
            None => {
                self.app.mark_idle(self, self.app.marks.is_live(self));
                self.save_name().await;
            }
        }
    }

    async fn rows(&self, target: &SessionRef) -> Result<Vec<StoredRun>, ApiError> {
        let body = self.client.download(&target.history()).await?;
        str::from_utf8(&body).ok().and_then(StoredRun::parse_list).ok_or(ApiError::Foreign { status: 200 })
    }

    /// An address may name a session without its entity, and then its rows tell.
    async fn find_rows(&self) -> Result<Vec<StoredRun>, ApiError> {
        let target = self.target();
        let catalog = self.app.connection.catalog.get_untracked().filter(|_| target.entity.id.is_empty());
        let Some(catalog) = catalog else { return self.rows(&target).await };
        let mut outcome = Err(ApiError::from_reply(404, ""));
        let others = Kind::ALL.into_iter().filter(|kind| *kind != target.entity.kind);
        for kind in [target.entity.kind].into_iter().chain(others) {
            for db_id in catalog.databases(None) {
                let guess = SessionRef { id: target.id.clone(), entity: EntityRef { kind, id: String::new() }, db_id };
                outcome = self.rows(&guess).await;
                let mut roots = outcome.iter().flatten().rev().filter(|row| row.origin.parent_run_id.is_none());
                if let Some(entity) = roots.find_map(|row| row.origin.entity.clone()) {
                    self.target.replace(SessionRef { entity, ..guess });
                    self.app.name_in_address(self);
                    return outcome;
                }
            }
        }
        outcome
    }

    /// After a stream: takes from history whatever the stream did not tell.
    pub(super) async fn reconcile(&self, turn: TurnId, is_partial: bool) {
        let run_id = self.live.peek().root(turn).wire_id.clone();
        let lacks_question = self.live.peek().open_pause(turn).is_some_and(|(_, pause)| pause.asks.is_empty());
        let lacks_end = self.live.peek().root(turn).status.is_active();
        if run_id.is_empty() || !(is_partial || lacks_question || lacks_end) {
            return;
        }
        for wait in WAITS_FOR_ROW_MS {
            Sleep::new(wait).await;
            let Ok(rows) = self.rows(&self.target()).await else { return };
            let stored = StoredTurn::group(rows).into_iter().find(|stored| stored.root.origin.run_id == run_id);
            if let Some(stored) = stored.filter(|stored| stored.root.status != StoredStatus::Running) {
                return self.live.update(|conversation| adopt(conversation, turn, stored, is_partial));
            }
        }
    }

    pub(super) async fn save_name(&self) {
        let Some(name) = self.pending_name.borrow().clone() else { return };
        // Without it the server shows the first message as the name, so a failure loses little.
        if self.client.perform(&self.target().rename(&name)).await.is_ok() {
            self.pending_name.borrow_mut().take_if(|pending| *pending == name);
        }
    }
}

/// Adds the turns that are new, and keeps those that history does not list yet. Returns the turn to resume.
fn merge(
    conversation: &mut Conversation,
    rows: Vec<StoredRun>,
    entity: &EntityRef,
    can_resume: bool,
) -> Option<TurnId> {
    let is_empty = conversation.turns().is_empty();
    let known =
        |conversation: &Conversation, row: &StoredRun| conversation.find_turn(&row.origin.run_id).filter(|_| !is_empty);
    for replaced in rows.iter().filter(|row| row.status == StoredStatus::Regenerated) {
        known(conversation, replaced).inspect(|turn| conversation.remove_turn(*turn));
    }
    let mut running = Vec::new();
    for stored in StoredTurn::group(rows) {
        let is_running = stored.root.status == StoredStatus::Running;
        let turn = match if is_empty { None } else { known(conversation, &stored.root) } {
            Some(turn) if is_running => turn,
            Some(turn) => {
                adopt(conversation, turn, stored, false);
                turn
            }
            None => conversation.add_stored(stored, entity),
        };
        let may_go_on =
            matches!(conversation.root(turn).status, Status::Running | Status::Paused | Status::Interrupted);
        running.extend((is_running && may_go_on).then_some(turn));
    }
    let resumed = running.pop_if(|_| can_resume);
    for turn in running {
        conversation.close(turn, Status::Interrupted, conversation.root(turn).span.start);
    }
    resumed.inspect(|turn| conversation.apply(*turn, Event::new(Default::default(), EventKind::Continued), now()))
}

/// What was watched is kept where it can be: it has exact times, and a run that broke off is stored with less text.
fn adopt(conversation: &mut Conversation, turn: TurnId, stored: StoredTurn, is_partial: bool) {
    let own = |kind| Event::new(Default::default(), kind);
    let asked = conversation.open_pause(turn).map(|(_, pause)| pause.identity());
    let is_bare_failure = stored.root.status == StoredStatus::Failed && stored.root.events.is_empty();
    let stored_ask = stored.root.pause.identity();
    match (&conversation.root(turn).status, stored.root.status) {
        _ if is_partial && stored.root.status != StoredStatus::Cancelled && !is_bare_failure => {
            conversation.restore(turn, stored)
        }
        (Status::Paused, StoredStatus::Paused) if asked.as_deref() == Some("") => {
            conversation.apply(turn, own(EventKind::Paused(stored.root.pause)), now());
        }
        (Status::Paused, StoredStatus::Paused) if asked == Some(stored_ask) => {}
        (Status::Completed | Status::Failed(_), _) => {}
        // A replica that died stored none of what it had sent.
        (Status::Running, _) if is_bare_failure && !conversation.root(turn).parts.is_empty() => {
            conversation.apply(turn, own(EventKind::Failed(stored.root.outcome.output.text)), now());
        }
        (Status::Paused, _) | (_, StoredStatus::Completed | StoredStatus::Paused | StoredStatus::Failed) => {
            conversation.restore(turn, stored);
        }
        // Nothing of it was watched.
        _ if conversation.root(turn).parts.is_empty() => conversation.restore(turn, stored),
        _ => {}
    }
}
