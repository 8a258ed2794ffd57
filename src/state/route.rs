//! What the address bar says. Routes live in the query, so that any static host and sub-path will do.

use crate::agno::entity::{EntityRef, Kind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub server: Option<String>,
    pub entity: Option<EntityRef>,
    pub session: Option<String>,
}

impl Route {
    pub fn parse(query: &str) -> Self {
        let pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
        let get = |name: &str| pairs.into_iter().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let session = get("session").filter(|id| !id.is_empty());
        let entity = Kind::ALL.into_iter().find_map(|kind| Some(EntityRef { kind, id: get(kind.name())? }));
        Self {
            server: get("server").filter(|server| !server.is_empty()),
            entity: entity.filter(|entity| !entity.id.is_empty() || session.is_some()),
            session,
        }
    }

    pub fn query(&self) -> String {
        let pairs = [
            self.server.as_ref().map(|server| ("server", server)),
            self.entity.as_ref().map(|entity| (entity.kind.name(), &entity.id)),
            self.session.as_ref().map(|session| ("session", session)),
        ];
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs.into_iter().flatten()).finish();
        // Legal in a query, and an address is easier to read with them.
        format!("?{}", query.replace("%3A", ":").replace("%2F", "/"))
    }
}
