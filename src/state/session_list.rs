//! The stored sessions of the current server, latest first, as far back as is asked for.

use std::collections::BTreeSet;

use futures::future::join_all;
use leptos::prelude::*;

use super::paging::{SHOWN_AT_ONCE, read_rows};
use super::{App, Catalog};
use crate::agno::client::Client;
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::reply::LARGEST_PAGE;
use crate::agno::routes;
use crate::agno::session::{SessionEntry, SessionQuery};
use crate::browser::clock::{self, Sleep};

const TYPING_PAUSE_MS: u32 = 200;
/// The server's search misses names that were never set and those outside ASCII, so a search reads the list itself.
const SEARCHED_AT_ONCE: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ListPhase {
    #[default]
    Loading,
    Ready,
    Failed(ApiError),
}

#[derive(Clone, Copy)]
pub struct SessionList {
    /// The entity that it is narrowed to.
    pub scope: Signal<Option<EntityRef>>,
    pub filter: RwSignal<String>,
    pub phase: RwSignal<ListPhase>,
    /// The server has older ones than those in `entries`.
    has_older: RwSignal<bool>,
    entries: RwSignal<Vec<SessionEntry>>,
    /// What the server's own search found, which reaches the oldest.
    found: RwSignal<Vec<SessionEntry>>,
    shown: RwSignal<usize>,
    searched: RwSignal<usize>,
    refreshes: RwSignal<u64>,
}

/// Whether a name has all the words that were typed.
pub fn is_match(name: &str, typed: &str) -> bool {
    let name = name.to_lowercase();
    typed.to_lowercase().split_whitespace().all(|word| name.contains(word))
}

impl SessionList {
    pub fn new(scope: Signal<Option<EntityRef>>, filter: RwSignal<String>) -> Self {
        Self {
            scope,
            filter,
            phase: RwSignal::default(),
            has_older: RwSignal::default(),
            entries: RwSignal::default(),
            found: RwSignal::default(),
            shown: RwSignal::new(SHOWN_AT_ONCE),
            searched: RwSignal::new(SEARCHED_AT_ONCE),
            refreshes: RwSignal::default(),
        }
    }

    pub fn is_searching(self) -> bool {
        self.filter.with(|filter| !filter.trim().is_empty())
    }

    fn matches(self) -> Vec<SessionEntry> {
        let filter = self.filter.get();
        let mut seen = BTreeSet::new();
        let all = self.entries.get().into_iter().chain(self.found.get());
        all.filter(|entry| is_match(&entry.name, &filter) && seen.insert(entry.id.clone())).collect()
    }

    pub fn matching(self) -> Vec<SessionEntry> {
        self.matches().into_iter().take(self.shown.get()).collect()
    }

    pub fn has_more(self) -> bool {
        self.has_older.get() || self.matches().len() > self.shown.get()
    }

    /// How many sessions a search has looked at, if that is not all of them.
    pub fn partly_searched(self) -> Option<usize> {
        self.has_older.get().then(|| self.entries.with(Vec::len))
    }

    pub fn load_more(self) {
        if untrack(|| self.is_searching() && self.matches().len() <= self.shown.get()) {
            self.searched.update(|searched| *searched += SEARCHED_AT_ONCE);
        }
        self.shown.update(|shown| *shown += SHOWN_AT_ONCE);
    }

    pub fn refresh(self) {
        self.refreshes.update(|count| *count += 1);
    }

    pub(super) fn find(self, id: &str) -> Option<SessionEntry> {
        let find =
            |list: RwSignal<Vec<SessionEntry>>| list.with_untracked(|all| all.iter().find(|it| it.id == id).cloned());
        find(self.entries).or_else(|| find(self.found))
    }

    pub(super) fn add(self, new: Vec<SessionEntry>) {
        let ids: BTreeSet<_> = new.iter().map(|entry| entry.id.clone()).collect();
        self.entries.update(|all| {
            all.retain(|entry| !ids.contains(&entry.id));
            all.extend(new);
            // Sessions of one second keep the server's order.
            all.sort_by_cached_key(|entry| -clock::parse(&entry.updated_at) as i64);
        });
    }

    pub(super) fn change(self, change: impl Fn(&mut Vec<SessionEntry>)) {
        self.entries.update(&change);
        self.found.update(change);
    }

    /// For as long as the calling view lasts.
    pub fn keep_current(self, app: App) {
        let subject = Memo::new(move |_| (app.connection.address.get(), self.scope.get()));
        // A reply that is under way at a refresh is dropped, since it may undo a rename or a delete.
        let question = move |name: Option<&str>| {
            let lists = lists(&*app.catalog()?, self.scope.get(), name);
            Some((lists, self.refreshes.get()))
        };
        let depth = move || if self.is_searching() { self.searched.get() } else { self.shown.get() };
        let latest = app.read(
            move || Some((question(None)?, depth())),
            move |client, ((lists, _), depth)| {
                app.connection.catalog.track();
                async move { Ok(read_lists(&client, &lists, depth).await) }
            },
        );
        let searched = app.read(
            move || question(Some(self.filter.get().trim())).filter(|_| self.is_searching()),
            |client, (lists, _)| async move {
                Sleep::new(TYPING_PAUSE_MS).await;
                Ok(read_lists(&client, &lists, LARGEST_PAGE).await.entries)
            },
        );
        let latest = Memo::new(move |_| latest.value());
        Effect::new(move |before| {
            if before != Some(subject.get()) {
                self.change(Vec::clear);
                self.has_older.set(false);
                self.shown.set(SHOWN_AT_ONCE);
            }
            match latest.get() {
                Some(listed) => self.take(listed),
                None => self.phase.set(ListPhase::Loading),
            }
            subject.get()
        });
        Effect::new(move || match searched.value() {
            Some(found) => self.found.set(found),
            None if !self.is_searching() => self.found.set(Vec::new()),
            None => {}
        });
    }

    fn take(self, listed: Listed) {
        if listed.failure.is_none() {
            // A run that ended after the request went out may not be in the reply.
            self.entries.update(|all| all.retain(|entry| clock::parse(&entry.updated_at) >= listed.asked_at));
            self.has_older.set(listed.has_older);
        }
        self.add(listed.entries);
        self.phase.set(listed.failure.map_or(ListPhase::Ready, ListPhase::Failed));
    }
}

/// What several lists gave. One that fails does not hide the others.
#[derive(Clone, Default, PartialEq)]
struct Listed {
    entries: Vec<SessionEntry>,
    has_older: bool,
    asked_at: f64,
    failure: Option<ApiError>,
}

fn lists(catalog: &Catalog, scope: Option<EntityRef>, name: Option<&str>) -> Vec<SessionQuery> {
    let kinds = match &scope {
        Some(entity) => vec![Some(entity.kind)],
        None if catalog.is_v3() => vec![None],
        None => Kind::ALL.map(Some).to_vec(),
    };
    let query = |db_id: &Option<String>, kind| SessionQuery {
        kind,
        entity_id: scope.as_ref().map(|entity| entity.id.clone()),
        db_id: db_id.clone(),
        name: name.map(Into::into),
    };
    let databases = catalog.databases(scope.as_ref());
    databases.iter().flat_map(|db_id| kinds.iter().map(|kind| query(db_id, *kind))).collect()
}

async fn read_lists(client: &Client, lists: &[SessionQuery], depth: usize) -> Listed {
    let mut listed = Listed { asked_at: client.clock.now(), ..Listed::default() };
    let read = async |list| read_rows(client, &routes::sessions(list), depth).await;
    for (list, reply) in lists.iter().zip(join_all(lists.iter().map(&read)).await) {
        match reply {
            Ok(start) => {
                listed.has_older |= start.has_more;
                listed.entries.extend(start.rows.into_iter().filter_map(|row| list.entry(row)));
            }
            Err(error) => listed.failure = Some(error),
        }
    }
    // A session that moves up between two pages pushes another onto both.
    let mut seen = BTreeSet::new();
    listed.entries.retain(|entry| seen.insert(entry.id.clone()));
    listed
}
