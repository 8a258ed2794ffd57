//! What was discovered on a server.

use super::paging::read_rows;
use crate::agno::address::Address;
use crate::agno::client::Client;
use crate::agno::config::{Info, ServerConfig};
use crate::agno::entity::{Entity, EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::registry::Registry;
use crate::agno::routes;
use crate::runner::waiting::persistently;

const MAX_RESOURCES: usize = 10_000;

#[derive(Debug, PartialEq)]
pub struct Catalog {
    pub address: Address,
    pub version: Option<String>,
    pub entities: Vec<Entity>,
    /// The kinds that could not be listed, and why.
    pub gaps: Vec<(Kind, ApiError)>,
    pub config: ServerConfig,
}

impl Catalog {
    /// A token may allow one list and not another, so this fails only if they all do.
    pub(super) async fn discover(client: &Client) -> Result<Self, ApiError> {
        let list = async |kind| {
            let call = routes::entities(kind);
            (kind, persistently(client, async || client.read(&call, |body| Entity::parse_list(kind, body)).await).await)
        };
        let info = routes::info();
        let config = routes::config();
        let (lists, version, config) = futures::join!(
            futures::future::join_all(Kind::ALL.map(&list)),
            persistently(client, async || client.get::<Info>(&info).await),
            persistently(client, async || client.get::<ServerConfig>(&config).await),
        );
        let mut entities = Vec::new();
        let mut gaps = Vec::new();
        for (kind, list) in lists {
            match list {
                Ok(list) => entities.extend(list),
                Err(error) => gaps.push((kind, error)),
            }
        }
        if gaps.len() == Kind::ALL.len() {
            return Err(gaps.swap_remove(0).1);
        }
        let version = match version {
            Ok(info) => Some(info.agno_version),
            // Agno 2 has no such route. Any other failure says nothing about the version.
            Err(error) if error.is_refusal() && !error.may_pass() => None,
            Err(error) => return Err(error),
        };
        Ok(Self { address: client.address.clone(), version, entities, gaps, config: config.unwrap_or_default() })
    }

    /// Why a kind could not be listed.
    pub fn gap(&self, kind: Kind) -> Option<&ApiError> {
        self.gaps.iter().find(|(missing, _)| *missing == kind).map(|(_, error)| error)
    }

    pub(super) fn may_fill_gaps(&self) -> bool {
        self.gaps.iter().any(|(_, error)| error.may_pass())
    }

    /// Background runs, team and workflow pauses, regenerate and fork all came with Agno 3.
    pub fn is_v3(&self) -> bool {
        self.is_at_least([3, 0])
    }

    /// Whether a team takes no for an answer to anything but a confirmation.
    pub fn lets_teams_decline(&self) -> bool {
        self.is_at_least([3, 3])
    }

    pub fn is_at_least(&self, release: [u32; 2]) -> bool {
        // Only Agno 2 does not say.
        let numbers = self.version.as_deref().unwrap_or("2.0").split('.').map_while(|part| part.parse().ok());
        numbers.collect::<Vec<u32>>().as_slice() >= release.as_slice()
    }

    pub fn entity(&self, key: &EntityRef) -> Option<&Entity> {
        self.entities.iter().find(|entity| entity.key == *key)
    }

    /// Also among the members of teams.
    pub fn find(&self, key: &EntityRef) -> Option<&Entity> {
        self.entity(key).or_else(|| self.entities.iter().find_map(|entity| entity.find(&key.id)))
    }

    /// The databases that may hold sessions of `entity`, or of anything. `None` leaves the choice to the server.
    pub(super) fn databases(&self, entity: Option<&EntityRef>) -> Vec<Option<String>> {
        if let Some(own) = entity.and_then(|key| self.entity(key)?.db_id.clone()) {
            return vec![Some(own)];
        }
        let mut all: Vec<Option<String>> = Vec::new();
        let of_entities = self.entities.iter().filter_map(|entity| entity.db_id.as_ref());
        for id in of_entities.chain(self.config.databases.iter().take(usize::from(self.entities.is_empty()))) {
            if !all.iter().flatten().any(|known| known == id) {
                all.push(Some(id.clone()));
            }
        }
        if all.is_empty() { vec![None] } else { all }
    }
}

/// Without the registry, MCP tools show as ordinary ones.
pub(super) async fn read_registry(client: &Client, tools_only: bool) -> Result<Registry, ApiError> {
    let list = routes::registry(tools_only);
    Ok(Registry::of(persistently(client, async || read_rows(client, &list, MAX_RESOURCES).await).await?.rows))
}
