//! Reading and saving stored agents and teams. Each step asks the server first, since another tab may have changed it.

use leptos::prelude::*;

use super::catalog::read_registry;
use super::{App, Inventory, Listing, Read};
use crate::agno::client::Client;
use crate::agno::component::{Blueprint, Caution, Detail, History, Loss, Version};
use crate::agno::entity::{Entity, EntityRef, Kind};
use crate::agno::error::ApiError;
use crate::agno::manage::{Impact, Remotes, User};
use crate::agno::registry::Registry;
use crate::agno::routes;

pub enum Saving {
    Done,
    /// Nothing was saved, since this version has taken the place of the one that was edited.
    Overtaken(Box<Version>),
}

/// What has an id.
pub enum IdUse {
    Present,
    Remote,
    /// It can be restored.
    Deleted,
}

/// The teams and workflows that name a stored member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holders {
    pub current: Vec<User>,
    /// The names of those that do only in versions that are not current.
    pub former: Vec<String>,
}

async fn read_history(client: &Client, key: &EntityRef) -> Result<History, ApiError> {
    let list = Version::list(&key.id);
    let detail = Detail::call(&key.id);
    let (versions, detail) =
        futures::join!(client.read(&list, |body| Version::parse_list(key, body)), client.get::<Detail>(&detail));
    Ok(History { versions: versions?, current: detail?.current_version })
}

/// As they are now, since their parameters and safeguards are stored with the blueprint.
async fn tools_for(client: &Client, blueprint: &Blueprint) -> Result<Registry, ApiError> {
    if blueprint.tools.is_empty() { Ok(Registry::default()) } else { read_registry(client, true).await }
}

impl App {
    /// Read again each time that the server is discovered, as it is after any change.
    pub fn use_history(self, key: EntityRef) -> Read<History> {
        self.read(
            move || Some(key.clone()),
            move |client, key| {
                self.connection.catalog.track();
                async move { read_history(&client, &key).await }
            },
        )
    }

    /// The list of agents leaves out a stored one's default memory, and the name of its knowledge. Its config has both.
    pub fn with_stored_config(self, listing: Memo<Option<Listing>>) -> Memo<Option<Listing>> {
        let stored = move || listing.get().map(|it| it.entity).filter(|it| it.is_stored).map(|it| (it.key, it.version));
        let current = self.read(stored, |client, (key, _)| async move {
            client.read(&Version::current(&key.id), |body| Version::parse(&key, body)).await
        });
        Memo::new(move |_| {
            let mut listing = listing.get()?;
            if let Some(Version { blueprint, .. }) = current.value() {
                listing.entity.has_memory |= !blueprint.memory.is_empty();
                listing.knowledge = Some(blueprint.knowledge).filter(|name| !name.is_empty());
            }
            Some(listing)
        })
    }

    /// Stores nothing if the id is in use, and says by what.
    pub async fn create_stored(
        self,
        blueprint: &Blueprint,
        caution: Caution,
        inventory: &Inventory,
    ) -> Result<Option<IdUse>, ApiError> {
        let client = self.current_client()?;
        let id = &blueprint.key.id;
        // AgentOS would accept the id of a remote agent, or of one in code.
        if inventory.managed.is_ok() {
            let remotes = client.read(&Remotes::list(), Remotes::parse).await?;
            if remotes.agents.iter().any(|remote| remote.id == *id) {
                return Ok(Some(IdUse::Remote));
            }
        }
        if inventory.catalog.entities.iter().any(|entity| entity.find(id).is_some()) {
            return Ok(Some(IdUse::Present));
        }
        let registry = tools_for(&client, blueprint).await?;
        match self.change(blueprint.create(&registry, caution)).await {
            Ok(_) => Ok(None),
            Err(error) if error.is_refusal() => match client.get::<Detail>(&Detail::call(id)).await {
                Ok(detail) => Ok(Some(if detail.is_deleted() { IdUse::Deleted } else { IdUse::Present })),
                Err(_) => Err(error),
            },
            Err(error) => Err(error),
        }
    }

    /// `edited` is the number of the version that the form began with.
    pub async fn save_stored(self, blueprint: &Blueprint, edited: u64, caution: Caution) -> Result<Saving, ApiError> {
        let client = self.current_client()?;
        let overtaking =
            |history: &History| history.shown().filter(|shown| shown.number != edited).cloned().map(Box::new);
        let registry = tools_for(&client, blueprint).await?;
        let history = read_history(&client, &blueprint.key).await?;
        if let Some(newer) = overtaking(&history) {
            return Ok(Saving::Overtaken(newer));
        }
        let latest = history.versions.first().map_or(edited, |latest| latest.number);
        match self.change(blueprint.add_version(latest, &registry, caution)).await {
            Ok(_) => Ok(Saving::Done),
            Err(error) if error.status() == Some(409) => {
                overtaking(&read_history(&client, &blueprint.key).await?).map(Saving::Overtaken).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    /// A start for a stored copy, with each thing that is left out.
    pub async fn duplicate(self, key: &EntityRef, inventory: &Inventory) -> Result<(Blueprint, Vec<Loss>), ApiError> {
        let client = self.current_client()?;
        if inventory.catalog.entity(key).is_some_and(|entity| entity.is_stored) {
            let history = read_history(&client, key).await?;
            return Ok((history.shown().ok_or(ApiError::Foreign { status: 200 })?.blueprint.clone(), Vec::new()));
        }
        let registry = inventory.registry.as_ref().map_err(Clone::clone)?;
        client
            .read(&routes::entity(key), |body| Blueprint::from_code(key, body, registry, &inventory.catalog.config))
            .await
    }

    pub async fn holders_of(self, id: &str, inventory: &Inventory) -> Result<Holders, ApiError> {
        let client = self.current_client()?;
        let mut holders = Holders::default();
        for kind in [Kind::Team, Kind::Workflow] {
            let listed = routes::entities(kind);
            let entities = client.read(&listed, |body| Entity::parse_list(kind, body)).await?;
            let stored: Vec<_> = entities.into_iter().filter(|entity| entity.is_stored).collect();
            let histories =
                futures::future::join_all(stored.iter().map(|entity| read_history(&client, &entity.key))).await;
            for (entity, history) in stored.iter().zip(histories) {
                let history = history?;
                if history.shown().is_some_and(|shown| shown.blueprint.uses(id)) {
                    holders.current.push(User { name: entity.name.clone(), through: Vec::new(), stops: true });
                } else if history.versions.iter().any(|version| version.blueprint.uses(id)) {
                    holders.former.push(entity.name.clone());
                }
            }
        }
        // Only the management API can see which version of a member a team has pinned.
        if inventory.managed.is_ok() {
            holders.current = client.get::<Impact>(&User::of_stored(id)).await?.users;
        }
        Ok(holders)
    }
}
