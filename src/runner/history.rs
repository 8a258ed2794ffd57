//! Reading what the server has stored of a session.

use super::{Host, Network, Runner};
use crate::agno::error::ApiError;
use crate::agno::routes::Call;
use crate::agno::stored::StoredRun;

impl<H: Host> Runner<H> {
    pub async fn rows(&self, history: &Call) -> Result<Vec<StoredRun>, ApiError> {
        let body = self.0.io().download(history).await?;
        str::from_utf8(&body).ok().and_then(StoredRun::parse_list).ok_or(ApiError::Foreign { status: 200 })
    }

    pub(super) async fn rows_if_any(&self) -> Result<Vec<StoredRun>, ApiError> {
        match self.rows(&self.0.target().history()).await {
            Err(error) if error.is_missing() => Ok(Vec::new()),
            outcome => outcome,
        }
    }
}
