//! What the Agents and MCP pages show, and the calls that change it.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::catalog::read_registry;
use super::{App, Catalog};
use crate::agno::client::Client;
use crate::agno::entity::{Entity, EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::manage::{self, Remote, Remotes, Server};
use crate::agno::registry::Registry;
use crate::agno::routes::Call;

#[derive(Debug, PartialEq)]
pub struct Inventory {
    pub catalog: Arc<Catalog>,
    pub registry: Result<Registry, ApiError>,
    /// A 404 means that the management API is off.
    pub managed: Result<Managed, ApiError>,
}

#[derive(Debug, PartialEq)]
pub struct Managed {
    pub servers: Vec<Server>,
    pub remotes: Remotes,
}

/// An agent, team or workflow, with what the management API knows of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub entity: Entity,
    pub remote: Option<Remote>,
    pub can_run: bool,
    pub can_join: bool,
}

impl Inventory {
    async fn read(client: &Client, catalog: Arc<Catalog>) -> Self {
        let (servers, remotes) = (manage::servers(), manage::remotes());
        let (servers, remotes) =
            futures::join!(client.read(&servers, Server::parse_list), client.read(&remotes, Remotes::parse));
        let managed = servers.and_then(|servers| Ok(Managed { servers, remotes: remotes? }));
        Self { catalog, registry: read_registry(client, false).await, managed }
    }

    pub fn remote(&self, key: &EntityRef) -> Option<&Remote> {
        self.managed.as_ref().ok()?.remotes.agents.iter().find(|remote| key.kind == Kind::Agent && remote.id == key.id)
    }

    /// A disabled remote agent is known only to the management API.
    pub fn listings(&self) -> Vec<Listing> {
        let remotes = self.managed.as_ref().map_or(&[][..], |managed| &managed.remotes.agents);
        let key_of = |remote: &Remote| EntityRef { kind: Kind::Agent, id: remote.id.clone() };
        let listed = self.catalog.entities.iter().map(|entity| {
            let remote = self.remote(&entity.key).cloned();
            let is_registered = self.registry.as_ref().is_ok_and(|registry| registry.members.contains(&entity.key.id));
            let can_join = entity.key.kind != Kind::Workflow && (entity.is_stored || remote.is_some() || is_registered);
            Listing {
                entity: entity.clone(),
                remote,
                can_run: !entity.is_draft,
                can_join: can_join && !entity.is_draft,
            }
        });
        let unlisted = remotes.iter().filter(|remote| self.catalog.entity(&key_of(remote)).is_none()).map(|remote| {
            let (name, description) = (remote.name.clone(), Some(remote.description.clone()));
            let entity = Entity { key: key_of(remote), name, description, is_a2a: true, ..Entity::default() };
            Listing { entity, remote: Some(remote.clone()), can_run: false, can_join: false }
        });
        listed.chain(unlisted).collect()
    }

    /// The names of the agents and teams that have this tool of this MCP server.
    pub fn users_of(&self, server: &str, tool: &String) -> Vec<String> {
        let (mut users, mut pending) = (Vec::new(), Vec::from_iter(self.catalog.entities.iter().rev()));
        while let Some(entity) = pending.pop() {
            pending.extend(entity.members.iter().rev());
            let serving = || self.registry.as_ref().ok()?.serving(tool, Some(&entity.tools));
            let uses = entity.tools.contains(tool)
                && serving().is_some_and(|names| names.split(" or ").any(|name| name == server));
            users.extend((uses && !users.contains(&entity.name)).then(|| entity.name.clone()));
        }
        users
    }

    /// The names of the teams that have this member.
    pub fn teams_of(&self, member: &EntityRef) -> Vec<String> {
        let has_it = |team: &&Entity| team.members.iter().any(|one| one.find(&member.id).is_some());
        self.catalog.entities.iter().filter(has_it).map(|team| team.name.clone()).collect()
    }
}

impl Listing {
    /// All that a search may match.
    pub fn keywords(&self) -> String {
        let Entity { name, key, description, .. } = &self.entity;
        let labels = self.remote.as_ref().map(Remote::labels);
        [name, &key.id].into_iter().chain(description).chain(&labels).flat_map(|words| [words, " "]).collect()
    }
}

impl App {
    /// Read again each time that the server is discovered, for as long as the calling view lasts.
    pub fn use_inventory(self) -> RwSignal<Option<Arc<Inventory>>> {
        let inventory = RwSignal::new(None::<Arc<Inventory>>);
        Effect::new(move |_| {
            let catalog = self.catalog();
            if inventory
                .get_untracked()
                .is_some_and(|old| catalog.as_ref().is_none_or(|new| new.address != old.catalog.address))
            {
                inventory.set(None);
            }
            let catalog = catalog?;
            spawn_local(async move {
                let read = Inventory::read(&self.client(catalog.address.clone()), catalog).await;
                if self.connection.catalog.get_untracked().is_some_and(|latest| Arc::ptr_eq(&latest, &read.catalog)) {
                    inventory.try_set(Some(Arc::new(read)));
                }
            });
            Some(())
        });
        inventory
    }

    pub fn current_client(self) -> Result<Rc<Client>, ApiError> {
        self.connection.address.get_untracked().map(|server| self.client(server)).ok_or(ApiError::Unreachable)
    }

    /// Makes a call that changes what the server offers. Returns its reply.
    pub async fn change(self, call: Call) -> Result<String, ApiError> {
        let reply = self.current_client()?.download(&call).await?;
        self.discover();
        Ok(String::from_utf8_lossy(&reply).into_owned())
    }
}
