//! A conversation that views can subscribe to, one node at a time.

use std::cell::{Cell, Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::agno::client::ServerClock;
use crate::browser::clock::now;
use crate::model::{Change, Conversation, Part, PartId, Run, RunId, Turn, TurnId};

/// A little under the pace at which `static/pump.js` brings text, so that none of it waits twice.
pub(super) const PUBLISH_MS: f64 = 38.0;

/// Views of a whole turn cost more as it grows, so they skip a beat for each so many runs.
const RUNS_PER_BEAT: usize = 100;

#[derive(Default)]
pub struct LiveConversation {
    conversation: RefCell<Conversation>,
    triggers: RefCell<BTreeMap<Change, ArcTrigger>>,
    unpublished: RefCell<BTreeSet<Change>>,
    published_at: Cell<f64>,
    is_scheduled: Cell<bool>,
    beats_to_skip: Cell<usize>,
    /// The time in a recording that is played.
    pub(super) clock: Cell<Option<f64>>,
    server_clock: ServerClock,
}

impl LiveConversation {
    pub(super) fn on_clock(server_clock: ServerClock) -> Self {
        Self { server_clock, ..Self::default() }
    }

    /// Reads without subscribing.
    pub fn peek(&self) -> Ref<'_, Conversation> {
        self.conversation.borrow()
    }

    pub fn update<T>(self: &Rc<Self>, change: impl FnOnce(&mut Conversation) -> T) -> T {
        let result = change(&mut self.conversation.borrow_mut());
        self.publish_changes();
        result
    }

    /// A change of state shows at once. Growing text, and views of a whole turn, wait for the next beat.
    fn publish_changes(self: &Rc<Self>) {
        let changes = self.conversation.borrow_mut().take_changes();
        let is_urgent = changes.iter().any(|change| !matches!(change, Change::Part(_)));
        let (urgent, later): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| is_urgent && !is_outline(change));
        self.notify(urgent);
        self.unpublished.borrow_mut().extend(later);
        self.schedule();
    }

    fn schedule(self: &Rc<Self>) {
        if self.unpublished.borrow().is_empty() || self.is_scheduled.get() {
            return;
        }
        let wait = (self.published_at.get() + PUBLISH_MS - now()).min(PUBLISH_MS);
        if wait <= 0.0 {
            return self.publish();
        }
        self.is_scheduled.set(true);
        let live = Rc::clone(self);
        Timeout::new(wait as u32, move || live.publish()).forget();
    }

    fn publish(self: &Rc<Self>) {
        self.is_scheduled.set(false);
        self.published_at.set(now());
        let skips_outlines = self.beats_to_skip.get() > 0;
        let is_due = |change: &Change| !(skips_outlines && is_outline(change));
        let (due, later): (BTreeSet<_>, _) = self.unpublished.take().into_iter().partition(is_due);
        self.beats_to_skip.update(|beats| beats.saturating_sub(1) + self.runs_in(&due) / RUNS_PER_BEAT);
        self.unpublished.replace(later);
        self.notify(due);
        super::tick::tick_if_nearly_due();
        self.schedule();
    }

    /// The size of the largest turn that is being worked on among those whose outline has changed.
    fn runs_in(&self, changes: &BTreeSet<Change>) -> usize {
        let conversation = self.peek();
        let size = |change: &Change| match change {
            Change::Outline(turn) if conversation.root(*turn).status.is_active() => {
                conversation.subtree(conversation[*turn].root).len()
            }
            _ => 0,
        };
        changes.iter().map(size).max().unwrap_or(0)
    }

    fn notify(&self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            let trigger = self.triggers.borrow().get(&change).cloned();
            trigger.inspect(|trigger| trigger.notify());
        }
    }

    fn track(&self, change: Change) {
        self.triggers.borrow_mut().entry(change).or_default().track();
    }
}

fn is_outline(change: &Change) -> bool {
    matches!(change, Change::Outline(_) | Change::Branch(_))
}

/// A view's handle on a conversation. Each reader subscribes to the node that it names.
#[derive(Clone, Copy)]
pub struct Chat(StoredValue<Rc<LiveConversation>, LocalStorage>);

impl Chat {
    pub fn provide(live: Rc<LiveConversation>) -> Self {
        let chat = Self(StoredValue::new_local(live));
        provide_context(chat);
        chat
    }

    pub fn get() -> Self {
        expect_context()
    }

    fn live(self, change: Option<Change>) -> Rc<LiveConversation> {
        let live = self.0.get_value();
        change.inspect(|change| live.track(*change));
        live
    }

    /// The present by the server's clock, or in a recording the time that it has reached.
    pub fn now(self) -> f64 {
        let live = self.live(None);
        live.clock.get().unwrap_or_else(|| live.server_clock.now())
    }

    pub fn peek<T>(self, read: impl FnOnce(&Conversation) -> T) -> T {
        read(&self.live(None).peek())
    }

    pub fn turns<T>(self, read: impl FnOnce(&[TurnId]) -> T) -> T {
        read(self.live(Some(Change::Turns)).peek().turns())
    }

    pub fn turn<T>(self, id: TurnId, read: impl FnOnce(&Turn) -> T) -> T {
        read(&self.live(Some(Change::Turn(id))).peek()[id])
    }

    pub fn run<T>(self, id: RunId, read: impl FnOnce(&Run) -> T) -> T {
        read(&self.live(Some(Change::Run(id))).peek()[id])
    }

    pub fn part<T>(self, id: PartId, read: impl FnOnce(&Part) -> T) -> T {
        read(&self.live(Some(Change::Part(id))).peek()[id])
    }

    /// For anything in a run, and in those that it started, but their growing text.
    pub fn branch<T>(self, id: RunId, read: impl FnOnce(&Conversation) -> T) -> T {
        read(&self.live(Some(Change::Branch(id))).peek())
    }

    /// For anything in a turn but its growing text.
    pub fn outline<T>(self, id: TurnId, read: impl FnOnce(&Conversation) -> T) -> T {
        read(&self.live(Some(Change::Outline(id))).peek())
    }
}
