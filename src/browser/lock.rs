//! A lock across the tabs of a browser. Web Locks need HTTPS, and an IndexedDB transaction does not.
//!
//! It is a lease: a tab that is closed while it holds one frees it by no longer renewing it.

use gloo_timers::callback::Interval;
use js_sys::Promise;
use leptos::prelude::window;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode};

use super::clock::now;

const STORE: &str = "leases";
/// A hidden tab may get a timer only once a minute.
const LEASE_MS: f64 = 90_000.0;
const RENEW_MS: u32 = 15_000;

/// Freed when dropped.
pub struct Lock {
    _lease: Option<Lease>,
}

struct Lease {
    database: IdbDatabase,
    key: JsValue,
    _renewal: Interval,
}

impl Lock {
    /// `None` if another tab has it. Where storage is blocked there is nothing to take, and the caller goes on.
    pub async fn take(name: &str) -> Option<Self> {
        match Lease::take(name.into()).await {
            Ok(lease) => lease.map(|lease| Self { _lease: Some(lease) }),
            Err(_) => Some(Self { _lease: None }),
        }
    }
}

impl Lease {
    async fn take(key: JsValue) -> Result<Option<Self>, JsValue> {
        let opening = window().indexed_db()?.ok_or(JsValue::NULL)?.open_with_u32("runlane.v1.locks", 1)?;
        let create = Closure::<dyn Fn()>::new({
            let opening = opening.clone();
            move || {
                drop(opening.result().and_then(|new| new.unchecked_into::<IdbDatabase>().create_object_store(STORE)))
            }
        });
        opening.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
        let database: IdbDatabase = outcome(&opening).await?.unchecked_into();

        // One transaction reads and writes, so two tabs cannot both find it free.
        let leases = store(&database)?;
        if outcome(&leases.get(&key)?).await?.as_f64().is_some_and(|expiry| expiry > now()) {
            database.close();
            return Ok(None);
        }
        outcome(&extend(&leases, &key)?).await?;
        let renewal = Interval::new(RENEW_MS, {
            let (database, key) = (database.clone(), key.clone());
            move || drop(store(&database).and_then(|leases| extend(&leases, &key)))
        });
        Ok(Some(Self { database, key, _renewal: renewal }))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _ = store(&self.database).and_then(|leases| leases.delete(&self.key));
        self.database.close();
    }
}

fn store(database: &IdbDatabase) -> Result<IdbObjectStore, JsValue> {
    database.transaction_with_str_and_mode(STORE, IdbTransactionMode::Readwrite)?.object_store(STORE)
}

fn extend(leases: &IdbObjectStore, key: &JsValue) -> Result<IdbRequest, JsValue> {
    leases.put_with_key(&(now() + LEASE_MS).into(), key)
}

async fn outcome(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let settled = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(settled).await?;
    request.result()
}
