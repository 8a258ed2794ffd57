//! Entries of the session list.

use super::entity::{EntityRef, Kind};
use crate::json::{Fields, Shape};

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SessionEntry {
    pub id: String,
    pub name: String,
    pub entity: EntityRef,
    /// The kind that it is stored under. A workflow's session can be filed as an agent's.
    pub filed_as: Kind,
    pub db_id: Option<String>,
    /// ISO 8601.
    pub updated_at: String,
}

/// One list on the server. Each database has its own, and on Agno 2 so has each kind.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionQuery {
    pub kind: Option<Kind>,
    pub entity_id: Option<String>,
    pub db_id: Option<String>,
    pub name: Option<String>,
    /// From 1.
    pub page: u64,
}

pub struct SessionPage {
    pub entries: Vec<SessionEntry>,
    pub next: Option<SessionQuery>,
}

impl SessionPage {
    pub fn parse(body: &str, query: &SessionQuery) -> Option<Self> {
        let fields = Fields::parse(body).filter(|fields| fields.get("data").shape() == Shape::Array)?;
        let read = |item: Fields| {
            let stated = Kind::named(&item.text("session_type"));
            let filed_as = stated.or(query.kind).unwrap_or_default();
            let asked_for = || EntityRef { kind: filed_as, id: query.entity_id.clone().unwrap_or_default() };
            Some(SessionEntry {
                id: item.get("session_id").some_text()?,
                name: item.text("session_name"),
                entity: EntityRef::among(&item, [Kind::Workflow, Kind::Team, Kind::Agent]).unwrap_or_else(asked_for),
                filed_as,
                db_id: query.db_id.clone(),
                updated_at: item.first_text(&["updated_at", "created_at"]).unwrap_or_default(),
            })
        };
        let has_more = fields.get("meta").get("total_pages").count().is_some_and(|pages| pages > query.page);
        Some(Self {
            entries: fields.get("data").objects().filter_map(read).collect(),
            next: has_more.then(|| SessionQuery { page: query.page + 1, ..query.clone() }),
        })
    }
}

/// The id in the reply to a fork.
pub fn parse_session_id(body: &str) -> Option<String> {
    Fields::parse(body)?.get("session_id").some_text()
}
