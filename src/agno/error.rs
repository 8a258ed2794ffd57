//! Why a call failed.

use crate::json::{Fields, Shape};

pub const MAX_REPLY_MB: u32 = 256;
const MAX_DETAIL_CHARS: usize = 400;
const MAX_RETRY_AFTER_MS: f64 = 600_000.0;

/// The fields of a form that are wrong, each with why. One with no name stands for the whole form.
pub type Mistakes = Vec<(String, String)>;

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
        mistakes: Mistakes,
        /// How long the server asks to be left alone, in milliseconds.
        retry_after: Option<u32>,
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
        Self::Status { status, detail: detail.filter(|detail| !detail.is_empty()), mistakes, retry_after: None }
    }

    pub fn with_retry_after(mut self, wait: Option<u32>) -> Self {
        if let Self::Status { retry_after, .. } = &mut self {
            *retry_after = wait;
        }
        self
    }

    pub fn retry_after(&self) -> Option<u32> {
        if let Self::Status { retry_after, .. } = self { *retry_after } else { None }
    }

    /// The request was not carried out. After any other error it may have been: only the reply is known to be lost.
    pub fn is_refusal(&self) -> bool {
        matches!(self.status(), Some(..500))
    }

    /// AgentOS itself says that there is no such thing. A proxy's 404 says nothing about that.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Status { status: 404, detail: Some(detail), .. } if detail != "Not Found")
    }

    /// The same request may succeed a moment later.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable | Self::TimedOut | Self::Status { status: 408 | 429 | 500.., .. })
    }

    pub fn mistakes(&self) -> &[(String, String)] {
        if let Self::Status { mistakes, .. } = self { mistakes } else { &[] }
    }

    pub fn is_about(&self, field: &str) -> bool {
        self.mistakes().iter().any(|(name, _)| name == field)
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

/// A `Retry-After` header, in milliseconds from `now`.
pub fn parse_retry_after(header: &str, now: f64, parse_date: impl FnOnce(&str) -> f64) -> Option<u32> {
    let wait = header.trim().parse::<f64>().map_or_else(|_| parse_date(header) - now, |seconds| seconds * 1000.0);
    (!wait.is_nan()).then(|| wait.clamp(0.0, MAX_RETRY_AFTER_MS) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn details_are_quoted_and_markup_is_not() {
        let detail = |body| match ApiError::from_reply(422, body) {
            ApiError::Status { detail, .. } => detail,
            _ => None,
        };
        assert_eq!(detail(r#"{"detail": "Agent not found"}"#).unwrap(), "Agent not found");
        assert_eq!(detail(r#"{"detail": [{"msg": "Field required"}]}"#).unwrap(), "Field required");
        assert_eq!(detail("<html><h1>Bad Gateway</h1></html>"), None);
    }

    #[test]
    fn only_agentos_can_say_that_something_is_missing() {
        assert!(ApiError::from_reply(404, r#"{"detail": "Session with ID s not found"}"#).is_missing());
        assert!(!ApiError::from_reply(404, r#"{"detail": "Not Found"}"#).is_missing());
        assert!(!ApiError::from_reply(404, "404 page not found").is_missing());
    }

    #[test]
    fn a_gateways_error_does_not_say_that_nothing_was_done() {
        assert!(ApiError::from_reply(422, "").is_refusal());
        for error in [ApiError::from_reply(502, ""), ApiError::from_reply(504, ""), ApiError::Unreachable] {
            assert!(!error.is_refusal());
        }
    }

    #[test]
    fn a_wait_is_given_in_seconds_or_as_a_date() {
        assert_eq!(parse_retry_after(" 3", 0.0, |_| f64::NAN), Some(3_000));
        assert_eq!(parse_retry_after("a date", 1_000.0, |_| 5_000.0), Some(4_000));
        assert_eq!(parse_retry_after("soon", 0.0, |_| f64::NAN), None);
    }
}
