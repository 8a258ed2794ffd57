//! Why a server cannot be used, and what to do about it.

use leptos::prelude::window;

use crate::agno::client::Client;
use crate::agno::error::ApiError;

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
        client.address.is_mixed_content(&page_origin()).then(|| {
            Self::new(
                "The browser blocks mixed content",
                "This page is on HTTPS and the server is on plain HTTP. Put the server behind HTTPS, or open Runlane over HTTP.",
            )
        })
    }

    pub(super) fn unauthorized(has_token: bool, error: &ApiError) -> Self {
        let problem = if has_token {
            Self::new("The server refused the token", format!("{error} Enter a new one."))
        } else {
            Self::new("The server needs a token", "Enter its OS_SECURITY_KEY, or a JWT if it uses authorization.")
        };
        Self { needs_token: true, ..problem }
    }

    pub(super) async fn of(client: &Client, error: &ApiError) -> Self {
        let server = client.address.short();
        match error {
            ApiError::Unreachable if client.is_listening().await => Self::origin_refused(),
            ApiError::Unreachable => Self::new(
                format!("Nothing is listening at {server}"),
                "Start your AgentOS, or check the address and port.",
            ),
            ApiError::TimedOut => {
                Self::new(format!("{server} does not answer"), "Check the address, and that the server is not stuck.")
            }
            ApiError::Status { status: 401, .. } => Self::unauthorized(!(client.token)().is_empty(), error),
            ApiError::Status { status: 403, .. } => Self {
                needs_token: true,
                ..Self::new("Access is denied", format!("{error} Use a token with the agents:read scope."))
            },
            ApiError::Status { status: 500.., .. } => Self::new(
                "The server has a fault",
                format!("{error} Look at its log, and at any proxy in front of it."),
            ),
            ApiError::TooLarge | ApiError::Status { .. } | ApiError::Foreign { .. } => {
                Self::new(format!("{server} is not an AgentOS"), format!("{error} Check the address and its path."))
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
            ..Self::new(
                "The server does not allow this origin",
                format!(
                    "Something is listening, but it refuses pages from {origin}. If it is your AgentOS, restart it with either of these:"
                ),
            )
        }
    }
}
