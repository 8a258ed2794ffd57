//! Entries of the session list.

use super::entity::{EntityRef, Kind};
use super::routes::SessionRef;
use crate::json::{Fields, Json, Shape};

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
    /// The server takes runs in the session only under this id.
    #[serde(default)]
    pub user_id: Option<String>,
}

/// One list on the server. Each database has its own, and on Agno 2 so has each kind.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionQuery {
    pub kind: Option<Kind>,
    pub entity_id: Option<String>,
    pub db_id: Option<String>,
    pub name: Option<String>,
    pub limit: usize,
    /// From 1.
    pub page: u64,
}

pub struct SessionPage {
    pub entries: Vec<SessionEntry>,
    pub next: Option<SessionQuery>,
}

impl SessionEntry {
    /// From the reply to `SessionRef::detail`.
    pub fn parse(body: &str, session: &SessionRef) -> Option<Self> {
        Self::read(&Fields::parse(body)?, session.entity.clone(), session.db_id.clone())
    }

    fn read(item: &Fields, asked_for: EntityRef, db_id: Option<String>) -> Option<Self> {
        let name = item.text("session_name");
        // A session whose first run has not ended is named after that run's whole input.
        let prompt = Fields::parse(&name).and_then(|input| input.get("input_content").present()).map(Json::display);
        Some(Self {
            id: item.get("session_id").some_text()?,
            name: prompt.unwrap_or(name),
            filed_as: Kind::named(&item.text("session_type")).unwrap_or(asked_for.kind),
            entity: EntityRef::among(item, [Kind::Workflow, Kind::Team, Kind::Agent]).unwrap_or(asked_for),
            db_id,
            updated_at: item.first_text(&["updated_at", "created_at"]).unwrap_or_default(),
            user_id: item.get("user_id").some_text(),
        })
    }
}

impl SessionPage {
    pub fn parse(body: &str, query: &SessionQuery) -> Option<Self> {
        let fields = Fields::parse(body).filter(|fields| fields.get("data").shape() == Shape::Array)?;
        let read = |item: Fields| {
            let kind = query.kind.unwrap_or_default();
            let asked_for = EntityRef { kind, id: query.entity_id.clone().unwrap_or_default() };
            SessionEntry::read(&item, asked_for, query.db_id.clone())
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
