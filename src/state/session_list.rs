//! The stored sessions of the current server, latest first, as far back as is asked for.

use std::collections::BTreeSet;

use futures::future::join_all;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::App;
use crate::agno::client::Client;
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::routes;
use crate::agno::session::{SessionEntry, SessionPage, SessionQuery};
use crate::browser::clock::{self, Sleep};

const TYPING_PAUSE_MS: u32 = 200;
const SHOWN_AT_ONCE: usize = 25;
const LARGEST_PAGE: usize = 100;
/// The server's search misses names that were never set and those outside ASCII, so a search reads the list itself.
const SEARCHED_AT_ONCE: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ListPhase {
    #[default]
    Loading,
    Ready,
    Failed(String),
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
    /// Replies to an earlier load are dropped.
    generation: StoredValue<u64>,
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
            generation: StoredValue::default(),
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
        let depth = Memo::new(move |_| if self.is_searching() { self.searched.get() } else { self.shown.get() });
        Effect::new(move |before| {
            if before != Some(subject.get()) {
                self.change(Vec::clear);
                self.has_older.set(false);
                self.shown.set(SHOWN_AT_ONCE);
            }
            app.connection.catalog.track();
            self.refreshes.track();
            self.generation.update_value(|generation| *generation += 1);
            self.phase.set(ListPhase::Loading);
            spawn_local(self.load(app, self.generation.get_value(), depth.get()));
            subject.get()
        });
        Effect::new(move || {
            subject.track();
            self.refreshes.track();
            spawn_local(self.ask_server_to_search(app, self.filter.get()));
        });
    }

    fn first_pages(self, app: App, limit: usize, name: Option<&str>) -> Vec<SessionQuery> {
        let Some(catalog) = app.connection.catalog.get_untracked() else { return Vec::new() };
        let scope = self.scope.try_get_untracked().flatten();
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
            limit,
            page: 1,
        };
        let databases = catalog.databases(scope.as_ref());
        databases.iter().flat_map(|db_id| kinds.iter().map(|kind| query(db_id, *kind))).collect()
    }

    /// Reads from the start each time, since pages shift as sessions come and go.
    async fn load(self, app: App, generation: u64, depth: usize) {
        let limit = depth.min(LARGEST_PAGE);
        let mut queries = self.first_pages(app, limit, None);
        let Some(client) = app.current_client().ok().filter(|_| !queries.is_empty()) else { return };
        let asked_at = client.clock.now();
        let mut listed = BTreeSet::new();
        let mut failure = None;
        for _ in 0..depth.div_ceil(limit) {
            let pages = read_pages(&client, &std::mem::take(&mut queries)).await;
            if self.generation.try_get_value() != Some(generation) {
                return;
            }
            for page in pages {
                match page {
                    Ok(page) => {
                        listed.extend(page.entries.iter().map(|entry| entry.id.clone()));
                        queries.extend(page.next);
                        self.add(page.entries);
                    }
                    Err(error) => failure = Some(error.to_string()),
                }
            }
        }
        if failure.is_none() {
            // A run that ended after the request went out may not be in the reply.
            let is_kept =
                |entry: &SessionEntry| listed.contains(&entry.id) || clock::parse(&entry.updated_at) >= asked_at;
            self.entries.update(|all| all.retain(is_kept));
            self.has_older.set(!queries.is_empty());
        }
        self.phase.set(failure.map_or(ListPhase::Ready, ListPhase::Failed));
    }

    async fn ask_server_to_search(self, app: App, typed: String) {
        let is_current = || self.filter.try_get_untracked().as_ref() == Some(&typed);
        if typed.trim().is_empty() {
            self.found.try_set(Vec::new());
            return;
        }
        Sleep::new(TYPING_PAUSE_MS).await;
        let Some(client) = app.current_client().ok().filter(|_| is_current()) else { return };
        let queries = self.first_pages(app, LARGEST_PAGE, Some(typed.trim()));
        let pages = read_pages(&client, &queries).await;
        if is_current() && queries == self.first_pages(app, LARGEST_PAGE, Some(typed.trim())) {
            self.found.set(pages.into_iter().flatten().flat_map(|page| page.entries).collect());
        }
    }
}

async fn read_pages(client: &Client, queries: &[SessionQuery]) -> Vec<Result<SessionPage, ApiError>> {
    let read = async |query| client.read(&routes::sessions(query), |body| SessionPage::parse(body, query)).await;
    join_all(queries.iter().map(&read)).await
}
