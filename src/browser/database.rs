//! IndexedDB, as databases that have one store each.

use js_sys::Promise;
use leptos::prelude::window;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode};

/// Closed when dropped, once its transactions have ended.
pub(super) struct Database {
    connection: IdbDatabase,
    store: &'static str,
}

impl Database {
    pub async fn open(name: &str, store: &'static str) -> Result<Self, JsValue> {
        let factory = window().indexed_db()?.ok_or(JsValue::NULL)?;
        let opening = factory.open_with_u32(&format!("runlane.v1.{name}"), 1)?;
        let create = Closure::<dyn Fn()>::new({
            let opening = opening.clone();
            move || {
                drop(opening.result().and_then(|new| new.unchecked_into::<IdbDatabase>().create_object_store(store)))
            }
        });
        opening.set_onupgradeneeded(Some(create.as_ref().unchecked_ref()));
        Ok(Self { connection: outcome(&opening).await?.unchecked_into(), store })
    }

    /// The store, in a transaction of its own.
    pub fn begin(&self) -> Result<IdbObjectStore, JsValue> {
        let transaction = self.connection.transaction_with_str_and_mode(self.store, IdbTransactionMode::Readwrite)?;
        transaction.object_store(self.store)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.connection.close();
    }
}

pub(super) async fn outcome(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let settled = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(settled).await?;
    request.result()
}
