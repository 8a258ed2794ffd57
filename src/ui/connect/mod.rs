//! Choosing a server, and saying how the connection stands.

mod form;
mod problem;
mod status;

pub use form::ServerForm;
pub use problem::{ProblemNotice, trouble_view};
pub use status::ConnectionStatus;
