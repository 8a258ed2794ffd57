//! Continues a workflow over its WebSocket.
//!
//! Without a durable queue that is the only route on which the run outlives its connection. The socket is closed as soon
//! as the run has gone on, and its events are then read like any other's.

use std::pin::pin;

use futures::future::select;
use futures::{FutureExt, SinkExt, StreamExt};
use gloo_net::websocket::Message;
use gloo_net::websocket::futures::WebSocket;
use gloo_timers::future::TimeoutFuture;

use super::Client;
use crate::agno::event::EventKind;
use crate::agno::frames::{Frame, FrameDecoder};
use crate::agno::routes::{Call, WORKFLOW_SOCKET};
use crate::agno::socket::SocketOutcome;
use crate::agno::stored::{StoredRun, StoredStatus};
use crate::json::{Fields, JsonBuf};

const GREETING_LIMIT_MS: u32 = 4_000;
const PING: &str = r#"{"action": "ping"}"#;

impl Client {
    /// `run` is the request for the run's row.
    pub async fn continue_on_socket(&self, request: &JsonBuf, run: &Call) -> SocketOutcome {
        let Some(mut socket) = within(GREETING_LIMIT_MS, self.open_socket()).await else {
            return SocketOutcome::Unavailable;
        };
        let outcome = within(super::REPLY_LIMIT_MS, self.ask(&mut socket, request, run)).await;
        // AgentOS logs a traceback for any close that does not mention 1001, a code which a page may not send.
        let _ = socket.close(Some(1000), Some("Going away (1001)"));
        outcome.unwrap_or(SocketOutcome::NoReply)
    }

    async fn ask(&self, socket: &mut WebSocket, request: &JsonBuf, run: &Call) -> Option<SocketOutcome> {
        socket.send(Message::Text(request.json().raw().into())).await.ok()?;
        // A rejection can end the run without a word. The server handles messages in turn, so its pong comes after.
        socket.send(Message::Text(PING.into())).await.ok()?;
        let mut reply = next_text(socket).await?;
        if event_name(&reply) == "pong" {
            if self.read(run, StoredRun::parse).await.is_ok_and(|row| row.status == StoredStatus::Cancelled) {
                return Some(SocketOutcome::Ended);
            }
            reply = next_text(socket).await?;
        }
        if event_name(&reply) == "error" {
            return Some(SocketOutcome::Unavailable);
        }
        Some(match FrameDecoder::default().next(&mut reply.as_bytes()) {
            Some(Frame::Event(event, _)) if matches!(event.kind, EventKind::Cancelled(_)) => SocketOutcome::Ended,
            Some(Frame::Event(event, _)) => SocketOutcome::WentOn(event.index),
            _ => SocketOutcome::WentOn(None),
        })
    }

    async fn open_socket(&self) -> Option<WebSocket> {
        let url = format!("{}{WORKFLOW_SOCKET}", self.address).replacen("http", "ws", 1);
        let mut socket = WebSocket::open(&url).ok()?;
        if Fields::parse(&next_text(&mut socket).await?)?.get("requires_auth").is_true() {
            let token = JsonBuf::of(&(self.token)());
            let request = JsonBuf::record(&[("action", JsonBuf::of("authenticate")), ("token", token)]);
            socket.send(Message::Text(request.json().raw().into())).await.ok()?;
            next_text(&mut socket).await.filter(|reply| event_name(reply) == "authenticated")?;
            // The server confirms it a second time, for a JWT.
            socket.send(Message::Text(PING.into())).await.ok()?;
            while event_name(&next_text(&mut socket).await?) != "pong" {}
        }
        Some(socket)
    }
}

async fn within<T>(limit_ms: u32, work: impl Future<Output = Option<T>>) -> Option<T> {
    select(pin!(work), pin!(TimeoutFuture::new(limit_ms).map(|()| None))).await.factor_first().0
}

async fn next_text(socket: &mut WebSocket) -> Option<String> {
    if let Message::Text(text) = socket.next().await?.ok()? { Some(text) } else { None }
}

fn event_name(message: &str) -> String {
    Fields::parse(message).unwrap_or_default().text("event")
}
