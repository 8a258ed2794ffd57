//! Every request that the app makes, as plain data.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::entity::{EntityRef, Kind};
use super::pause::Reply;
use super::session::{SessionEntry, SessionQuery};
use super::upload::Upload;
use crate::json::{Fields, JsonBuf};

pub const SESSIONS_PER_PAGE: usize = 25;
/// The web framework under AgentOS refuses a larger form field.
pub const MAX_FIELD_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub method: Method,
    /// With its query, and already encoded.
    pub path: String,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Get,
    Post,
    Patch,
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    None,
    Json(JsonBuf),
    Form { fields: Vec<(&'static str, String)>, files: Vec<Upload> },
}

/// Sent with a message. Empty means not set.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct RunOptions {
    pub user_id: String,
    pub session_state: String,
    pub dependencies: String,
}

/// A session, with what the server needs to find it.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionRef {
    pub id: String,
    pub entity: EntityRef,
    pub db_id: Option<String>,
}

/// How to go on from a run that has stopped.
pub enum Continuation {
    Answer(Reply),
    /// The last reply again, with the same tool results.
    Regenerate,
    /// Everything again, from the user's message.
    Rerun,
}

fn path(segments: &[&str], query: &[(&str, Option<&str>)]) -> String {
    const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let path: String = segments.iter().map(|segment| format!("/{}", utf8_percent_encode(segment, SEGMENT))).collect();
    let pairs = query.iter().filter_map(|(key, value)| Some((key, (*value)?)));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { path } else { format!("{path}?{query}") }
}

pub(super) fn call(method: Method, segments: &[&str], body: Body) -> Call {
    Call { method, path: path(segments, &[]), body }
}

pub(super) fn get(segments: &[&str], query: &[(&str, Option<&str>)]) -> Call {
    Call { method: Method::Get, path: path(segments, query), body: Body::None }
}

pub(super) fn json(members: &[(&str, JsonBuf)]) -> Body {
    Body::Json(JsonBuf::record(members))
}

fn plural(kind: Kind) -> String {
    format!("{}s", kind.name())
}

pub fn health() -> Call {
    get(&["health"], &[])
}

pub fn info() -> Call {
    get(&["info"], &[])
}

pub fn config() -> Call {
    get(&["config"], &[])
}

pub fn entities(kind: Kind) -> Call {
    get(&[&plural(kind)], &[])
}

/// A workflow's steps are not in the list of workflows.
pub fn entity(key: &EntityRef) -> Call {
    get(&[&plural(key.kind), &key.id], &[])
}

pub fn registry(tools_only: bool, page: u64) -> Call {
    let kind = tools_only.then_some("tool");
    get(&["registry"], &[("resource_type", kind), ("limit", Some("100")), ("page", Some(&page.to_string()))])
}

pub fn sessions(query: &SessionQuery) -> Call {
    get(
        &["sessions"],
        &[
            ("type", query.kind.map(Kind::name)),
            ("component_id", query.entity_id.as_deref()),
            ("db_id", query.db_id.as_deref()),
            ("session_name", query.name.as_deref()),
            ("limit", Some(&SESSIONS_PER_PAGE.to_string())),
            ("page", Some(&query.page.to_string())),
            ("sort_by", Some("updated_at")),
            ("sort_order", Some("desc")),
        ],
    )
}

/// All of `sessions` must be in the database `db_id`.
pub fn delete_sessions(db_id: Option<&str>, sessions: &[SessionEntry]) -> Call {
    let ids = JsonBuf::array(sessions.iter().map(|session| JsonBuf::of(&session.id)));
    let kinds = JsonBuf::array(sessions.iter().map(|session| JsonBuf::of(session.filed_as.name())));
    let body = json(&[("session_ids", ids), ("session_types", kinds)]);
    Call { method: Method::Delete, path: path(&["sessions"], &[("db_id", db_id)]), body }
}

pub fn resolve_approval(approval_id: &str, approved: bool) -> Call {
    let body = json(&[("status", JsonBuf::of(if approved { "approved" } else { "rejected" }))]);
    call(Method::Post, &["approvals", approval_id, "resolve"], body)
}

pub fn approval_status(approval_id: &str) -> Call {
    get(&["approvals", approval_id, "status"], &[])
}

/// Whether the reply to `approval_status` says approved, or `None` while it is undecided.
pub fn parse_approval(body: &str) -> Option<bool> {
    match Fields::parse(body)?.text("status").as_str() {
        "pending" => None,
        status => Some(status == "approved"),
    }
}

impl SessionRef {
    fn path(&self, rest: &[&str]) -> String {
        let query = [("type", Some(self.entity.kind.name())), ("db_id", self.db_id.as_deref())];
        path(&[&["sessions", &self.id], rest].concat(), &query)
    }

    fn entity_path(&self, rest: &[&str], query: &[(&str, Option<&str>)]) -> String {
        path(&[&[&plural(self.entity.kind), self.entity.id.as_str()], rest].concat(), query)
    }

    fn stream(&self, rest: &[&str], mut fields: Vec<(&'static str, String)>, files: Vec<Upload>) -> Call {
        fields.push(("session_id", self.id.clone()));
        Call { method: Method::Post, path: self.entity_path(rest, &[]), body: Body::Form { fields, files } }
    }

    pub fn history(&self) -> Call {
        Call { method: Method::Get, path: self.path(&["runs"]), body: Body::None }
    }

    pub fn media(&self, storage_key: &str) -> Call {
        let rest: Vec<&str> =
            ["media"].into_iter().chain(storage_key.split('/').filter(|part| *part != "..")).collect();
        Call { method: Method::Get, path: self.path(&rest), body: Body::None }
    }

    pub fn rename(&self, name: &str) -> Call {
        Call { method: Method::Post, path: self.path(&["rename"]), body: json(&[("session_name", JsonBuf::of(name))]) }
    }

    pub fn fork(&self) -> Call {
        Call { method: Method::Post, path: self.entity_path(&["sessions", &self.id, "fork"], &[]), body: Body::None }
    }

    pub fn run(&self, run_id: &str) -> Call {
        let path = self.entity_path(&["runs", run_id], &[("session_id", Some(&self.id))]);
        Call { method: Method::Get, path, body: Body::None }
    }

    pub fn cancel(&self, run_id: &str) -> Call {
        let path = self.entity_path(&["runs", run_id, "cancel"], &[("session_id", Some(&self.id))]);
        Call { method: Method::Post, path, body: Body::None }
    }

    pub fn start(&self, message: &str, files: Vec<Upload>, options: &RunOptions) -> Call {
        let optional = [
            ("user_id", &options.user_id),
            ("session_state", &options.session_state),
            ("dependencies", &options.dependencies),
        ];
        let mut fields = vec![("message", message.to_owned()), ("stream", "true".into())];
        fields.extend(
            optional
                .into_iter()
                .map(|(key, value)| (key, value.trim().to_owned()))
                .filter(|(_, value)| !value.is_empty()),
        );
        self.stream(&["runs"], fields, files)
    }

    pub fn continue_run(&self, run_id: &str, how: &Continuation) -> Call {
        let mut fields = match how {
            Continuation::Answer(reply) => vec![(reply.field, reply.value.json().raw().to_owned())],
            Continuation::Regenerate => vec![("regenerate", "true".into())],
            Continuation::Rerun => vec![("fork", "true".into()), ("continue_from", "last_user".into())],
        };
        fields.push(("stream", "true".into()));
        self.stream(&["runs", run_id, "continue"], fields, Vec::new())
    }

    pub fn resume(&self, run_id: &str, last_index: Option<u64>) -> Call {
        let fields = Vec::from_iter(last_index.map(|index| ("last_event_index", index.to_string())));
        self.stream(&["runs", run_id, "resume"], fields, Vec::new())
    }
}

impl RunOptions {
    /// For the text of `session_state` or `dependencies`.
    pub fn check_object(text: &str) -> Result<(), String> {
        if text.trim().is_empty() {
            return Ok(());
        }
        serde_json::from_str::<Fields>(text).map(drop).map_err(|error| format!("Not a JSON object: {error}."))
    }

    pub fn check(&self) -> Result<(), String> {
        Self::check_object(&self.session_state).map_err(|problem| format!("Session state. {problem}"))?;
        Self::check_object(&self.dependencies).map_err(|problem| format!("Dependencies. {problem}"))
    }
}

impl Call {
    /// The same run, made to go on without its connection. Agno 3 only.
    pub fn in_background(&self) -> Self {
        let mut call = self.clone();
        if let Body::Form { fields, .. } = &mut call.body {
            fields.push(("background", "true".into()));
        }
        call
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_cannot_change_the_route() {
        let entity = EntityRef { kind: Kind::Team, id: "a/b?c".into() };
        let session = SessionRef { id: "s #1&x=y".into(), entity, db_id: Some("d&b".into()) };
        assert_eq!(session.history().path, "/sessions/s%20%231%26x%3Dy/runs?type=team&db_id=d%26b");
        assert_eq!(session.cancel("r").path, "/teams/a%2Fb%3Fc/runs/r/cancel?session_id=s+%231%26x%3Dy");
    }
}
