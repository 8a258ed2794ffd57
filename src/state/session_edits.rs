//! Renaming and deleting sessions, and keeping each place that shows one in step.

use leptos::prelude::*;

use super::draft::Draft;
use super::tabs::tell_of_change;
use super::{App, Session};
use crate::agno::address::Address;
use crate::agno::entity::EntityRef;
use crate::agno::error::ApiError;
use crate::agno::routes::{self, SessionRef};
use crate::agno::session::SessionEntry;

impl App {
    /// The session on screen, which is listed however old it is.
    pub fn open_entry(self) -> Option<SessionEntry> {
        self.sessions.current.get()?.listing.get()
    }

    pub(super) fn list_as_latest(self, session: &Session) {
        let entry = session.entry();
        let is_in_scope = self.list.scope.get_untracked().is_none_or(|entity| entity == entry.entity);
        if is_in_scope && self.connection.address.get_untracked().as_ref() == Some(&session.client.address) {
            self.list.add(vec![entry]);
        }
    }

    pub(super) fn note_name(self, server: &Address, id: &str, name: &str) {
        let rename = |entry: &mut SessionEntry| name.clone_into(&mut entry.name);
        self.marks.rename(server, id, name);
        self.list.change(|all| all.iter_mut().filter(|entry| entry.id == id).for_each(rename));
        if let Some(session) = self.sessions.find(server, id) {
            session.listing.update(|listing| listing.iter_mut().for_each(rename));
        }
        // A reply that is under way would bring the old name back.
        self.list.refresh();
        tell_of_change(server, id);
    }

    pub async fn rename_session(self, entry: SessionEntry, name: String) -> Result<(), ApiError> {
        let client = self.current_client()?;
        let open = self.sessions.find(&client.address, &entry.id);
        if let Some(session) = open.as_ref().filter(|session| session.is_busy()) {
            session.pending_name.replace(Some(name.clone()));
        } else {
            let entity = EntityRef { kind: entry.filed_as, ..entry.entity };
            let session = SessionRef { id: entry.id.clone(), entity, db_id: entry.db_id };
            client.perform(&session.rename(&name)).await.inspect_err(|_| self.list.refresh())?;
            open.inspect(|session| drop(session.pending_name.take()));
        }
        self.note_name(&client.address, &entry.id, &name);
        Ok(())
    }

    /// Only what the server has deleted leaves the list.
    pub async fn delete_sessions(self, mut doomed: Vec<SessionEntry>) -> Result<(), ApiError> {
        let client = self.current_client()?;
        let mut outcome = Ok(());
        while let Some(db_id) = doomed.first().map(|entry| entry.db_id.clone()).filter(|_| outcome.is_ok()) {
            let batch: Vec<_> = doomed.extract_if(.., |entry| entry.db_id == db_id).collect();
            outcome = client.perform(&routes::delete_sessions(db_id.as_deref(), &batch)).await;
            for SessionEntry { id, .. } in batch {
                if outcome.is_ok() {
                    self.forget_session(&client.address, &id);
                }
                tell_of_change(&client.address, &id);
            }
        }
        self.list.refresh();
        outcome
    }

    fn forget_session(self, server: &Address, id: &str) {
        self.list.change(|all| all.retain(|entry| entry.id != id));
        self.marks.forget(server, id);
        self.sessions.forget(server, id);
        Draft::forget(server, id);
        let route = self.route.get_untracked();
        if route.session.as_deref() == Some(id) {
            self.replace_route(untrack(|| self.route_to(route.entity, None)));
        }
    }
}
