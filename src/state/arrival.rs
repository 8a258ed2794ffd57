//! Secrets that arrive in the page's address, and must not stay there: the management token, and a sign-in's code.

use leptos::prelude::*;

use super::app::Entry;
use super::{App, tokens};
use crate::agno::manage;
use crate::browser::location;
use crate::browser::storage::Area;

const RETURN_QUERY: &str = "sign_in.query";
const ANSWER: &str = "sign_in.answer";

/// A provider sends the browser back to the bare page, so the route is kept for it.
pub fn leave_to_sign_in(address: &str) {
    Area::Tab.set(RETURN_QUERY, &location::query());
    let _ = window().location().assign(address);
}

/// The query that the provider sent the browser back with, once.
pub fn take_sign_in_answer() -> Option<String> {
    let answer = Area::Tab.get(ANSWER);
    Area::Tab.remove(ANSWER);
    answer
}

impl App {
    /// Call before anything follows the route.
    pub(super) fn return_from_sign_in(self) {
        let query = location::query();
        let is_answer = query.contains("state=") && (query.contains("code=") || query.contains("error="));
        if is_answer && let Some(route) = Area::Tab.get::<String>(RETURN_QUERY) {
            Area::Tab.set(ANSWER, &query);
            self.navigate_to(&route, Entry::Replaced);
        }
        Area::Tab.remove(RETURN_QUERY);
    }

    /// Also from a link that differs only in its fragment, which does not load the page again.
    pub(super) fn take_tokens_from_links(self, fragment: Memo<String>) {
        Effect::new(move || {
            let fragment = fragment.get();
            if fragment.starts_with("#manage=")
                && let Some(server) = self.connection.address.get()
            {
                tokens::keep_for_managing(&server, &manage::parse_token(&fragment));
                self.navigate_to(&location::query(), Entry::Replaced);
                if self.connection.catalog.with_untracked(Option::is_some) {
                    untrack(|| self.discover());
                }
            }
        });
    }

    /// `pasted` is the token, or the link that holds it.
    pub fn use_management_token(self, pasted: &str) {
        if let Some(server) = self.connection.address.get_untracked() {
            tokens::keep_for_managing(&server, &manage::parse_token(pasted));
            self.discover();
        }
    }
}
