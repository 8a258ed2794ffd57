//! Files that outlive a reload.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::IdbKeyRange;

use super::clock::now;
use super::database::{Database, outcome};
use super::ids::uuid;

/// A tab that is closed cannot take its files away.
const KEPT_MS: f64 = 7.0 * 86_400_000.0;

async fn open() -> Result<Database, JsValue> {
    Database::open("files", "files").await
}

/// Ids sort by time, so that old files are one range.
fn id_prefix(time: f64) -> String {
    format!("{:015}", time as u64)
}

pub fn new_id() -> String {
    format!("{} {}", id_prefix(now()), uuid())
}

pub async fn put(id: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let files = open().await?.begin()?;
    files.delete(&IdbKeyRange::upper_bound(&id_prefix(now() - KEPT_MS).into())?.into())?;
    outcome(&files.put_with_key(&Uint8Array::from(bytes), &id.into())?).await.map(drop)
}

pub async fn get(id: &str) -> Option<Vec<u8>> {
    let found = outcome(&open().await.ok()?.begin().ok()?.get(&id.into()).ok()?).await.ok()?;
    (!found.is_undefined()).then(|| Uint8Array::from(found).to_vec())
}

pub async fn remove(id: &str) -> Result<(), JsValue> {
    open().await?.begin()?.delete(&id.into()).map(drop)
}
