//! The row of a list that is open.

use leptos::prelude::*;

use super::{Dialog, Form};

/// What a list's rows need in order to be opened.
pub trait Subject: Clone + PartialEq + Send + Sync + 'static {
    /// Tells it from every other row, also after a refresh.
    fn identity(&self) -> String;

    fn title(&self) -> String;
}

/// Open while `subject` is there. `body` is drawn once for each, so what is typed into it outlasts a refresh.
pub fn detail_panel<T: Subject>(
    subject: Memo<Option<T>>,
    on_close: Callback<()>,
    body: fn(Memo<T>) -> AnyView,
) -> AnyView {
    let opened = Memo::new(move |_| subject.with(|subject| subject.as_ref().map(T::identity)));
    // Its subject is gone, and a later one with the same identity must not open by itself.
    let close_if_gone = move |opened: &Option<String>, _: Option<&Option<String>>, _| {
        if opened.is_none() {
            on_close.run(());
        }
    };
    Effect::watch(move || opened.get(), close_if_gone, false);
    let panel = move |first: T| {
        let latest = Memo::new(move |_| subject.get().unwrap_or_else(|| first.clone()));
        let title = Signal::derive(move || latest.with(T::title));
        view! {
            <Dialog title form=Form::Editor on_close>
                {body(latest)}
            </Dialog>
        }
    };
    (move || opened.get().and_then(|_| untrack(|| subject.get().map(panel)))).into_any()
}
