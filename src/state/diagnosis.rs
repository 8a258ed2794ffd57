//! Why a server cannot be used, and what to do about it.

use leptos::prelude::window;

use crate::agno::client::Client;
use crate::agno::error::ApiError;
use crate::words::t;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub cause: String,
    pub fix: String,
    /// Lines to copy, any one of which fixes it.
    pub snippets: Vec<String>,
    pub needs_token: bool,
}

fn page_origin() -> String {
    window().location().origin().unwrap_or_default()
}

impl Problem {
    pub(super) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), snippets: Vec::new(), needs_token: false }
    }

    pub(super) fn mixed_content(client: &Client) -> Option<Self> {
        client
            .address
            .is_mixed_content(&page_origin())
            .then(|| Self::new(t!(connect.mixed_content), t!(connect.use_https)))
    }

    pub(super) fn unauthorized(has_token: bool, error: &ApiError) -> Self {
        let problem = if has_token {
            Self::new(t!(connect.token_refused), t!(connect.enter_new_token, error))
        } else {
            Self::new(t!(connect.needs_token), t!(connect.enter_key_or_jwt))
        };
        Self { needs_token: true, ..problem }
    }

    pub(super) async fn of(client: &Client, error: &ApiError) -> Self {
        let server = client.address.short();
        match error {
            ApiError::Unreachable if client.is_listening().await => Self::origin_refused(),
            ApiError::Unreachable => Self::new(t!(connect.nothing_is_listening_at, server), t!(connect.start_server)),
            ApiError::TimedOut => Self::new(t!(connect.does_not_answer, server), t!(connect.check_not_stuck)),
            ApiError::Status { status: 401, .. } => Self::unauthorized(!(client.token)().is_empty(), error),
            ApiError::Status { status: 403, .. } => {
                Self { needs_token: true, ..Self::new(t!(connect.access_is_denied), t!(connect.needs_scope, error)) }
            }
            ApiError::Status { status: 500.., .. } => {
                Self::new(t!(connect.server_fault), t!(connect.look_at_log, error))
            }
            ApiError::TooLarge | ApiError::Status { .. } | ApiError::Foreign { .. } => {
                Self::new(t!(connect.is_not_an_agentos, server), t!(connect.check_path, error))
            }
        }
    }

    fn origin_refused() -> Self {
        let origin = page_origin();
        Self {
            snippets: vec![
                format!("AgentOS(cors_allowed_origins=[\"{origin}\"])"),
                format!("CORS_ORIGIN_LIST='[\"{origin}\"]'"),
            ],
            ..Self::new(t!(connect.origin_refused), t!(connect.allow_origin, origin))
        }
    }
}
