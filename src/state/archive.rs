//! Where the wire data behind a conversation comes from: a server's session, or a file.

use std::rc::Rc;

use leptos::prelude::*;

use super::Session;
use crate::agno::error::ApiError;
use crate::agno::options::RunOptions;
use crate::agno::routes::{Call, SessionRef};
use crate::agno::upload::Upload;
use crate::model::{Recorded, RunFile, TurnId};

#[derive(Clone)]
pub enum Archive {
    Session(Rc<Session>),
    File(Rc<RunFile>),
}

/// The request that starts a turn.
pub struct Request {
    pub server: String,
    pub call: Call,
    /// False if it was put together from the message, without the run's options.
    pub is_exact: bool,
}

impl Archive {
    pub fn provide(self) {
        provide_context(StoredValue::new_local(self));
    }

    pub fn find() -> Option<Self> {
        use_context::<StoredValue<Self, LocalStorage>>()?.try_get_value()
    }

    /// What is at hand without asking the server.
    pub fn peek(&self, turn: TurnId) -> Recorded {
        match self {
            Self::Session(session) => session.watched(turn),
            Self::File(file) => file.turns.get(turn.number()).cloned().unwrap_or_default(),
        }
    }

    /// With their stored rows.
    pub async fn fetch(&self, turns: &[TurnId]) -> Result<Vec<Recorded>, ApiError> {
        let recorded = turns.iter().map(|turn| self.peek(*turn));
        let Self::Session(session) = self else { return Ok(recorded.collect()) };
        let rows = session.rows_of(turns).await?;
        Ok(recorded.zip(rows).map(|(recorded, rows)| Recorded { rows, ..recorded }).collect())
    }

    pub fn request(&self, turn: TurnId) -> Request {
        let Recorded { entity, message, attachments, .. } = self.peek(turn);
        let (server, target, sent) = match self {
            Self::Session(session) => (
                session.client.address.to_string(),
                session.target(),
                session.wire.requests.borrow().get(&turn).cloned(),
            ),
            Self::File(_) => (
                "http://localhost:7777".into(),
                SessionRef { id: crate::browser::ids::uuid(), entity, db_id: None },
                None,
            ),
        };
        let owner = if let Self::Session(session) = self { session.owner() } else { None };
        let options = RunOptions { user_id: owner.unwrap_or_default(), ..RunOptions::default() };
        let files = attachments.iter().filter_map(Upload::of_media).collect();
        Request {
            server,
            is_exact: sent.is_some(),
            call: sent.unwrap_or_else(|| target.start(&message, files, &options)),
        }
    }

    /// Empty for a file.
    pub fn token(&self) -> String {
        if let Self::Session(session) = self { (session.client.token)() } else { String::new() }
    }
}
