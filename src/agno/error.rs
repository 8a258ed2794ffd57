//! Why a call failed, in words for the user.

use std::fmt;

use crate::json::{Fields, Shape};

pub const MAX_REPLY_MB: u32 = 256;
const MAX_DETAIL_CHARS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub enum ApiError {
    /// No reply. A browser does not tell a dead server from a refused origin.
    Unreachable,
    TimedOut,
    TooLarge,
    Status {
        status: u16,
        detail: Option<String>,
        /// The fields of the request that were refused, and why.
        mistakes: Vec<(String, String)>,
    },
    /// A success status on something that AgentOS would not send, such as a login page.
    Foreign {
        status: u16,
    },
}

impl ApiError {
    /// Only AgentOS's own `detail` is quoted: anything else may be a proxy's page of markup.
    pub fn from_reply(status: u16, body: &str) -> Self {
        let detail = Fields::parse(body).unwrap_or_default().get("detail");
        let mistake = |one: Fields| (one.get("loc").texts().into_iter().nth(1).unwrap_or_default(), one.text("msg"));
        let mistakes: Vec<_> = detail.objects().map(mistake).collect();
        let detail = match detail.shape() {
            Shape::Array => mistakes.iter().map(|(_, why)| why.as_str()).collect::<Vec<_>>().join("; "),
            _ => detail.display(),
        };
        let detail = Some(detail.chars().take(MAX_DETAIL_CHARS).collect::<String>());
        Self::Status { status, detail: detail.filter(|detail| !detail.is_empty()), mistakes }
    }

    pub fn mistakes(&self) -> &[(String, String)] {
        if let Self::Status { mistakes, .. } = self { mistakes } else { &[] }
    }

    /// The server would take the same run in the foreground. Any other conflict must not be sent again.
    pub fn refuses_background(&self) -> bool {
        let Self::Status { status, detail, .. } = self else { return false };
        let about = |word| detail.as_ref().is_some_and(|detail| detail.to_lowercase().contains(word));
        matches!(status, 400 | 409) && about("background")
    }

    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreachable => formatter.write_str("The server could not be reached."),
            Self::TooLarge => write!(formatter, "The reply is larger than {MAX_REPLY_MB} MB."),
            Self::TimedOut => formatter.write_str("The server did not answer in time."),
            Self::Status { status, detail: Some(detail), .. } => {
                write!(formatter, "{} (HTTP {status}).", detail.trim_end_matches('.'))
            }
            Self::Status { status, detail: None, .. } => write!(formatter, "The server answered HTTP {status}."),
            Self::Foreign { status } => write!(
                formatter,
                "The server answered HTTP {status} with something that is not from AgentOS, such as a login page."
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn details_are_quoted_and_markup_is_not() {
        let said = |status, body| ApiError::from_reply(status, body).to_string();
        assert_eq!(said(404, r#"{"detail": "Agent not found"}"#), "Agent not found (HTTP 404).");
        assert_eq!(said(422, r#"{"detail": [{"msg": "Field required"}]}"#), "Field required (HTTP 422).");
        assert_eq!(said(502, "<html><h1>Bad Gateway</h1></html>"), "The server answered HTTP 502.");
    }
}
