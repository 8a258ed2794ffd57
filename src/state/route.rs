//! What the address bar says. Routes live in the query, so that any static host and sub-path will do.

use crate::agno::entity::{EntityRef, Kind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub server: Option<String>,
    /// With `session`, the chat that is open. Other pages keep it, for the way back.
    pub entity: Option<EntityRef>,
    pub session: Option<String>,
    pub page: &'static str,
    /// The rest of the query, encoded, which the page reads with `use_page_query`.
    pub page_query: String,
}

impl Route {
    pub const CHAT: &str = "";

    /// A page that is not among `pages` is the chat.
    pub fn parse(query: &str, pages: &[&'static str]) -> Self {
        let pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
        let get = |name: &str| pairs.into_iter().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let session = get("session").filter(|id| !id.is_empty());
        let entity = Kind::ALL.into_iter().find_map(|kind| Some(EntityRef { kind, id: get(kind.name())? }));
        let page = pages.iter().copied().find(|page| get("page").as_deref() == Some(page)).unwrap_or(Self::CHAT);
        let is_shared = |key: &str| ["server", "session", "page"].contains(&key) || Kind::named(key).is_some();
        // Every link in the chat carries its query along, so a stranger's parameter must not get into it.
        let is_own = |key: &str| if page == Self::CHAT { key == "filter" } else { !is_shared(key) };
        let rest = pairs.into_iter().filter(|(key, _)| is_own(key));
        Self {
            server: get("server").filter(|server| !server.is_empty()),
            entity: entity.filter(|entity| !entity.id.is_empty() || session.is_some()),
            session,
            page,
            page_query: form_urlencoded::Serializer::new(String::new()).extend_pairs(rest).finish(),
        }
    }

    pub fn on_page(self, page: &'static str) -> Self {
        Self { page, page_query: String::new(), ..self }
    }

    pub fn query(&self) -> String {
        let pairs = [
            self.server.as_deref().map(|server| ("server", server)),
            self.entity.as_ref().map(|entity| (entity.kind.name(), entity.id.as_str())),
            self.session.as_deref().map(|session| ("session", session)),
            (self.page != Self::CHAT).then_some(("page", self.page)),
        ];
        let rest = form_urlencoded::parse(self.page_query.as_bytes());
        let mut query = form_urlencoded::Serializer::new(String::new());
        let query = query.extend_pairs(pairs.into_iter().flatten()).extend_pairs(rest).finish();
        // Legal in a query, and an address is easier to read with them.
        format!("?{}", query.replace("%3A", ":").replace("%2F", "/"))
    }
}
