//! Ways to wait.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::select;

use super::Clock;
use crate::agno::error::ApiError;

const FIRST_WAIT_MS: u32 = 250;
const LONGEST_WAIT_MS: u32 = 5_000;
const READ_ATTEMPTS: u32 = 3;

/// Whichever of the two finishes first.
pub async fn first<T>(one: impl Future<Output = T>, other: impl Future<Output = T>) -> T {
    select(pin!(one), pin!(other)).await.factor_first().0
}

/// Waits longer with each failure, or for as long as the server asked. Waking cuts the former short.
pub async fn back_off(clock: &impl Clock, failures: u32, retry_after: Option<u32>) {
    match retry_after {
        Some(asked) => clock.sleep(asked.max(FIRST_WAIT_MS)).await,
        None => first(clock.sleep((FIRST_WAIT_MS << failures.min(8)).min(LONGEST_WAIT_MS)), clock.woken()).await,
    }
}

/// Reads again after a failure that may pass.
pub async fn persistently<T>(clock: &impl Clock, read: impl AsyncFn() -> Result<T, ApiError>) -> Result<T, ApiError> {
    for failures in 0..READ_ATTEMPTS - 1 {
        match read().await {
            Err(error) if error.may_pass() && error != ApiError::TimedOut => back_off(clock, failures, None).await,
            outcome => return outcome,
        }
    }
    read().await
}

/// Something that tasks can wait for, again and again.
#[derive(Clone, Default)]
pub struct Bell(Rc<RefCell<Vec<oneshot::Sender<()>>>>);

impl Bell {
    pub fn ring(&self) {
        for listener in self.0.take() {
            let _ = listener.send(());
        }
    }

    pub async fn rung(&self) {
        let (listener, heard) = oneshot::channel();
        self.0.borrow_mut().retain(|other| !other.is_canceled());
        self.0.borrow_mut().push(listener);
        let _ = heard.await;
    }
}
