//! The server that the page talks to.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::catalog::read_registry;
use super::{App, Catalog, Problem, Route, tokens};
use crate::agno::address::Address;
use crate::agno::client::{Client, ServerClock};
use crate::agno::error::ApiError;
use crate::agno::registry::Registry;
use crate::words::t;

const RECENT_SERVERS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Disconnected,
    Connecting,
    Connected,
    Failed(Problem),
}

#[derive(Clone, Copy, Default)]
pub struct Connection {
    pub address: RwSignal<Option<Address>>,
    pub phase: RwSignal<Phase>,
    /// Stays through a failure, so that an expired token does not take the transcript away.
    pub catalog: RwSignal<Option<Arc<Catalog>>>,
    /// Only its tools.
    pub registry: RwSignal<Arc<Registry>>,
    /// It was connected, and has stopped answering.
    pub is_silent: RwSignal<bool>,
    pub(super) is_checking_pulse: StoredValue<bool>,
    /// The server that the user entered, and whether to remember its token. Neither is saved before it has answered.
    entered: RwSignal<Option<(Address, bool)>>,
    /// Replies to an earlier attempt are dropped.
    generation: StoredValue<u64>,
}

impl App {
    pub(super) fn follow_chosen_server(self) {
        let chosen = Memo::new(move |_| {
            let deployment = self.deployment.get_value();
            match self.route.with(|route| route.server.clone()) {
                Some(linked) if !deployment.pinned => Some(Address::parse(&linked)),
                _ if deployment.pinned => deployment.server.map(Ok),
                _ if self.settings.stay_disconnected.get() => None,
                _ => self.settings.recent_servers.with(|recent| recent.first().cloned()).or(deployment.server).map(Ok),
            }
        });
        Effect::new(move || {
            let chosen = chosen.get();
            self.connection.catalog.set(None);
            self.connection.registry.set(Arc::default());
            self.connection.address.set(chosen.clone().and_then(Result::ok));
            untrack(|| self.discover());
            if let Some(Err(reason)) = chosen {
                self.connection
                    .phase
                    .set(Phase::Failed(Problem::new(t!(connect.link_names_no_valid_server), reason.to_string())));
            }
        });
    }

    /// An empty `token` keeps the one that this origin already has.
    pub fn connect(self, server: Address, token: &str, remember: bool) {
        if !token.is_empty() {
            tokens::try_out(&server, token);
        }
        self.connection.entered.set(Some((server.clone(), remember)));
        if self.connection.address.get_untracked().as_ref() == Some(&server) {
            self.discover();
        } else {
            self.go(Route { server: Some(server.to_string()), ..Route::default() });
        }
        self.settings.stay_disconnected.set(false);
    }

    fn save_entered(self, server: &Address) {
        let entered = self.connection.entered.get_untracked();
        let Some((_, remember)) = entered.filter(|(entered, _)| entered.origin() == server.origin()) else { return };
        self.connection.entered.set(None);
        tokens::keep(server, remember);
        self.settings.recent_servers.update(|recent| {
            recent.retain(|known| known != server);
            recent.insert(0, server.clone());
            recent.truncate(RECENT_SERVERS);
        });
    }

    /// Whether the user entered this server, now or earlier, and did not just follow a link to it.
    pub fn has_entered(self, server: &Address) -> bool {
        let is_being_tried = self.connection.entered.get().is_some_and(|(entered, _)| entered == *server);
        is_being_tried || self.settings.recent_servers.with(|recent| recent.contains(server))
    }

    pub fn disconnect(self) {
        if let Some(server) = self.connection.address.get_untracked() {
            tokens::forget(&server);
            tokens::keep_for_managing(&server, "");
        }
        self.settings.stay_disconnected.set(true);
        self.go(Route::default());
    }

    /// Asks the current server again what it has.
    pub fn discover(self) {
        let connection = self.connection;
        connection.generation.update_value(|generation| *generation += 1);
        let generation = connection.generation.get_value();
        let Some(server) = connection.address.get_untracked() else { return connection.phase.set(Phase::Disconnected) };
        connection.phase.set(Phase::Connecting);
        spawn_local(async move {
            let outcome = self.attempt(server.clone()).await;
            match outcome {
                _ if connection.generation.get_value() != generation => {}
                Ok(catalog) if catalog.address != server => {
                    let route = Route { server: Some(catalog.address.to_string()), ..self.route.get_untracked() };
                    self.replace_route(route);
                }
                Ok(catalog) => {
                    self.save_entered(&server);
                    connection.catalog.set(Some(Arc::new(catalog)));
                    connection.phase.set(Phase::Connected);
                    let servers = read_registry(&self.client(server), true).await.unwrap_or_default();
                    if connection.generation.get_value() == generation {
                        connection.registry.set(Arc::new(servers));
                    }
                }
                Err(problem) => connection.phase.set(Phase::Failed(problem)),
            }
        });
    }

    async fn attempt(self, server: Address) -> Result<Catalog, Problem> {
        let client = self.client(server);
        if let Some(problem) = Problem::mixed_content(&client) {
            return Err(problem);
        }
        let mut outcome = Catalog::discover(&client).await;
        if outcome.as_ref().is_err_and(|error| error.status() == Some(404))
            && let Some(base) = client.address.without_route().filter(|_| !self.deployment.get_value().pinned)
        {
            outcome = Catalog::discover(&self.client(base)).await;
        }
        match outcome {
            Ok(catalog) => Ok(catalog),
            Err(error) => Err(Problem::of(&client, &error).await),
        }
    }

    pub(super) fn client(self, server: Address) -> Rc<Client> {
        let for_token = server.clone();
        let for_refusal = server.clone();
        let for_silence = server.clone();
        let on_unauthorized = move |error: &ApiError| {
            let is_current = self.connection.address.with_untracked(|current| current.as_ref() == Some(&for_refusal));
            if is_current && self.connection.phase.get_untracked() == Phase::Connected {
                let problem = Problem::unauthorized(!tokens::get(&for_refusal).is_empty(), error);
                self.connection.phase.set(Phase::Failed(problem));
            }
        };
        let for_managing = server.clone();
        Rc::new(Client {
            management_token: Box::new(move || tokens::for_managing(&for_managing)),
            clock: ServerClock::of(&server),
            address: server,
            on_silence: Box::new(move || self.check_pulse(for_silence.clone())),
            token: Box::new(move || tokens::get(&for_token)),
            on_unauthorized: Box::new(on_unauthorized),
        })
    }

    pub fn has_token(self, server: &Address) -> bool {
        !tokens::get(server).is_empty()
    }

    /// The user's latest choice for this server's token.
    pub fn remembers_token(self, server: &Address) -> bool {
        let entered =
            self.connection.entered.get_untracked().filter(|(entered, _)| entered.origin() == server.origin());
        entered.map_or_else(|| tokens::is_remembered(server), |(_, remember)| remember)
    }
}
