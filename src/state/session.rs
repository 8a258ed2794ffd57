//! One conversation on one server. It lives on while another is on screen.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::oneshot;
use leptos::prelude::*;

use super::draft::Draft;
use super::wire::Wire;
use super::{App, Catalog, LiveConversation};
use crate::agno::client::Client;
use crate::agno::entity::EntityRef;
use crate::agno::routes::SessionRef;
use crate::agno::session::SessionEntry;
use crate::browser::clock;
use crate::model::{Cursor, TurnId};

const NAME_CHARS: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    /// Nothing has been sent, and the address does not name it yet.
    Blank,
    Loading,
    Ready,
    Failed(String),
}

pub struct Session {
    pub(super) app: App,
    pub client: Rc<Client>,
    pub is_v3: bool,
    pub(super) target: RefCell<SessionRef>,
    pub live: Rc<LiveConversation>,
    pub load: ArcRwSignal<Load>,
    /// The turn whose run is going on. A session has one at a time.
    pub running: ArcRwSignal<Option<TurnId>>,
    pub draft: Draft,
    /// Why the last action failed. Shown by the composer.
    pub problem: ArcRwSignal<Option<String>>,
    pub(super) stop: Cell<Option<oneshot::Sender<()>>>,
    pub(super) wire: Wire,
    pub(super) cursors: RefCell<BTreeMap<TurnId, Cursor>>,
    /// Set when the run ends: until then the server may not have the session, and would overwrite the name.
    pub(super) pending_name: RefCell<Option<String>>,
}

impl Session {
    pub(super) fn new(app: App, catalog: &Catalog, target: SessionRef, load: Load) -> Rc<Self> {
        let draft = Draft::load(&catalog.address, &target, load == Load::Blank);
        Rc::new(Self {
            app,
            client: app.client(catalog.address.clone()),
            is_v3: catalog.is_v3(),
            target: RefCell::new(target),
            live: Rc::default(),
            load: ArcRwSignal::new(load),
            running: ArcRwSignal::default(),
            draft,
            problem: ArcRwSignal::default(),
            stop: Cell::default(),
            wire: Wire::default(),
            cursors: RefCell::default(),
            pending_name: RefCell::default(),
        })
    }

    pub fn target(&self) -> SessionRef {
        self.target.borrow().clone()
    }

    pub fn entity(&self) -> EntityRef {
        self.target().entity
    }

    pub fn is_busy(&self) -> bool {
        self.running.get_untracked().is_some()
    }

    pub(super) fn is_current(&self) -> bool {
        self.app.sessions.current.with_untracked(|current| current.as_deref().is_some_and(|it| std::ptr::eq(it, self)))
    }

    /// Its row in the list of sessions, as of now.
    pub(super) fn entry(&self) -> SessionEntry {
        let SessionRef { id, entity, db_id } = self.target();
        let known = self.app.list.find(&id).or_else(|| self.app.marks.entry(&self.client.address, &id));
        let first_prompt = || self.live.peek().turns().first().map(|turn| name_for(&self.live.peek()[*turn].prompt));
        let name = self.pending_name.borrow().clone().or(known.as_ref().map(|entry| entry.name.clone()));
        SessionEntry {
            name: name.or_else(first_prompt).unwrap_or_default(),
            filed_as: known.map_or(entity.kind, |entry| entry.filed_as),
            updated_at: clock::now_as_iso(),
            id,
            entity,
            db_id,
        }
    }
}

pub(super) fn name_for(prompt: &str) -> String {
    let words = prompt.split_whitespace().take(NAME_CHARS).collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(NAME_CHARS) {
        Some((cut, _)) => format!("{}…", words[..cut].trim_end()),
        None => words,
    }
}

/// A view's handle on the session that it shows. Without one, a conversation is read-only.
#[derive(Clone, Copy)]
pub struct SessionHandle(StoredValue<Rc<Session>, LocalStorage>);

impl SessionHandle {
    pub fn provide(session: Rc<Session>) -> Self {
        let handle = Self(StoredValue::new_local(session));
        provide_context(handle);
        handle
    }

    pub fn find() -> Option<Self> {
        use_context()
    }

    pub fn get(self) -> Rc<Session> {
        self.0.get_value()
    }
}
