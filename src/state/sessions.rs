//! The sessions that are in memory, and which of them the address names.

use std::rc::Rc;

use leptos::prelude::*;

use super::draft::{self, Draft};
use super::{App, Catalog, Load, Route, Session};
use crate::agno::address::Address;
use crate::agno::entity::EntityRef;
use crate::agno::routes::SessionRef;
use crate::browser::ids::uuid;

/// Idle sessions beyond these are dropped, and load again when opened.
const KEPT_IDLE: usize = 8;

#[derive(Clone, Copy)]
pub struct Sessions {
    pub current: RwSignal<Option<Rc<Session>>, LocalStorage>,
    /// The last used is last.
    open: StoredValue<Vec<Rc<Session>>, LocalStorage>,
}

impl Default for Sessions {
    fn default() -> Self {
        Self { current: RwSignal::new_local(None), open: StoredValue::new_local(Vec::new()) }
    }
}

impl Sessions {
    fn find_by(self, server: &Address, test: impl Fn(&Session) -> bool) -> Option<Rc<Session>> {
        self.open
            .with_value(|open| open.iter().find(|session| session.client.address == *server && test(session)).cloned())
    }

    pub(super) fn find(self, server: &Address, id: &str) -> Option<Rc<Session>> {
        self.find_by(server, |session| session.target.borrow().id == id)
    }

    pub(super) fn forget(self, server: &Address, id: &str) {
        if let Some(gone) = self.find(server, id) {
            self.open.update_value(|open| open.retain(|session| !Rc::ptr_eq(session, &gone)));
        }
    }

    pub(super) fn all(self) -> Vec<Rc<Session>> {
        self.open.get_value()
    }

    fn keep(self, used: &Rc<Session>) {
        self.open.update_value(|open| {
            open.retain(|session| !Rc::ptr_eq(session, used));
            let is_idle = |session: &Rc<Session>| {
                let is_in_use =
                    session.is_busy() || session.is_current() || session.load.get_untracked() == Load::Loading;
                !is_in_use
                    && !session.is_unconfirmed.get_untracked()
                    && session.draft.files.with_untracked(Vec::is_empty)
            };
            if open.iter().filter(|session| is_idle(session)).count() >= KEPT_IDLE {
                open.iter().position(is_idle).map(|oldest| open.remove(oldest));
            }
            open.push(Rc::clone(used));
        });
    }
}

impl App {
    pub(super) fn follow_route(self) {
        Effect::new(move || {
            let route = self.route.get();
            let catalog = self.catalog();
            let session = catalog.and_then(|catalog| match (route.session, route.entity) {
                (Some(id), entity) => Some(self.stored_session(&catalog, id, entity.unwrap_or_default())),
                (None, Some(entity)) => catalog.entity(&entity).is_some().then(|| self.blank_session(&catalog, entity)),
                (None, None) => None,
            });
            let is_same = session.as_ref().is_some_and(|session| session.is_current());
            if !is_same {
                self.sessions.current.set(session.clone());
            }
            let has_failed = |session: &Session| matches!(session.load.get_untracked(), Load::Failed(_));
            session.filter(|session| !is_same || has_failed(session)).inspect(Session::reload);
        });
    }

    pub(super) fn stored_session(self, catalog: &Catalog, id: String, entity: EntityRef) -> Rc<Session> {
        let known = self.sessions.find(&catalog.address, &id);
        self.or_new(known, catalog, id, entity, Load::Loading)
    }

    fn blank_session(self, catalog: &Catalog, entity: EntityRef) -> Rc<Session> {
        let is_unused = |session: &Session| session.load.get_untracked() == Load::Blank && !session.is_busy();
        let known = self.sessions.find_by(&catalog.address, |session| is_unused(session) && session.entity() == entity);
        self.or_new(known, catalog, uuid(), entity, Load::Blank)
    }

    fn or_new(
        self,
        known: Option<Rc<Session>>,
        catalog: &Catalog,
        id: String,
        entity: EntityRef,
        load: Load,
    ) -> Rc<Session> {
        let session = known.unwrap_or_else(|| {
            let listed = self.list.find(&id).and_then(|entry| entry.db_id);
            let db_id = listed.or_else(|| catalog.databases(Some(&entity)).swap_remove(0));
            Session::new(self, catalog, SessionRef { id, entity, db_id }, load)
        });
        self.sessions.keep(&session);
        session
    }

    /// A new chat has its address from the moment that it is sent to, so that a reload finds it.
    pub(super) fn leave_new_chat(self, session: &Session) {
        session.load.set(Load::Ready);
        session.draft.move_to(draft::key_of(&session.client.address, &session.target(), false));
        self.name_in_address(session);
    }

    /// Its first message did not arrive, so the server has no such session.
    pub(super) fn return_to_new_chat(self, session: &Rc<Session>) {
        let server = &session.client.address;
        let key = draft::key_of(server, &session.target(), true);
        // The user may have begun another since.
        let other = self.sessions.find_by(server, |other| other.draft.key() == key);
        let typed = other.as_ref().map_or_else(|| Draft::load(key.clone()).text, |other| other.draft.text.clone());
        let typed = typed.get_untracked();
        let own = session.draft.text.get_untracked();
        if !own.contains(&typed) {
            session.draft.set_text(format!("{own}\n\n{typed}"));
        }
        if let Some(other) = &other {
            session.draft.change_files(|files| files.extend(other.draft.files.get_untracked()));
            self.sessions.forget(server, &other.target().id);
        }
        session.draft.move_to(key);
        session.pending_name.take();
        session.load.set(Load::Blank);
        self.marks.forget(server, &session.target().id);
        if other.is_some_and(|other| other.is_current()) {
            self.sessions.current.set(Some(Rc::clone(session)));
        } else if session.is_current() {
            self.replace_route(Route { session: None, ..self.route.get_untracked() });
        }
    }

    /// Makes the address name the session on screen, once it has been sent to or its entity is known.
    pub(super) fn name_in_address(self, session: &Session) {
        if session.is_current() {
            let SessionRef { id, entity, .. } = session.target();
            let Route { page, page_query, .. } = self.route.get_untracked();
            self.replace_route(Route { page, page_query, ..untrack(|| self.route_to(Some(entity), Some(id))) });
        }
    }
}
