//! The stored sessions of the current server, a page at a time.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::draft::Draft;
use super::{App, Session};
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::routes::{self, SessionRef};
use crate::agno::session::{SessionEntry, SessionPage, SessionQuery};
use crate::browser::clock::{self, Sleep};

const TYPING_PAUSE_MS: u32 = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ListPhase {
    #[default]
    Loading,
    Ready,
    Failed(String),
}

#[derive(Clone, Copy, Default)]
pub struct SessionList {
    pub phase: RwSignal<ListPhase>,
    pub filter: RwSignal<String>,
    /// Latest first. Pages of the list, and what searches have found.
    entries: RwSignal<Vec<SessionEntry>>,
    /// The pages that come next.
    next: RwSignal<Vec<SessionQuery>>,
    /// Replies for an earlier server or entity are dropped.
    generation: StoredValue<u64>,
}

impl SessionList {
    /// The server searches only names that were set, so the rest are matched here.
    pub fn matching(self) -> Vec<SessionEntry> {
        let wanted = self.filter.with(|filter| filter.trim().to_lowercase());
        self.entries.with(|all| {
            all.iter()
                .filter(|entry| wanted.is_empty() || entry.name.to_lowercase().contains(&wanted))
                .cloned()
                .collect()
        })
    }

    pub fn has_more(self) -> bool {
        !self.next.with(Vec::is_empty)
    }

    pub(super) fn find(self, id: &str) -> Option<SessionEntry> {
        self.entries.with_untracked(|all| all.iter().find(|entry| entry.id == id).cloned())
    }

    fn add(self, new: Vec<SessionEntry>) {
        self.entries.update(|all| {
            all.retain(|entry| new.iter().all(|other| other.id != entry.id));
            // From the last, so that sessions of one second keep the server's order.
            for entry in new.into_iter().rev() {
                let time = clock::parse(&entry.updated_at);
                all.insert(all.partition_point(|other| clock::parse(&other.updated_at) > time), entry);
            }
        });
    }
}

impl App {
    /// The entity that the list is narrowed to.
    pub fn list_scope(self) -> Option<EntityRef> {
        self.route.with(|route| route.entity.clone()).filter(|entity| !entity.id.is_empty())
    }

    pub(super) fn keep_list_current(self) {
        let scope = Memo::new(move |_| (self.connection.address.get(), self.list_scope()));
        Effect::new(move |before| {
            self.connection.catalog.track();
            if before != Some(scope.get()) {
                self.list.entries.set(Vec::new());
            }
            self.refresh_list();
            scope.get()
        });
        Effect::new(move || {
            let name = self.list.filter.get();
            scope.track();
            spawn_local(async move {
                Sleep::new(TYPING_PAUSE_MS).await;
                if self.list.filter.get_untracked() == name && !name.trim().is_empty() {
                    self.fetch_pages(self.first_pages(untrack(|| self.list_scope()), Some(name.trim())), false).await;
                }
            });
        });
    }

    pub fn refresh_list(self) {
        self.list.generation.update_value(|generation| *generation += 1);
        self.list.next.set(Vec::new());
        spawn_local(self.fetch_pages(self.first_pages(untrack(|| self.list_scope()), None), true));
    }

    pub fn load_more_sessions(self) {
        spawn_local(self.fetch_pages(self.list.next.get_untracked(), false));
    }

    /// The latest sessions of every entity, or those with this in their name. Lists that fail are left out.
    pub async fn search_sessions(self, name: Option<&str>) -> Vec<SessionEntry> {
        let mut found = Vec::new();
        for query in self.first_pages(None, name) {
            let Ok(client) = self.current_client() else { break };
            let page = client.read(&routes::sessions(&query), |body| SessionPage::parse(body, &query)).await;
            found.extend(page.into_iter().flat_map(|page| page.entries));
        }
        found
    }

    fn first_pages(self, scope: Option<EntityRef>, name: Option<&str>) -> Vec<SessionQuery> {
        let Some(catalog) = self.connection.catalog.get_untracked() else { return Vec::new() };
        let kinds = match &scope {
            Some(entity) => vec![Some(entity.kind)],
            None if catalog.is_v3() => vec![None],
            None => Kind::ALL.map(Some).to_vec(),
        };
        let entity_id = scope.as_ref().map(|entity| entity.id.clone());
        let query = |db_id: &Option<String>, kind| SessionQuery {
            kind,
            entity_id: entity_id.clone(),
            db_id: db_id.clone(),
            name: name.map(Into::into),
            page: 1,
        };
        catalog
            .databases(scope.as_ref())
            .iter()
            .flat_map(|db_id| kinds.iter().map(|kind| query(db_id, *kind)))
            .collect()
    }

    async fn fetch_pages(self, queries: Vec<SessionQuery>, replace: bool) {
        let (list, Some(server)) = (self.list, self.connection.address.get_untracked()) else { return };
        let (client, generation, asked_at) = (self.client(server), list.generation.get_value(), clock::now());
        list.phase.set(ListPhase::Loading);
        let fetch = async |query| client.read(&routes::sessions(query), |body| SessionPage::parse(body, query)).await;
        let pages = futures::future::join_all(queries.iter().map(&fetch)).await;
        if list.generation.get_value() != generation || queries.is_empty() {
            return;
        }
        let failure = pages.iter().find_map(|page| page.as_ref().err()).map(ApiError::to_string);
        if replace && failure.is_none() {
            // A run that ended after the request went out may not be in the reply.
            list.entries.update(|all| all.retain(|entry| clock::parse(&entry.updated_at) >= asked_at));
        }
        for (query, page) in queries.iter().zip(pages) {
            let Ok(page) = page else { continue };
            list.add(page.entries);
            list.next.update(|next| {
                next.retain(|other| other != query && other.name.is_none());
                next.extend(page.next);
            });
        }
        list.phase.set(failure.map_or(ListPhase::Ready, ListPhase::Failed));
    }

    pub(super) fn list_as_latest(self, session: &Session) {
        let entry = session.entry();
        let is_in_scope = untrack(|| self.list_scope()).is_none_or(|entity| entity == entry.entity);
        if is_in_scope && self.connection.address.get_untracked().as_ref() == Some(&session.client.address) {
            self.list.add(vec![entry]);
        }
    }

    pub async fn rename_session(self, entry: SessionEntry, name: String) -> Result<(), ApiError> {
        let server = self.connection.address.get_untracked().ok_or(ApiError::Unreachable)?;
        let open = self.sessions.find(&server, &entry.id);
        if let Some(session) = open.as_ref().filter(|session| session.is_busy()) {
            session.pending_name.replace(Some(name.clone()));
        } else {
            let entity = EntityRef { kind: entry.filed_as, ..entry.entity.clone() };
            let session = SessionRef { id: entry.id.clone(), entity, db_id: entry.db_id.clone() };
            self.client(server.clone()).perform(&session.rename(&name)).await?;
            open.inspect(|session| drop(session.pending_name.take()));
        }
        let entry = SessionEntry { name, ..entry };
        self.marks.rename(&server, &entry);
        self.list
            .entries
            .update(|all| all.iter_mut().filter(|old| old.id == entry.id).for_each(|old| *old = entry.clone()));
        Ok(())
    }

    /// Only what the server has deleted leaves the list.
    pub async fn delete_sessions(self, mut doomed: Vec<SessionEntry>) -> Result<(), ApiError> {
        let server = self.connection.address.get_untracked().ok_or(ApiError::Unreachable)?;
        while let Some(db_id) = doomed.first().map(|entry| entry.db_id.clone()) {
            let batch: Vec<_> = doomed.extract_if(.., |entry| entry.db_id == db_id).collect();
            self.client(server.clone()).perform(&routes::delete_sessions(db_id.as_deref(), &batch)).await?;
            self.list.entries.update(|all| all.retain(|entry| batch.iter().all(|gone| gone.id != entry.id)));
            let route = self.route.get_untracked();
            for SessionEntry { id, .. } in batch {
                self.marks.forget(&server, &id);
                self.sessions.forget(&server, &id);
                Draft::forget(&server, &id);
                if route.session == Some(id) {
                    self.go(untrack(|| self.route_to(route.entity.clone(), None)), true);
                }
            }
        }
        // The later pages have moved up.
        self.refresh_list();
        Ok(())
    }
}
