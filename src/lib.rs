//! Runlane, a workbench for AgentOS. CONTRIBUTING.md has the map of these layers.

pub mod agno;
#[cfg(target_arch = "wasm32")]
pub mod browser;
pub use runlane_json as json;
pub mod markdown;
pub mod model;
pub mod phrase;
pub mod rows;
pub mod runner;
#[cfg(target_arch = "wasm32")]
pub mod state;
#[cfg(target_arch = "wasm32")]
pub mod ui;
#[cfg(target_arch = "wasm32")]
pub mod words;
