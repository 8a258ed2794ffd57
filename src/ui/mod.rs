//! The screen. Each folder imports only from those below it here.

mod shell;

mod pages;

mod managing;

mod connect;

pub mod run;

pub mod widgets;

use leptos::prelude::*;
use leptos_router::components::Router;

use self::shell::Shell;
use crate::state::Deployment;

/// Memory otherwise grows 64 kB at a time, and each growth is slow. Pages that are never touched cost nothing.
const RESERVED_BYTES: usize = 64 << 20;

pub fn start() {
    #[cfg(debug_assertions)]
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    crate::words::prepare();
    drop(std::hint::black_box(Vec::<u8>::with_capacity(RESERVED_BYTES)));
    wasm_bindgen_futures::spawn_local(async {
        let deployment = Deployment::load().await;
        mount_to_body(|| {
            view! {
                <Router>
                    <Shell deployment />
                </Router>
            }
        });
    });
}
