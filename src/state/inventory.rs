//! What the Agents and MCP pages show, and the calls that change it.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;

use super::catalog::read_registry;
use super::{App, Catalog, Read};
use crate::agno::client::Client;
use crate::agno::config::Manifest;
use crate::agno::entity::{Entity, EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::manage::{Remote, Remotes, Server};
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

/// An agent, team or workflow, with what the manifest and the management API know of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub entity: Entity,
    pub manifest: Manifest,
    /// The name of its knowledge base, where the server tells.
    pub knowledge: Option<String>,
    pub remote: Option<Remote>,
    pub can_run: bool,
    pub can_join: bool,
}

impl Managed {
    async fn read(client: &Client) -> Result<Self, ApiError> {
        let calls = (Server::list(), Remotes::list());
        let (servers, remotes) =
            futures::join!(client.read(&calls.0, Server::parse_list), client.read(&calls.1, Remotes::parse));
        Ok(Self { servers: servers?, remotes: remotes? })
    }
}

impl Inventory {
    async fn read(client: &Client, catalog: Arc<Catalog>) -> Self {
        let (managed, registry) = futures::join!(Managed::read(client), read_registry(client, false));
        Self { catalog, registry, managed }
    }

    /// A disabled remote agent is known only to the management API.
    pub fn listings(&self) -> Vec<Listing> {
        let mut listings: Vec<_> = self.catalog.entities.iter().map(|entity| self.listing(entity)).collect();
        for remote in self.managed.iter().flat_map(|managed| &managed.remotes.agents) {
            // A stored agent may have the same id.
            match listings.iter_mut().find(|listing| listing.entity.is_a2a && listing.entity.key.id == remote.id) {
                Some(listing) => listing.remote = Some(remote.clone()),
                None => {
                    let entity = Entity {
                        key: EntityRef { kind: Kind::Agent, id: remote.id.clone() },
                        name: remote.name.clone(),
                        description: Some(remote.description.clone()),
                        is_a2a: true,
                        ..Entity::default()
                    };
                    listings.push(Listing { entity, remote: Some(remote.clone()), ..Listing::default() });
                }
            }
        }
        listings
    }

    fn listing(&self, entity: &Entity) -> Listing {
        let config = &self.catalog.config;
        let is_registered = self.registry.as_ref().is_ok_and(|registry| registry.members.contains(&entity.key.id));
        Listing {
            entity: entity.clone(),
            manifest: config.manifest(&entity.key.id),
            knowledge: entity.knowledge.as_ref().and_then(|place| config.knowledge_name(place)),
            remote: None,
            can_run: !entity.is_draft && !entity.outage.as_ref().is_some_and(|outage| outage.stops),
            can_join: entity.key.kind != Kind::Workflow && !entity.is_draft && (entity.is_stored || is_registered),
        }
    }

    /// The names of the agents and teams that have this tool of this MCP server.
    pub fn users_of(&self, server: &str, tool: &String) -> Vec<String> {
        let mut users = Vec::new();
        let mut pending = Vec::from_iter(self.catalog.entities.iter().rev());
        while let Some(entity) = pending.pop() {
            pending.extend(entity.members.iter().rev());
            let is_served = |registry: &Registry| registry.servers_of(tool, Some(&entity.tools)).contains(&server);
            let has_it = entity.tools.contains(tool) && self.registry.as_ref().is_ok_and(is_served);
            if has_it && !users.contains(&entity.name) {
                users.push(entity.name.clone());
            }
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
    pub fn description(&self) -> Option<String> {
        let stated = Some(self.manifest.description.clone()).filter(|text| !text.is_empty());
        stated.or(self.entity.description.clone()).or(self.entity.role.clone())
    }

    /// The manifest's labels, or a remote agent's tags.
    pub fn labels(&self) -> Vec<String> {
        self.manifest.labels.iter().chain(self.remote.iter().flat_map(|remote| &remote.tags)).cloned().collect()
    }

    /// The words besides its name by which people know it.
    pub fn aliases(&self) -> String {
        let mut words = vec![self.entity.key.id.clone()];
        words.extend(self.labels());
        words.extend(self.remote.iter().flat_map(|remote| remote.aliases.clone()));
        words.join(" ")
    }

    /// All that a search may match.
    pub fn keywords(&self) -> String {
        format!("{} {} {}", self.entity.name, self.aliases(), self.description().unwrap_or_default())
    }
}

impl App {
    /// Read again each time that the server is discovered.
    pub fn use_inventory(self) -> Read<Arc<Inventory>> {
        self.read(
            || Some(()),
            move |client, ()| {
                let catalog = self.catalog();
                async move { Ok(Arc::new(Inventory::read(&client, catalog.ok_or(ApiError::Unreachable)?).await)) }
            },
        )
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
