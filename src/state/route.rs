//! What the address bar says. Routes live in the query, so that any static host and sub-path will do.

use crate::agno::entity::{EntityRef, Kind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub server: Option<String>,
    pub entity: Option<EntityRef>,
    pub session: Option<String>,
    pub page: Page,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Chat,
    Agents,
    Mcp,
}

impl Page {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Agents, Self::Mcp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chat => "Chat",
            Self::Agents => "Agents",
            Self::Mcp => "MCP",
        }
    }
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
            page: Page::ALL
                .into_iter()
                .find(|page| get("page") == Some(page.name().to_ascii_lowercase()))
                .unwrap_or_default(),
        }
    }

    pub fn query(&self) -> String {
        let page = self.page.name().to_ascii_lowercase();
        let pairs = [
            self.server.as_ref().map(|server| ("server", server)),
            self.entity.as_ref().map(|entity| (entity.kind.name(), &entity.id)),
            self.session.as_ref().map(|session| ("session", session)),
            (self.page != Page::Chat).then_some(("page", &page)),
        ];
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs.into_iter().flatten()).finish();
        // Legal in a query, and an address is easier to read with them.
        format!("?{}", query.replace("%3A", ":").replace("%2F", "/"))
    }
}
