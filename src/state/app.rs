//! All the state of the page, as one value that is cheap to copy.

use std::sync::Arc;

use gloo_events::EventListener;
use leptos::prelude::*;

use super::connection::Connection;
use super::marks::Marks;
use super::session_list::SessionList;
use super::sessions::Sessions;
use super::settings::Settings;
use super::{Catalog, Deployment, Page, Recording, Route};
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
    query: RwSignal<String>,
}

impl App {
    /// Call once.
    pub fn provide(deployment: Deployment) -> Self {
        super::arrival::return_from_sign_in();
        let query = RwSignal::new(location::query());
        let route = Memo::new(move |_| query.with(|query| Route::parse(query)));
        let recording = RwSignal::new_local(Recording::Closed);
        let is_chat_shown = Memo::new(move |_| {
            route.with(|route| route.page == Page::Chat) && matches!(recording.get(), Recording::Closed)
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
            query,
        };
        provide_context(app);
        EventListener::new(&document(), "visibilitychange", move |_| is_tab_shown.set(!document().hidden())).forget();
        location::on_travel(move || {
            app.close_recording();
            query.set(location::query());
            // A link that differs only in its fragment does not load the page again.
            if app.take_token_from_link() {
                app.discover();
            }
        });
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

    /// The route to an entity or a session on the current server.
    pub fn route_to(self, entity: Option<EntityRef>, session: Option<String>) -> Route {
        let server = self.connection.address.get().filter(|_| !self.deployment.with_value(|it| it.pinned));
        Route { server: server.map(String::from), entity, session, page: Page::Chat }
    }

    pub fn go(self, route: Route, replace: bool) {
        if !replace {
            self.close_recording();
        }
        let query = route.query();
        // Safari refuses more than a hundred changes in ten seconds. The page moves on regardless.
        let _ = location::set_query(&query, replace);
        self.query.set(query);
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
                Some((_, entity)) if may_restore => self.go(self.route_to(Some(entity), None), true),
                _ => last.set(chosen.map(|entity| (catalog.address.clone(), entity))),
            }
            may_restore = false;
        });
    }
}
