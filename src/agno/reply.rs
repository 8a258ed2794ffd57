//! What the replies of many routes have in common. Each is a `serde` type, read with `json::parse_as`.

use serde::Deserialize;

use super::routes::Call;

/// The most rows that AgentOS gives at once.
pub const LARGEST_PAGE: usize = 100;

/// One page of a list.
#[derive(Deserialize)]
pub struct Page<T> {
    pub data: Vec<T>,
    #[serde(default)]
    pub meta: PageCount,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PageCount {
    pub total_pages: u64,
}

impl Call {
    /// `number` counts from 1.
    pub fn page(&self, number: usize, limit: usize) -> Self {
        let separator = if self.path.contains('?') { '&' } else { '?' };
        Self { path: format!("{}{separator}limit={limit}&page={number}", self.path), ..self.clone() }
    }
}

/// The first of these that has something in it.
pub(super) fn filled<const N: usize>(texts: [String; N]) -> Option<String> {
    texts.into_iter().find(|text| !text.is_empty())
}
