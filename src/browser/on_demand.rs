//! Code that the first screen does not need. The build moves it to files of its own, which load on demand.

use std::sync::{LazyLock, OnceLock};

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::wasm_split::SplitLoaderError;
use wasm_bindgen_futures::spawn_local;

static ARRIVALS: LazyLock<ArcTrigger> = LazyLock::new(ArcTrigger::new);
/// A view asked for some code, and it did not come. Setting this to false tries again.
pub static HAS_FAILED: LazyLock<ArcRwSignal<bool>> = LazyLock::new(ArcRwSignal::default);

/// Functions, which keep all that only they call out of the first download.
pub struct OnDemand<T> {
    fetch: fn() -> LocalBoxFuture<'static, Result<T, SplitLoaderError>>,
    loaded: OnceLock<T>,
}

/// Declares an `OnDemand`. Those that name the same `$file` load together.
macro_rules! on_demand {
    ($visibility:vis static $name:ident: $kind:ty, in $file:ident = $functions:expr) => {
        $visibility static $name: $crate::browser::on_demand::OnDemand<$kind> = $crate::browser::on_demand::OnDemand::new(|| {
            #[cfg(any(debug_assertions, not(feature = "split")))]
            async fn $file() -> Result<$kind, leptos::wasm_split::SplitLoaderError> {
                Ok($functions)
            }
            #[cfg(all(not(debug_assertions), feature = "split"))]
            #[leptos::wasm_split::wasm_split($file, wasm_split_path = ::leptos::wasm_split, fallible)]
            fn $file() -> Result<$kind, leptos::wasm_split::SplitLoaderError> {
                Ok($functions)
            }
            Box::pin($file())
        });
    };
}
pub(crate) use on_demand;

impl<T> OnDemand<T> {
    pub const fn new(fetch: fn() -> LocalBoxFuture<'static, Result<T, SplitLoaderError>>) -> Self {
        Self { fetch, loaded: OnceLock::new() }
    }

    pub async fn load(&'static self) -> Option<&'static T> {
        if self.loaded.get().is_none() && self.loaded.set((self.fetch)().await.ok()?).is_ok() {
            ARRIVALS.notify();
            // The connection is back.
            HAS_FAILED.maybe_update(std::mem::take);
        }
        self.loaded.get()
    }

    pub fn if_loaded(&self) -> Option<&T> {
        self.loaded.get()
    }

    /// Loads it ahead of need. A failure is told only when it is needed.
    pub fn prefetch(&'static self) {
        spawn_local(async { _ = self.load().await });
    }

    /// `None` until it has loaded. The caller then runs again.
    pub fn get(&'static self) -> Option<&'static T> {
        if self.loaded.get().is_none() {
            ARRIVALS.track();
            if !HAS_FAILED.get() {
                spawn_local(async { _ = self.load().await.ok_or_else(|| HAS_FAILED.set(true)) });
            }
        }
        self.loaded.get()
    }
}
