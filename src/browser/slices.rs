//! Long work that lets the page draw and take input meanwhile.

use super::clock::{Sleep, now};

const SLICE_MS: f64 = 25.0;

/// Await the result between small steps. It waits only when the work has used up its slice.
pub fn in_slices() -> impl AsyncFnMut() {
    let mut since = now();
    async move || {
        if now() - since > SLICE_MS {
            Sleep::new(0).await;
            since = now();
        }
    }
}
