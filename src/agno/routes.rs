//! Every request that the app makes, as plain data.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::entity::{EntityRef, Kind};
use super::options::{Need, RunOptions};
use super::pause::Reply;
use super::session::{SessionEntry, SessionQuery};
use super::upload::Upload;
use crate::json::{JsonBuf, parse_as};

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

/// A session, with what the server needs to find it.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionRef {
    pub id: String,
    pub entity: EntityRef,
    pub db_id: Option<String>,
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

pub const WORKFLOW_SOCKET: &str = "/workflows/ws";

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

pub fn registry(tools_only: bool) -> Call {
    get(&["registry"], &[("resource_type", tools_only.then_some("tool"))])
}

pub fn sessions(query: &SessionQuery) -> Call {
    get(
        &["sessions"],
        &[
            ("type", query.kind.map(Kind::name)),
            ("component_id", query.entity_id.as_deref()),
            ("db_id", query.db_id.as_deref()),
            ("session_name", query.name.as_deref()),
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
    #[derive(Deserialize)]
    struct Approval {
        status: String,
    }
    match parse_as::<Approval>(body)?.status.as_str() {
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

    /// The part of history that began after a time, in milliseconds.
    pub fn history_since(&self, time: f64) -> Call {
        let path = format!("{}&created_after={}", self.path(&["runs"]), (time / 1000.0) as u64);
        Call { method: Method::Get, path, body: Body::None }
    }

    pub fn detail(&self) -> Call {
        Call { method: Method::Get, path: self.path(&[]), body: Body::None }
    }

    pub fn media(&self, storage_key: &str) -> Call {
        let rest: Vec<&str> =
            ["media"].into_iter().chain(storage_key.split('/').filter(|part| *part != "..")).collect();
        Call { method: Method::Get, path: self.path(&rest), body: Body::None }
    }

    pub fn rename(&self, name: &str) -> Call {
        Call { method: Method::Post, path: self.path(&["rename"]), body: json(&[("session_name", JsonBuf::of(name))]) }
    }

    pub fn fork(&self, user_id: Option<&str>) -> Call {
        let path = self.entity_path(&["sessions", &self.id, "fork"], &[("user_id", user_id)]);
        Call { method: Method::Post, path, body: Body::None }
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
        let mut fields = vec![("message", message.to_owned()), ("stream", "true".into())];
        fields.extend(options.fields());
        self.stream(&["runs"], fields, files)
    }

    pub fn answer(&self, run_id: &str, reply: &Reply, options: &RunOptions) -> Call {
        self.continue_run(run_id, (reply.field, reply.value.json().raw().to_owned()), options)
    }

    /// The last reply again, with the same tool results.
    pub fn regenerate(&self, run_id: &str, options: &RunOptions) -> Call {
        self.continue_run(run_id, ("regenerate", "true".into()), options)
    }

    fn continue_run(&self, run_id: &str, how: (&'static str, String), options: &RunOptions) -> Call {
        let mut fields = vec![how, ("stream", "true".into())];
        // The session has its state by now, and the run may have changed it.
        fields.extend(options.fields().into_iter().filter(|(name, _)| *name != "session_state"));
        self.stream(&["runs", run_id, "continue"], fields, Vec::new())
    }

    /// `answer` for a workflow, as a message on its socket.
    pub fn answer_on_socket(&self, run_id: &str, reply: &Reply, options: &RunOptions) -> JsonBuf {
        let user_id = Some(options.user_id.trim()).filter(|id| !id.is_empty());
        JsonBuf::record(&[
            ("action", JsonBuf::of("continue-workflow")),
            ("workflow_id", JsonBuf::of(&self.entity.id)),
            ("run_id", JsonBuf::of(run_id)),
            ("session_id", JsonBuf::of(&self.id)),
            ("user_id", JsonBuf::of(&user_id)),
            (reply.field, reply.value.clone()),
        ])
    }

    pub fn resume(&self, run_id: &str, last_index: Option<u64>) -> Call {
        let fields = Vec::from_iter(last_index.map(|index| ("last_event_index", index.to_string())));
        self.stream(&["runs", run_id, "resume"], fields, Vec::new())
    }
}

impl Call {
    fn with_field(mut self, name: &'static str, value: &str) -> Self {
        if let Body::Form { fields, .. } = &mut self.body {
            fields.push((name, value.to_owned()));
        }
        self
    }

    /// The same run, made to go on without its connection. Agno 3 only.
    pub fn in_background(&self) -> Self {
        let call = self.clone().with_field("background", "true");
        let Body::Form { files, .. } = &self.body else { return call };
        // The server keeps a document's name, and drops that of an image, a sound or a video.
        let names = files.iter().map(|file| JsonBuf::record(&[("filename", JsonBuf::of(&file.name))]));
        if files.is_empty() { call } else { call.with_field("files_metadata", JsonBuf::array(names).json().raw()) }
    }

    /// A run whose id is known beforehand can be stopped before any of its events has come.
    pub fn with_run_id(self, run_id: &str) -> Self {
        self.with_field("run_id", run_id)
    }

    /// Tells whoever goes on with the run, in any browser, which options it needs.
    pub fn noting(self, needs: &[Need]) -> Self {
        if needs.is_empty() { self } else { self.with_field("metadata", Need::as_metadata(needs).json().raw()) }
    }

    pub fn without_history(self) -> Self {
        self.with_field("add_history_to_context", "false")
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
