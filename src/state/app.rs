//! All the state of the page, as one value that is cheap to copy.

use std::rc::Rc;
use std::sync::Arc;

use gloo_events::EventListener;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};

use super::connection::Connection;
use super::marks::Marks;
use super::session_list::SessionList;
use super::sessions::Sessions;
use super::settings::Settings;
use super::{Catalog, Deployment, Recording, Route};
use crate::agno::entity::EntityRef;
use crate::browser::location;
use crate::model::views::Digest;

#[derive(Clone, Copy)]
pub struct App {
    pub deployment: StoredValue<Deployment>,
    pub route: Memo<Route>,
    pub settings: Settings,
    pub connection: Connection,
    pub sessions: Sessions,
    pub list: SessionList,
    pub marks: Marks,
    /// For screen readers, which hear of a run when it starts, asks or ends.
    pub announcement: RwSignal<String>,
    pub recording: RwSignal<Recording, LocalStorage>,
    /// The runs picked to be compared: none, the first, or both.
    pub compared: RwSignal<Vec<Arc<Digest>>>,
    /// No other page or recording is in its place.
    pub is_chat_shown: Memo<bool>,
    /// The chat is shown, and so is the tab.
    pub(super) is_visible: Memo<bool>,
    navigate: StoredValue<Rc<Navigate>, LocalStorage>,
}

/// What becomes of the history.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Added,
    Replaced,
}

type Navigate = dyn Fn(&str, NavigateOptions);

impl App {
    /// Call once, inside the router. `pages` are the values that `page=` may have.
    pub fn provide(deployment: Deployment, pages: Vec<&'static str>) -> Self {
        let address = use_location();
        let route = Memo::new(move |_| address.search.with(|query| Route::parse(query, &pages)));
        let recording = RwSignal::new_local(Recording::Closed);
        let is_chat_shown = Memo::new(move |_| {
            route.with(|route| route.page == Route::CHAT) && matches!(recording.get(), Recording::Closed)
        });
        let is_tab_shown = RwSignal::new(!document().hidden());
        let scope = Memo::new(move |_| route.with(|route| route.entity.clone()).filter(|entity| !entity.id.is_empty()));
        let app = Self {
            deployment: StoredValue::new(deployment),
            route,
            settings: Settings::load(),
            connection: Connection::default(),
            sessions: Sessions::default(),
            list: SessionList::new(scope.into(), RwSignal::default()),
            marks: Marks::load(),
            announcement: RwSignal::default(),
            is_visible: Memo::new(move |_| is_tab_shown.get() && is_chat_shown.get()),
            is_chat_shown,
            recording,
            compared: RwSignal::default(),
            navigate: StoredValue::new_local(Rc::new(use_navigate())),
        };
        provide_context(app);
        EventListener::new(&document(), "visibilitychange", move |_| is_tab_shown.set(!document().hidden())).forget();
        app.return_from_sign_in();
        location::on_travel(move || {
            app.close_recording();
            // The router notes no Forward and no longer jump, and would then skip the entry for a page that it last saw.
            app.navigate_to(&format!("{}{}", location::query(), location::fragment()), Entry::Replaced);
        });
        app.take_tokens_from_links(address.hash);
        app.follow_chosen_server();
        app.follow_route();
        app.list.keep_current(app);
        app.keep_marks_current();
        app.keep_in_step_with_other_tabs();
        app.catch_up_on_waking();
        app.remember_entity();
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn catalog(self) -> Option<Arc<Catalog>> {
        self.connection.catalog.get()
    }

    /// The route to an entity or a session on the current server. From the chat, it keeps the filter of sessions.
    pub fn route_to(self, entity: Option<EntityRef>, session: Option<String>) -> Route {
        let server = self.connection.address.get().filter(|_| !self.deployment.with_value(|it| it.pinned));
        let page_query = self.route.with(|route| (route.page == Route::CHAT).then(|| route.page_query.clone()));
        let page_query = page_query.unwrap_or_default();
        Route { server: server.map(String::from), entity, session, page: Route::CHAT, page_query }
    }

    /// A step that Back undoes.
    pub fn go(self, route: Route) {
        self.close_recording();
        self.navigate_to(&route.query(), Entry::Added);
    }

    pub fn replace_route(self, route: Route) {
        self.navigate_to(&route.query(), Entry::Replaced);
    }

    pub(super) fn navigate_to(self, query: &str, entry: Entry) {
        let options =
            NavigateOptions { resolve: false, replace: entry == Entry::Replaced, scroll: false, ..Default::default() };
        untrack(|| self.navigate.get_value()(&format!("{}{query}", location::path()), options));
    }

    /// A bare address opens the entity that was last used on the server.
    fn remember_entity(self) {
        let mut may_restore = self.route.with_untracked(|route| *route == Route::default());
        Effect::new(move || {
            let Some(catalog) = self.catalog() else { return };
            let last = self.settings.last_entity;
            let known = |entity: &EntityRef| catalog.entity(entity).is_some();
            let chosen = self.route.with(|route| route.entity.clone()).filter(known);
            match last.get_untracked().filter(|(server, entity)| *server == catalog.address && known(entity)) {
                Some((_, entity)) if may_restore => self.replace_route(self.route_to(Some(entity), None)),
                _ => last.set(chosen.map(|entity| (catalog.address.clone(), entity))),
            }
            may_restore = false;
        });
    }
}
