//! A page's own part of the address, as a type, so that it survives a reload, Back and a shared link.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{App, Route};

/// Safari refuses more than a hundred changes of the address in ten seconds.
const TYPING_PAUSE_MS: u32 = 200;

pub struct PageQuery<Q: Send + Sync + 'static> {
    app: App,
    value: Memo<Q>,
    /// A page may outlive its address by a moment, and must then leave the next page's alone.
    page: &'static str,
    /// The fields that are bound to inputs, whose text may not be in the address yet.
    inputs: StoredValue<Vec<Input<Q>>>,
}

type Input<Q> = (fn(&mut Q) -> &mut String, RwSignal<String>);

impl<Q: Send + Sync> Clone for PageQuery<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Send + Sync> Copy for PageQuery<Q> {}

/// `Q` is a flat struct with `#[serde(default)]`. An address that does not fit it reads as the default.
pub fn use_page_query<Q>() -> PageQuery<Q>
where
    Q: Clone + Default + PartialEq + DeserializeOwned + Send + Sync,
{
    let app = App::get();
    let value =
        Memo::new(move |_| app.route.with(|route| serde_urlencoded::from_str(&route.page_query).unwrap_or_default()));
    PageQuery { app, value, page: app.route.with_untracked(|route| route.page), inputs: StoredValue::default() }
}

impl<Q: Clone + Serialize + Send + Sync> PageQuery<Q> {
    pub fn get(self) -> Q {
        self.value.get()
    }

    /// A step that Back undoes, such as opening a row.
    pub fn push(self, change: impl FnOnce(&mut Q)) {
        // Back must find what was typed just now.
        self.replace(|_| ());
        self.changed(change).inspect(|route| self.app.go(route.clone()));
    }

    pub fn replace(self, change: impl FnOnce(&mut Q)) {
        self.changed(change).inspect(|route| self.app.replace_route(route.clone()));
    }

    /// One field, for an input to bind. The address follows when typing pauses.
    pub fn text(self, field: fn(&mut Q) -> &mut String) -> RwSignal<String> {
        let in_address = Memo::new(move |_| field(&mut self.get()).clone());
        let typed = RwSignal::new(in_address.get_untracked());
        self.inputs.update_value(|inputs| inputs.push((field, typed)));
        Effect::watch(move || in_address.get(), move |text, _, _| typed.set(text.clone()), false);
        // Each run drops the timeout of the one before, which cancels it.
        Effect::new(move |_: Option<Option<Timeout>>| {
            let is_ahead = typed.get() != in_address.get_untracked();
            is_ahead.then(|| Timeout::new(TYPING_PAUSE_MS, move || self.replace(|_| ())))
        });
        typed
    }

    fn changed(self, change: impl FnOnce(&mut Q)) -> Option<Route> {
        let route = self.app.route.get_untracked();
        let mut value = self.value.try_get_untracked().filter(|_| route.page == self.page)?;
        for (field, typed) in self.inputs.try_get_value()? {
            *field(&mut value) = typed.try_get_untracked()?;
        }
        change(&mut value);
        let written = serde_urlencoded::to_string(value).ok()?;
        let filled: Vec<_> = written.split('&').filter(|pair| !pair.ends_with('=')).collect();
        Some(Route { page_query: filled.join("&"), ..route })
    }
}
