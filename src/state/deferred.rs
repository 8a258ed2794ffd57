//! The work that the first screen does without: starting runs, and reading them live, stored or in a file.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use web_sys::File;

use super::{Player, Session, budget};
use crate::browser::on_demand::on_demand;
use crate::runner::Follower;

pub(super) struct Reading {
    /// Sends a suggestion, or else the draft.
    pub send: fn(&Rc<Session>, Option<String>),
    pub review_streams: fn(),
    pub follow: fn(Rc<Session>, Follower<Session>) -> LocalBoxFuture<'static, ()>,
    pub sync: fn(Rc<Session>) -> LocalBoxFuture<'static, ()>,
}

pub(super) struct Files {
    pub attach: Attach,
    pub open_recording: OpenRecording,
}

/// Gives the reason for each file that was not attached.
type Attach = fn(Rc<Session>, Vec<File>) -> LocalBoxFuture<'static, Vec<String>>;

/// Takes a file's name, its text, and whether to play it from the start.
type OpenRecording = fn(String, String, bool) -> LocalBoxFuture<'static, Result<Rc<Player>, String>>;

on_demand!(pub(super) static READING: Reading, in conversation = Reading {
    send: Session::send_now,
    review_streams: budget::on_change,
    follow: |session, follower| Box::pin(async move {
        follower.run().await;
        session.save_name().await;
    }),
    sync: |session| Box::pin(async move { session.sync().await }),
});

on_demand!(pub(super) static FILES: Files, in extras = Files {
    attach: |session, chosen| Box::pin(session.read_attachments(chosen)),
    open_recording: |name, text, is_played| Box::pin(Player::open(name, text, is_played)),
});

pub fn prepare_to_read() {
    READING.prefetch();
}

/// So that the first run waits for nothing but its server.
pub fn prepare_to_stream() {
    crate::agno::client::prepare();
    prepare_to_read();
}
