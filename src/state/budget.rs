//! This tab's claims on the browser's streams. Tabs tell each other of theirs through storage.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::browser::clock::{Sleep, now};
use crate::browser::ids::uuid;
use crate::browser::storage::Area;
use crate::runner::streams::{self, Urgency};
use crate::runner::waiting::{Bell, first};

pub(super) const KEY_PREFIX: &str = "streams.";
const RETRY_MS: u32 = 100;
/// While any tab waits, each one that is alive says so this often.
const RENEW_MS: f64 = 500.0;
/// A tab that is silent for so long, though asked, has crashed.
const SILENCE_MS: f64 = 3_000.0;

#[derive(Default, Serialize, Deserialize)]
struct Table {
    written_at: f64,
    claims: Vec<streams::Claim>,
}

thread_local! {
    static KEY: String = format!("{KEY_PREFIX}{}", uuid());
    static OWN: RefCell<Vec<Weak<Claim>>> = const { RefCell::new(Vec::new()) };
    static PUBLISHED: RefCell<Table> = RefCell::default();
    static CHANGE: Bell = Bell::default();
}

/// A place in the queue, and then a stream. Dropping it gives that up.
pub struct Claim {
    id: String,
    session: Rc<Session>,
    asked_at: f64,
    is_new: Cell<bool>,
    granted_at: Cell<Option<f64>>,
    can_resume: Cell<bool>,
    detach: RefCell<Option<oneshot::Sender<()>>>,
}

impl Claim {
    pub async fn take(session: &Rc<Session>, is_new: bool, mut on_wait: impl FnMut()) -> Rc<Self> {
        let claim = Rc::new(Self {
            id: uuid(),
            session: Rc::clone(session),
            asked_at: now(),
            is_new: Cell::new(is_new),
            granted_at: Cell::new(None),
            can_resume: Cell::new(false),
            detach: RefCell::default(),
        });
        OWN.with_borrow_mut(|own| own.push(Rc::downgrade(&claim)));
        while !claim.described().may_open(&review()) {
            let waited = now() - claim.asked_at;
            if waited > f64::from(RETRY_MS) {
                on_wait();
            }
            if waited > SILENCE_MS {
                forget_silent_tabs();
            }
            first(Sleep::new(RETRY_MS), CHANGE.with(Bell::clone).rung()).await;
        }
        claim.granted_at.set(Some(now()));
        review();
        claim
    }

    /// Lets another run have this stream. `detach` is told when one does.
    pub fn allow_detach(&self, detach: oneshot::Sender<()>) {
        self.detach.replace(Some(detach));
        self.can_resume.set(true);
        self.is_new.set(false);
        review();
    }

    fn described(&self) -> streams::Claim {
        streams::Claim {
            id: self.id.clone(),
            origin: self.session.client.address.origin().to_owned(),
            urgency: match self.is_new.get() {
                true => Urgency::New,
                false if self.session.is_seen() => Urgency::OnScreen,
                false => Urgency::OutOfSight,
            },
            asked_at: self.asked_at as u64,
            granted_at: self.granted_at.get().map(|time| time as u64),
            can_resume: self.can_resume.get(),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        on_change();
    }
}

/// A claim of this tab has ended, or another tab's have changed.
pub(super) fn on_change() {
    review();
    CHANGE.with(Bell::ring);
}

pub(super) fn withdraw() {
    KEY.with(|key| Area::Lasting.remove(key));
}

/// Publishes this tab's claims, and gives up a stream if it is this tab's turn to. Returns the claims of all tabs.
fn review() -> Vec<streams::Claim> {
    let own: Vec<_> = OWN.with_borrow_mut(|own| {
        own.retain(|claim| claim.strong_count() > 0);
        own.iter().filter_map(Weak::upgrade).collect()
    });
    let described: Vec<_> = own.iter().map(|claim| claim.described()).collect();
    let all: Vec<_> = other_tabs().flat_map(|(_, table)| table.claims).chain(described.clone()).collect();
    publish(described, all.iter().any(|claim| claim.granted_at.is_none()));
    for claim in own.iter().filter(|claim| claim.described().must_give_way(&all, now() as u64)) {
        claim.detach.take().map(|detach| detach.send(()));
    }
    all
}

fn publish(claims: Vec<streams::Claim>, is_anyone_waiting: bool) {
    PUBLISHED.with_borrow_mut(|published| {
        if published.claims != claims || (is_anyone_waiting && now() - published.written_at > RENEW_MS) {
            *published = Table { written_at: now(), claims };
            if published.claims.is_empty() { withdraw() } else { KEY.with(|key| Area::Lasting.set(key, published)) }
        }
    });
}

fn other_tabs() -> impl Iterator<Item = (String, Table)> {
    let keys = Area::Lasting.keys(KEY_PREFIX).into_iter().filter(|key| KEY.with(|own| own != key));
    keys.map(|key| (key.clone(), Area::Lasting.get(&key).unwrap_or_default()))
}

fn forget_silent_tabs() {
    for (key, _) in other_tabs().filter(|(_, table)| (now() - table.written_at).abs() > SILENCE_MS) {
        Area::Lasting.remove(&key);
    }
}
