//! Tests of the layers that need no browser. One binary, because linking is most of the time.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod captures;
mod commonmark;
mod faithful;
mod fake_host;
mod history;
mod hostile;
mod imports;
mod inputs;
mod layers;
mod locales;
mod markdown;
mod outline;
mod pauses;
mod rows;
mod run_files;
mod runner;
mod streams;
mod views;
