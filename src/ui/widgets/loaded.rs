//! What stands in the place of something that is read from the server, until it is there.

use leptos::prelude::*;

use super::controls::{button, note, waiting};
use super::notice::{Notice, Tone};
use crate::agno::error::ApiError;
use crate::browser::on_demand::HAS_FAILED;
use crate::state::{Read, Reply};
use crate::words::t;

pub type View = fn() -> AnyView;

/// `ready` is drawn once. Its signal follows later replies, so what is typed into it outlasts a refresh.
pub fn loaded<T>(read: Read<T>, doing: &'static str, ready: impl Fn(Memo<T>) -> AnyView + Send + 'static) -> AnyView
where
    T: Clone + PartialEq + Send + Sync,
{
    let is_ready = Memo::new(move |_| read.value().is_some());
    let view = move || match is_ready.get().then(|| untrack(|| read.value())).flatten() {
        Some(first) => {
            let latest =
                Memo::new(move |before: Option<&T>| read.value().unwrap_or_else(|| before.unwrap_or(&first).clone()));
            untrack(|| ready(latest))
        }
        None => not_loaded(read, doing),
    };
    view.into_any()
}

/// Nothing once it is there.
pub fn not_loaded<T: Clone>(read: Read<T>, doing: &'static str) -> AnyView {
    let view = move || match read.reply() {
        Reply::Waiting => waiting(doing),
        Reply::Failed(error) => failure(&error, Box::new(move || read.refresh())),
        Reply::Ready(_) => ().into_any(),
    };
    view.into_any()
}

fn failure(error: &ApiError, retry: Box<dyn Fn() + Send>) -> AnyView {
    let (tone, lead) = match error.status() {
        Some(404) if !error.is_missing() => return note(t!(widgets.not_offered)),
        // AgentOS names the scope that is missing.
        Some(403) => (Tone::Warning, t!(widgets.not_allowed)),
        _ => (Tone::Error, t!(widgets.this_could_not_be_read)),
    };
    let cause = error.to_string();
    view! {
        <Notice tone>
            <p>
                <b>{lead}</b>
                " "
                {cause}
            </p>
            {button("", t!(common.try_again), retry)}
        </Notice>
    }
    .into_any()
}

/// Stands where a view's code is on its way.
pub fn pending() -> AnyView {
    if HAS_FAILED.get() { ().into_any() } else { waiting(t!(widgets.loading)) }
}

/// The view that `code` gives, for as long as `is_wanted`.
pub fn when(is_wanted: impl Fn() -> bool + Send + Sync + 'static, code: fn() -> Option<View>) -> AnyView {
    let is_wanted = Memo::new(move |_| is_wanted());
    (move || is_wanted.get().then(code).flatten().map(untrack).into_any()).into_any()
}
