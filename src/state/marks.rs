//! Which sessions want attention: live, waiting for input, or finished out of sight. Kept across reloads.

use std::collections::BTreeSet;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{App, Route, Session};
use crate::agno::address::Address;
use crate::agno::session::SessionEntry;
use crate::browser::storage::Area;
use crate::browser::{leaving, notifications};
use crate::model::Status;
use crate::words::t;

pub(super) const KEY: &str = "marks";
const MAX_MARKS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Live,
    Input,
    Unread,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Live, Self::Input, Self::Unread];

    pub fn word(self) -> &'static str {
        match self {
            Self::Live => t!(marks.live),
            Self::Input => t!(common.input_needed),
            Self::Unread => t!(marks.new_response),
        }
    }

    pub fn counted(self, count: usize) -> String {
        match self {
            Self::Live => t!(marks.live_count, number = count),
            Self::Input => t!(marks.input_count, number = count),
            Self::Unread => t!(marks.unread_count, number = count),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Marked {
    server: Address,
    entry: SessionEntry,
    mark: Mark,
    /// The name has not reached the server yet.
    is_unnamed: bool,
    /// The user has asked to stop its run.
    #[serde(default)]
    is_stopping: bool,
}

#[derive(Clone, Copy)]
pub struct Marks {
    /// Those of every tab.
    all: RwSignal<Vec<Marked>>,
    /// The sessions whose run ends with this page.
    fragile: RwSignal<BTreeSet<String>>,
}

impl Marks {
    pub(super) fn load() -> Self {
        Self { all: RwSignal::new(Area::Lasting.get(KEY).unwrap_or_default()), fragile: RwSignal::default() }
    }

    fn find(self, server: &Address, id: &str) -> Option<Marked> {
        self.all.with_untracked(|all| all.iter().find(|one| one.server == *server && one.entry.id == id).cloned())
    }

    pub(super) fn entry(self, server: &Address, id: &str) -> Option<SessionEntry> {
        self.find(server, id).map(|marked| marked.entry)
    }

    pub(super) fn is_live(self, session: &Session) -> bool {
        self.find(&session.client.address, &session.target().id).is_some_and(|marked| marked.mark == Mark::Live)
    }

    pub(super) fn is_stopping(self, session: &Session) -> bool {
        self.find(&session.client.address, &session.target().id).is_some_and(|marked| marked.is_stopping)
    }

    pub(super) fn set_stopping(self, session: &Session, is_stopping: bool) {
        self.change(&session.client.address, &session.target().id, |marked| marked.is_stopping = is_stopping);
    }

    fn change(self, server: &Address, id: &str, change: impl FnOnce(&mut Marked)) {
        if let Some(mut marked) = self.find(server, id) {
            change(&mut marked);
            self.set(server, id, Some(marked));
        }
    }

    /// Changes only this session's entry in storage, where other tabs keep theirs.
    fn set(self, server: &Address, id: &str, marked: Option<Marked>) {
        if marked == self.find(server, id) {
            return;
        }
        let change = |all: &mut Vec<Marked>| {
            let at = all.iter().position(|one| one.server == *server && one.entry.id == id);
            all.splice(at.map_or(0..0, |at| at..at + 1), marked.clone());
            all.truncate(MAX_MARKS);
        };
        let mut stored = Area::Lasting.get(KEY).unwrap_or_default();
        change(&mut stored);
        Area::Lasting.set(KEY, &stored);
        self.all.update(change);
    }

    pub(super) fn forget(self, server: &Address, id: &str) {
        self.set(server, id, None);
    }

    pub(super) fn rename(self, server: &Address, id: &str, name: &str) {
        self.change(server, id, |marked| name.clone_into(&mut marked.entry.name));
    }

    /// How many live runs a reload would end.
    pub fn fragile(self) -> usize {
        self.fragile.with(BTreeSet::len)
    }
}

impl App {
    /// The marked sessions of the current server. The one being read shows no mark but Live.
    pub fn marked(self) -> Vec<(SessionEntry, Mark)> {
        let server = self.connection.address.get();
        let read = self.route.with(|route| route.session.clone()).filter(|_| self.is_visible.get());
        let shows = |one: &&Marked| {
            Some(&one.server) == server.as_ref() && (one.mark == Mark::Live || Some(&one.entry.id) != read.as_ref())
        };
        self.marks.all.with(|all| all.iter().filter(shows).map(|one| (one.entry.clone(), one.mark)).collect())
    }

    pub fn mark_counts(self) -> [usize; 3] {
        let marked = self.marked();
        Mark::ALL.map(|mark| marked.iter().filter(|(_, other)| *other == mark).count())
    }

    pub(super) fn mark_live(self, session: &Session, can_resume: bool) {
        if !self.marks.is_live(session) {
            self.announce(session, t!(common.run_started));
        }
        self.mark(session, Some(Mark::Live), !can_resume);
    }

    /// `has_news` says that a run has just ended or paused.
    pub(super) fn mark_idle(self, session: &Session, has_news: bool) {
        let last_turn = session.live.peek().turns().last().copied();
        let is_waiting = session.live.peek().is_waiting();
        let is_seen = session.is_seen();
        let before = self.marks.find(&session.client.address, &session.target().id).map(|marked| marked.mark);
        let is_unread = !is_seen && (has_news || before == Some(Mark::Unread));
        let mark = if is_waiting { Some(Mark::Input) } else { is_unread.then_some(Mark::Unread) };
        if has_news {
            self.list_as_latest(session);
            let status = last_turn.map(|turn| session.live.peek().root(turn).status.clone());
            self.announce(session, status.as_ref().map_or(t!(marks.run_ended), Status::in_words));
        }
        self.mark(session, mark, false);
        if let Some(mark) = mark.filter(|_| has_news && !is_seen && self.settings.notify.get_untracked()) {
            let entry = session.entry();
            let route = Route {
                server: Some(session.client.address.to_string()),
                entity: Some(entry.entity),
                session: Some(entry.id.clone()),
                ..Route::default()
            };
            notifications::show(mark.word(), &entry.name, &entry.id, move || self.go(route));
        }
    }

    fn announce(self, session: &Session, what: &str) {
        let elsewhere = || t!(marks.news_elsewhere, what, session = session.entry().name);
        self.announcement.set(if session.is_current() { what.into() } else { elsewhere() });
    }

    fn mark(self, session: &Session, mark: Option<Mark>, is_fragile: bool) {
        let server = &session.client.address;
        let entry = session.entry();
        let is_unnamed = session.pending_name.borrow().is_some();
        let id = entry.id.clone();
        let is_stopping = mark == Some(Mark::Live) && self.marks.is_stopping(session);
        self.marks.fragile.update(|all| _ = if is_fragile { all.insert(id.clone()) } else { all.remove(&id) });
        let marked = mark.map(|mark| Marked { server: server.clone(), entry, mark, is_unnamed, is_stopping });
        self.marks.set(server, &id, marked);
    }

    /// Another tab has changed them. It cannot know of a run in this tab's foreground.
    pub(super) fn reread_marks(self) {
        self.marks.all.set(Area::Lasting.get(KEY).unwrap_or_default());
        for session in self.sessions.all() {
            let is_fragile = self.marks.fragile.with_untracked(|all| all.contains(&session.target().id));
            if is_fragile && !self.marks.is_live(&session) {
                self.mark(&session, Some(Mark::Live), true);
            }
        }
    }

    /// Follows the runs that are marked live. The tab that followed them may be gone.
    pub(super) fn follow_live_runs(self) {
        let Some(catalog) = self.connection.catalog.get_untracked() else { return };
        let is_unattended =
            |one: &Marked| self.sessions.find(&one.server, &one.entry.id).is_none_or(|it| !it.is_busy());
        for marked in self.marks.all.get_untracked() {
            if marked.server == catalog.address && marked.mark == Mark::Live && is_unattended(&marked) {
                let session = self.stored_session(&catalog, marked.entry.id, marked.entry.entity);
                session.pending_name.replace(marked.is_unnamed.then_some(marked.entry.name));
                session.reload();
            }
        }
    }

    pub(super) fn keep_marks_current(self) {
        Effect::new(move || {
            if let Some(catalog) = self.catalog() {
                self.follow_live_runs();
                self.open_outbox(&catalog);
            }
        });
        Effect::new(move || {
            self.marks.all.track();
            if let Some(session) = self.sessions.current.get().filter(|_| self.is_visible.get()) {
                let server = &session.client.address;
                let id = session.target().id;
                if self.marks.find(server, &id).is_some_and(|marked| marked.mark == Mark::Unread) {
                    self.marks.forget(server, &id);
                }
            }
        });
        leaving::guard_reload(move || untrack(|| self.marks.fragile()) > 0).forget();
    }
}
