//! The size and kind of the screen.

use gloo_events::EventListener;
use leptos::prelude::*;

/// Follows a media query for as long as the calling view lasts.
pub fn use_media_query(query: &str) -> Signal<bool> {
    let Some(list) = window().match_media(query).ok().flatten() else { return false.into() };
    let matches = RwSignal::new(list.matches());
    let watched = list.clone();
    StoredValue::new_local(EventListener::new(&list, "change", move |_| matches.set(watched.matches())));
    matches.into()
}
