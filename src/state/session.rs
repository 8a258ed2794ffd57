//! One conversation on one server. It lives on while another is on screen.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;

use super::draft::{self, Draft};
use super::outbox::Outgoing;
use super::wire::Wire;
use super::{App, Catalog, LiveConversation};
use crate::agno::client::Client;
use crate::agno::entity::EntityRef;
use crate::agno::routes::SessionRef;
use crate::agno::session::{SessionEntry, SessionReply};
use crate::browser::clock;
use crate::json::Fields;
use crate::model::TurnId;
use crate::runner::RunnerState;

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
    /// Why what is shown may be behind the server.
    pub staleness: ArcRwSignal<Option<String>>,
    /// The message in the composer was sent, and whether it arrived is not known.
    pub is_unconfirmed: ArcRwSignal<bool>,
    pub(super) outgoing: RefCell<Option<Outgoing>>,
    pub(super) runner_state: RunnerState,
    /// Its row in the list of sessions, once the server has been seen to have one.
    pub(super) listing: ArcRwSignal<Option<SessionEntry>>,
    /// The user id of its runs.
    pub(super) user_id: RefCell<Option<String>>,
    /// The server is known to have had it.
    pub(super) was_stored: Cell<bool>,
    /// Counts what makes a read of history out of date before its reply has come.
    pub(super) revision: Cell<u64>,
    /// History is to be read when the run has ended.
    pub(super) is_sync_due: Cell<bool>,
    pub(super) wire: Wire,
    /// Set when the run ends: until then the server may not have the session, and would overwrite the name.
    pub(super) pending_name: RefCell<Option<String>>,
}

impl Session {
    pub(super) fn new(app: App, catalog: &Catalog, target: SessionRef, load: Load) -> Rc<Self> {
        let draft = Draft::load(draft::key_of(&catalog.address, &target, load == Load::Blank));
        let client = app.client(catalog.address.clone());
        let session = Rc::new(Self {
            app,
            is_v3: catalog.is_v3(),
            listing: ArcRwSignal::new(app.list.find(&target.id)),
            target: RefCell::new(target),
            live: Rc::new(LiveConversation::on_clock(client.clock.clone())),
            client,
            load: ArcRwSignal::new(load),
            running: ArcRwSignal::default(),
            draft,
            problem: ArcRwSignal::default(),
            staleness: ArcRwSignal::default(),
            is_unconfirmed: ArcRwSignal::default(),
            outgoing: RefCell::default(),
            runner_state: RunnerState::default(),
            user_id: RefCell::default(),
            was_stored: Cell::default(),
            revision: Cell::default(),
            is_sync_due: Cell::default(),
            wire: Wire::default(),
            pending_name: RefCell::default(),
        });
        session.restore_outgoing();
        session.restore_attachments();
        session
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

    pub(super) fn is_seen(&self) -> bool {
        self.is_current() && self.app.is_visible.get_untracked()
    }

    /// The server takes runs in the session only from this user.
    pub fn owner(&self) -> Option<String> {
        self.known_entry().and_then(|entry| entry.user_id).or(self.user_id.borrow().clone())
    }

    /// History has a run as soon as it begins only where it runs in the background.
    pub(super) fn lists_running_runs(&self) -> bool {
        let catalog = untrack(|| self.app.catalog());
        self.is_v3 && catalog.is_some_and(|it| it.entity(&self.entity()).is_some_and(|entity| entity.db_id.is_some()))
    }

    fn known_entry(&self) -> Option<SessionEntry> {
        let id = &self.target.borrow().id;
        self.app
            .list
            .find(id)
            .or(self.listing.get_untracked())
            .or_else(|| self.app.marks.entry(&self.client.address, id))
    }

    /// Its row in the list of sessions, as of now.
    pub(super) fn entry(&self) -> SessionEntry {
        let SessionRef { id, entity, db_id } = self.target();
        let known = self.known_entry();
        let first_prompt = || self.live.peek().turns().first().map(|turn| name_for(&self.live.peek()[*turn].prompt));
        let name = self.pending_name.borrow().clone().or(known.as_ref().map(|entry| entry.name.clone()));
        SessionEntry {
            name: name.or_else(first_prompt).unwrap_or_default(),
            filed_as: known.map_or(entity.kind, |entry| entry.filed_as),
            updated_at: clock::to_iso(self.client.clock.now()),
            user_id: self.owner(),
            id,
            entity,
            db_id,
        }
    }

    /// Its row in the list of sessions, from the server if the list does not reach that far.
    pub(super) async fn describe(&self) -> Option<SessionEntry> {
        let target = self.target();
        let entry = match self.app.list.find(&target.id) {
            Some(listed) => listed,
            None => {
                self.client.get::<SessionReply>(&target.detail()).await.ok()?.into_entry(target.entity, target.db_id)?
            }
        };
        self.listing.set(Some(entry.clone()));
        Some(entry)
    }
}

pub(super) fn name_for(prompt: &str) -> String {
    // What a form sent is told apart by its values.
    let values = Fields::parse(prompt).map(|fields| {
        let plain = fields.iter().filter(|(_, value)| !value.is_container()).map(|(_, value)| value.display());
        plain.filter(|value| !value.is_empty()).collect::<Vec<_>>().join(" · ")
    });
    let prompt = values.as_deref().filter(|values| !values.is_empty()).unwrap_or(prompt);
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
