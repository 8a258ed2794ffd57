//! Ways to wait.

use std::pin::pin;

use futures::future::select;

use crate::agno::error::ApiError;
use crate::browser::clock::Sleep;
use crate::browser::waking::woken;

const FIRST_WAIT_MS: u32 = 250;
const LONGEST_WAIT_MS: u32 = 5_000;
const READ_ATTEMPTS: u32 = 3;

/// Whichever of the two finishes first.
pub(super) async fn first<T>(one: impl Future<Output = T>, other: impl Future<Output = T>) -> T {
    select(pin!(one), pin!(other)).await.factor_first().0
}

/// Waits longer with each failure, or for as long as the server asked. Waking cuts the former short.
pub(super) async fn back_off(failures: u32, retry_after: Option<u32>) {
    match retry_after {
        Some(asked) => Sleep::new(asked.max(FIRST_WAIT_MS)).await,
        None => first(Sleep::new((FIRST_WAIT_MS << failures.min(8)).min(LONGEST_WAIT_MS)), woken()).await,
    }
}

/// Reads again after a failure that may pass.
pub(super) async fn persistently<T>(read: impl AsyncFn() -> Result<T, ApiError>) -> Result<T, ApiError> {
    for failures in 0..READ_ATTEMPTS - 1 {
        match read().await {
            Err(error) if error.may_pass() && error != ApiError::TimedOut => back_off(failures, None).await,
            outcome => return outcome,
        }
    }
    read().await
}
