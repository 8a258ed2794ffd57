//! What the user sets for a session's runs, beside the message.

use serde::{Deserialize, Serialize};

use crate::json::{Fields, Json, JsonBuf};

/// The key in a run's metadata that lists the options which it cannot do without.
const NEEDS_KEY: &str = "runlane_needs";

/// Empty means not set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
    pub user_id: String,
    pub session_state: String,
    pub dependencies: String,
    pub factory_input: String,
}

/// An option that the server does not keep, so that each request for the run must bring it again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Dependencies,
    FactoryInput,
}

impl Need {
    const ALL: [Self; 2] = [Self::Dependencies, Self::FactoryInput];

    fn field(self) -> &'static str {
        match self {
            Self::Dependencies => "dependencies",
            Self::FactoryInput => "factory_input",
        }
    }

    pub(super) fn all_in(metadata: Json) -> Vec<Self> {
        let listed = metadata.get(NEEDS_KEY).texts();
        Self::ALL.into_iter().filter(|need| listed.iter().any(|field| field == need.field())).collect()
    }

    /// Only their names, since the values may be secrets.
    pub(super) fn as_metadata(needs: &[Self]) -> JsonBuf {
        let fields = needs.iter().map(|need| JsonBuf::of(need.field()));
        JsonBuf::record(&[(NEEDS_KEY, JsonBuf::array(fields))])
    }
}

impl RunOptions {
    /// For the text of an option that takes JSON.
    pub fn check_object(text: &str) -> Result<(), serde_json::Error> {
        if text.trim().is_empty() { Ok(()) } else { serde_json::from_str::<Fields>(text).map(drop) }
    }

    pub fn needs(&self) -> Vec<Need> {
        let fields = self.fields();
        Need::ALL.into_iter().filter(|need| fields.iter().any(|(name, _)| *name == need.field())).collect()
    }

    /// The form fields of those that are set.
    pub(super) fn fields(&self) -> Vec<(&'static str, String)> {
        let all = [
            ("user_id", &self.user_id),
            ("session_state", &self.session_state),
            ("dependencies", &self.dependencies),
            ("factory_input", &self.factory_input),
        ];
        let trimmed = all.into_iter().map(|(name, value)| (name, value.trim().to_owned()));
        trimmed.filter(|(_, value)| !value.is_empty()).collect()
    }
}
