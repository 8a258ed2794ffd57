//! AgentOS as a client sees it. The only code that knows its routes and JSON keys.

pub mod address;
#[cfg(target_arch = "wasm32")]
pub mod client;
pub mod component;
pub mod entity;
pub mod error;
pub mod event;
pub mod export;
pub mod form;
pub mod frames;
pub mod inspect;
pub mod manage;
pub mod media;
pub mod messages;
pub mod options;
pub mod pause;
pub mod registry;
pub mod routes;
pub mod schema;
pub mod secret;
pub mod session;
pub mod snippet;
pub mod step;
pub mod stored;
pub mod tool;
pub mod upload;
