//! Choosing a server, and saying how the connection stands.

mod form;
mod problem;
mod screen;
mod status;

use leptos::prelude::*;

use self::form::ServerForm;
pub use self::status::ConnectionStatus;
use crate::browser::on_demand::on_demand;
use crate::state::Problem;

on_demand!(pub static CONNECT_SCREEN: fn() -> AnyView, in welcome = || screen::ConnectScreen().into_any());
on_demand!(pub static SERVER_FORM: fn() -> AnyView, in welcome = || view! { <ServerForm /> }.into_any());
on_demand!(pub static TROUBLE: fn(Problem) -> AnyView, in welcome = problem::trouble_view);
