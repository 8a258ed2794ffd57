//! Sending a change from a dialog.

use leptos::prelude::*;

use crate::agno::error::ApiError;
use crate::agno::manage::{EDITION, ManagedState, User};
use crate::agno::routes::Call;
use crate::state::App;
use crate::ui::widgets::Attempt;
use crate::words::t;

/// Makes the call, and then closes the dialog.
pub async fn save(app: App, call: Call, on_close: Callback<()>) -> Result<(), ApiError> {
    app.change(call).await?;
    on_close.try_run(());
    Ok(())
}

/// Runs the saving of an edit. If someone else's came first, the form says so, and the next try goes through.
pub fn save_edit(
    attempt: Attempt,
    edition: RwSignal<Option<u64>>,
    saving: impl Future<Output = Result<(), ApiError>> + 'static,
) {
    attempt.run(async move {
        match saving.await {
            Err(error) if error.is_about(EDITION) => {
                edition.try_set(None);
                attempt.object("", t!(managing.edited_elsewhere));
                Ok(())
            }
            outcome => outcome,
        }
    });
}

/// As the server knows them now. The page's own list may be hours old.
pub async fn users_now(app: App, state: &ManagedState) -> Result<Vec<User>, ApiError> {
    app.current_client()?.read(&state.list(), |body| state.parse_users(body)).await
}
