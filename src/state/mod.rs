//! Signals, and the streams that feed them. Views read and call; nothing here draws.

mod answer;
mod app;
mod budget;
mod catalog;
mod connection;
mod deployment;
mod diagnosis;
mod draft;
mod focus;
mod follow;
mod inventory;
mod live;
mod marks;
mod route;
mod send;
mod session;
mod session_list;
mod sessions;
mod settings;
mod sync;
mod tokens;

pub use app::App;
pub use catalog::Catalog;
pub use connection::Phase;
pub use deployment::Deployment;
pub use diagnosis::Problem;
pub use focus::{Focus, Place, Scope};
pub use inventory::{Inventory, Listing, Managed};
pub use live::{Chat, LiveConversation};
pub use marks::Mark;
pub use route::{Page, Route};
pub use session::{Load, Session, SessionHandle};
pub use session_list::ListPhase;
pub use settings::{PanelTab, Theme};
