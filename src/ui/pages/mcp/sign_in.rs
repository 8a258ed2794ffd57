//! Signing in to an MCP server that uses OAuth.

use leptos::prelude::*;

use crate::agno::manage::{Server, SignIn, finish_sign_in};
use crate::browser::location;
use crate::state::{App, leave_to_sign_in, take_sign_in_answer};
use crate::ui::widgets::{Attempt, Spinner, button, waiting};
use crate::words::t;

/// The button, and under it why it failed.
pub fn sign_in_button(server: Memo<Server>) -> (AnyView, AnyView) {
    let app = App::get();
    let attempt = Attempt::default();
    let sign_in = move || {
        let call = server.get_untracked().start_sign_in(&location::bare());
        attempt.run(async move {
            leave_to_sign_in(&app.current_client()?.read(&call, Server::parse_sign_in_address).await?);
            Ok(())
        });
    };
    let sign_out = move || {
        let call = server.get_untracked().sign_out();
        attempt.run(async move { app.change(call).await.map(drop) });
    };
    let state = Memo::new(move |_| server.with(|server| server.sign_in));
    let control = move || match state.get() {
        SignIn::NotAsked => None,
        SignIn::Wanted => Some(button("main", t!(mcp.sign_in), sign_in)),
        SignIn::Done => Some(button("", t!(mcp.sign_out), sign_out)),
    };
    ((control, move || attempt.is_busy.get().then(Spinner)).into_any(), attempt.failure())
}

/// Completes the sign-in from which the browser has just come back, if it has.
pub fn returning() -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    if let Some(answer) = take_sign_in_answer() {
        attempt.run(async move { app.change(finish_sign_in(&answer)).await.map(drop) });
    }
    (move || attempt.is_busy.get().then(|| waiting(t!(mcp.finishing_the_sign_in))), attempt.failure()).into_any()
}
