//! What went over the wire for each turn, kept up to a limit, and the record of a turn that is made from it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};

use super::Session;
use crate::agno::error::ApiError;
use crate::agno::inspect::ids_of;
use crate::agno::routes::Call;
use crate::json::{Json, JsonBuf};
use crate::model::{EventLog, Recorded, TurnId};

/// For all sessions together. Past it, the oldest runs' events are dropped.
pub const MAX_LOG_MB: usize = 64;
const CHECK_BYTES: usize = 1 << 20;

thread_local! {
    /// The oldest first.
    static LOGS: RefCell<VecDeque<Weak<RefCell<EventLog>>>> = const { RefCell::new(VecDeque::new()) };
    static UNCHECKED_BYTES: Cell<usize> = const { Cell::new(0) };
}

#[derive(Default)]
pub(super) struct Wire {
    logs: RefCell<BTreeMap<TurnId, Rc<RefCell<EventLog>>>>,
    pub requests: RefCell<BTreeMap<TurnId, Call>>,
}

impl Wire {
    pub fn write<T>(&self, turn: TurnId, write: impl FnOnce(&mut EventLog) -> T) -> T {
        let log = Rc::clone(self.logs.borrow_mut().entry(turn).or_insert_with(|| {
            let log = Rc::default();
            LOGS.with_borrow_mut(|logs| logs.push_back(Rc::downgrade(&log)));
            log
        }));
        let before = log.borrow().bytes();
        let result = write(&mut log.borrow_mut());
        UNCHECKED_BYTES.set(UNCHECKED_BYTES.get() + log.borrow().bytes().saturating_sub(before));
        if UNCHECKED_BYTES.get() > CHECK_BYTES {
            UNCHECKED_BYTES.set(0);
            LOGS.with_borrow_mut(drop_oldest);
        }
        result
    }
}

fn drop_oldest(logs: &mut VecDeque<Weak<RefCell<EventLog>>>) {
    logs.retain(|log| log.strong_count() > 0);
    let mut total: usize = logs.iter().filter_map(Weak::upgrade).map(|log| log.borrow().bytes()).sum();
    while total > MAX_LOG_MB << 20
        && let Some(oldest) = logs.pop_front().and_then(|log| log.upgrade())
    {
        total -= oldest.borrow().bytes();
        oldest.borrow_mut().discard();
    }
}

impl Session {
    /// A turn with the events that were watched, and without its rows.
    pub(super) fn watched(&self, turn: TurnId) -> Recorded {
        let all = self.live.peek();
        let root = all.root(turn);
        // A turn that history had to complete has more than its log.
        let is_whole =
            |log: &&Rc<RefCell<EventLog>>| log.borrow().has_start() && (!all[turn].coarse || root.status.is_active());
        Recorded {
            entity: root.entity().cloned().unwrap_or_default(),
            message: all[turn].prompt.clone(),
            attachments: all[turn].attachments.clone(),
            started_at: root.span.start,
            log: self.wire.logs.borrow().get(&turn).filter(is_whole).cloned().unwrap_or_default(),
            rows: Vec::new(),
        }
    }

    /// The stored rows of each of `turns`.
    pub(super) async fn rows_of(&self, turns: &[TurnId]) -> Result<Vec<Vec<JsonBuf>>, ApiError> {
        let body = match self.client.download(&self.target().history()).await {
            Err(error) if error.is_missing() => b"[]".into(),
            other => other?,
        };
        let body = String::from_utf8_lossy(&body);
        let all = self.live.peek();
        let mut owners = BTreeMap::new();
        for (at, turn) in turns.iter().enumerate() {
            owners.extend(all.subtree(all[*turn].root).into_iter().map(|run| (all[run].wire_id.as_str(), at)));
        }
        owners.remove("");
        let mut rows = vec![Vec::new(); turns.len()];
        for row in Json::parse_items(&body).ok_or(ApiError::Foreign { status: 200 })? {
            if let Some(&at) = ids_of(row).iter().find_map(|id| owners.get(id.as_str())) {
                rows[at].push(row.into());
            }
        }
        Ok(rows)
    }
}
