//! The question before something is lost.

use leptos::prelude::*;

use super::{Attempt, FormDialog, Intent};
use crate::agno::error::ApiError;

/// It closes when `request` has succeeded, and else says why not. `action` is offered only while `is_possible`.
#[component]
pub fn Confirmation<T: 'static, F: Future<Output = Result<T, ApiError>> + 'static>(
    title: String,
    action: &'static str,
    #[prop(default = Signal::stored(true))] is_possible: Signal<bool>,
    request: impl Fn() -> F + Send + Sync + 'static,
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let attempt = Attempt::default();
    let action = Signal::derive(move || if is_possible.get() { action } else { "" });
    let on_submit = Callback::new(move |()| {
        let request = request();
        attempt.run(async move { request.await.map(|_| _ = on_close.try_run(())) });
    });
    view! { <FormDialog title action intent=Intent::Destroy attempt on_submit on_close children /> }
}
