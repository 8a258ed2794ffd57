//! A lock across the tabs of a browser. Web Locks need HTTPS, and an IndexedDB transaction does not.
//!
//! It is a lease: a tab that is closed while it holds one frees it by no longer renewing it.

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::callback::Interval;
use wasm_bindgen::JsValue;
use web_sys::{IdbObjectStore, IdbRequest};

use super::clock::now;
use super::database::{Database, outcome};

/// A tab that is reloaded while it holds one waits this long for it.
const LEASE_MS: f64 = 6_000.0;
/// A tab that has been hidden for a while may get a timer only once a minute.
const LONG_LEASE_MS: f64 = 90_000.0;
const RENEW_MS: u32 = 1_500;

/// Freed when dropped.
pub struct Lock {
    lease: Option<Lease>,
}

struct Lease {
    database: Rc<Database>,
    key: JsValue,
    length: Rc<Cell<f64>>,
    _renewal: Interval,
}

impl Lock {
    /// `None` if another tab has it. Where storage is blocked there is nothing to take, and the caller goes on.
    pub async fn take(name: &str) -> Option<Self> {
        match Lease::take(name.into()).await {
            Ok(lease) => lease.map(|lease| Self { lease: Some(lease) }),
            Err(_) => Some(Self { lease: None }),
        }
    }

    /// For a lock that may be held for minutes.
    pub fn prolong(&self) {
        self.lease.as_ref().inspect(|lease| lease.length.set(LONG_LEASE_MS));
    }
}

impl Lease {
    async fn take(key: JsValue) -> Result<Option<Self>, JsValue> {
        let database = Rc::new(Database::open("locks", "leases").await?);
        // One transaction reads and writes, so two tabs cannot both find it free.
        let leases = database.begin()?;
        if outcome(&leases.get(&key)?).await?.as_f64().is_some_and(|expiry| expiry > now()) {
            return Ok(None);
        }
        outcome(&extend(&leases, &key, LEASE_MS)?).await?;
        let length = Rc::new(Cell::new(LEASE_MS));
        let renewal = Interval::new(RENEW_MS, {
            let database = database.clone();
            let key = key.clone();
            let length = length.clone();
            move || drop(database.begin().and_then(|leases| extend(&leases, &key, length.get())))
        });
        Ok(Some(Self { database, key, length, _renewal: renewal }))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _ = self.database.begin().and_then(|leases| leases.delete(&self.key));
    }
}

fn extend(leases: &IdbObjectStore, key: &JsValue, length: f64) -> Result<IdbRequest, JsValue> {
    leases.put_with_key(&(now() + length).into(), key)
}
