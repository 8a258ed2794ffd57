//! Runs as the server stores them.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use super::event::{Event, EventKind, Origin, Outcome};
use super::media::Media;
use super::messages::{self, ModelReply, message_text};
use super::options::Need;
use super::pause::{Decision, Pause};
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoredStatus {
    Running,
    Paused,
    Completed,
    Cancelled,
    Failed,
    /// Replaced by a later run.
    Regenerated,
}

#[derive(Clone, Debug)]
pub struct StoredRun {
    pub origin: Origin,
    pub status: StoredStatus,
    pub prompt: String,
    pub attachments: Vec<Media>,
    pub user_id: Option<String>,
    pub needs: Vec<Need>,
    /// Milliseconds, as exact as a second.
    pub started_at: Option<f64>,
    /// One for each model call whose message is stored.
    pub replies: Vec<ModelReply>,
    /// All of it since the last pause.
    pub reasoning: String,
    /// It is a team's that passes its member's text on as its own.
    pub is_router: bool,
    pub outcome: Outcome,
    pub decisions: Vec<Decision>,
    pub pause: Pause,
    /// Those of the run and of its members, mostly without their text. Only top-level runs have any.
    pub events: Vec<Event>,
    /// A regeneration took it out of the model's history, and has not replaced it.
    pub is_forgotten: bool,
    /// A regeneration of it has begun and has no row yet, so it may still be going on.
    pub may_be_regenerating: bool,
    /// The session that a fork copied it from.
    pub copied_from: Option<String>,
    forked_from: Option<String>,
    regenerated_from: Option<String>,
}

/// The start of what a run's model was told.
pub struct SystemPrompt {
    pub text: String,
    pub written_at: Option<f64>,
}

impl StoredRun {
    /// `None` unless `body` is a list.
    pub fn parse_list(body: &str) -> Option<Vec<Self>> {
        let mut rows: Vec<_> = Json::parse_items(body)?.into_iter().map(|row| Self::read(&row.fields())).collect();
        link_regenerations(&mut rows);
        Some(rows)
    }

    pub fn of_row(row: &JsonBuf) -> Self {
        Self::read(&row.json().fields())
    }

    pub fn parse(body: &str) -> Option<Self> {
        Fields::parse(body).map(|fields| Self::read(&fields))
    }

    pub fn is_top_level(&self) -> bool {
        self.origin.parent_run_id.is_none()
    }

    /// Whether it is a run for this message, other than the `known` ones.
    pub fn answers(&self, prompt: &str, known: &[String]) -> bool {
        let is_new = self.is_top_level() && self.regenerated_from.is_none() && !known.contains(&self.origin.run_id);
        is_new && self.status != StoredStatus::Regenerated && is_same_prompt(&self.prompt, prompt)
    }

    /// Whether it regenerates that run.
    pub fn regenerates(&self, run_id: &str) -> bool {
        self.regenerated_from.as_deref() == Some(run_id)
    }

    /// Forking a session gives its rows new ids, and leaves the old ones in their events and links.
    pub fn first_id(&self) -> &str {
        let in_events = self.events.first().map(|event| event.origin.run_id.as_str());
        in_events.filter(|id| !id.is_empty()).unwrap_or(&self.origin.run_id)
    }

    fn read(fields: &Fields) -> Self {
        let messages: Vec<_> = fields.get("messages").objects().collect();
        let input = input_of(fields);
        let prompt_at = messages::prompt_index(&messages, input);
        let first_prompt = messages.get(prompt_at).filter(|message| message.text("role") == "user");
        let events: Vec<_> =
            fields.get("events").objects().map(|event| Event::read(&event.text("event"), &event)).collect();
        let stated = fields.text("status").to_uppercase();
        let mut decisions = Decision::all_in("tools", fields.get("tools"));
        decisions.extend(Decision::all_in("step_requirements", fields.get("step_requirements")));
        decisions.extend(messages::forgotten_rejections(fields, &messages));
        let mut run = Self {
            origin: Origin::read(fields),
            status: match stated.as_str() {
                "PENDING" | "RUNNING" => StoredStatus::Running,
                "PAUSED" => StoredStatus::Paused,
                "CANCELLED" => StoredStatus::Cancelled,
                "ERROR" => StoredStatus::Failed,
                _ => StoredStatus::Completed,
            },
            prompt: input.present().or(first_prompt.map(|first| first.get("content"))).unwrap_or(Json::NULL).display(),
            attachments: Media::all_in(&fields.get("input_media").fields()),
            user_id: fields.get("user_id").some_text(),
            needs: Need::all_in(fields.get("metadata")),
            started_at: (events.first().and_then(|event| event.created_at))
                .or_else(|| time(first_prompt?.get("created_at")))
                .or_else(|| time(fields.get("created_at"))),
            replies: messages::replies(fields, &messages, prompt_at),
            reasoning: own_reasoning(fields.text("reasoning_content")),
            is_router: messages::is_router(fields),
            outcome: Outcome::read(fields),
            decisions,
            pause: if stated == "PAUSED" { Pause::read(fields) } else { Pause::default() },
            events,
            is_forgotten: stated == "REGENERATED",
            may_be_regenerating: stated == "REGENERATED",
            copied_from: fields.get("forked_from_session_id").some_text(),
            forked_from: fields.get("forked_from_run_id").some_text(),
            regenerated_from: fields.get("regenerated_from").some_text(),
        };
        // Going on from a finished run in the background marks that run as running, and may leave it so.
        if run.status == StoredStatus::Running && run.has_completed() {
            run.status = StoredStatus::Completed;
            run.may_be_regenerating = true;
        }
        // A Stop that came too late stays on file, and hits the run's next regeneration before that begins.
        let was_stopped = run.events.iter().any(|event| matches!(event.kind, EventKind::Cancelled(_)));
        if run.status == StoredStatus::Cancelled && run.has_completed() && !was_stopped {
            run.status = StoredStatus::Completed;
            run.is_forgotten = true;
        }
        run.may_be_regenerating &= run.copied_from.is_none();
        run
    }

    fn has_completed(&self) -> bool {
        let is_own_end =
            |event: &Event| matches!(event.kind, EventKind::Completed(_)) && event.origin.run_id == self.first_id();
        self.events.last().is_some_and(is_own_end)
    }
}

/// A run's reasoning starts with a copy of what a separate reasoning model thought.
fn own_reasoning(all: String) -> String {
    let own = all.strip_prefix("Result: <thinking>").and_then(|rest| rest.split_once("</thinking>"));
    own.map(|(_, own)| own.trim_start_matches('\n').to_owned()).unwrap_or(all)
}

/// The server stores a structured input in a layout of its own.
pub fn is_same_prompt(one: &str, other: &str) -> bool {
    let as_value = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    one.trim() == other.trim() || as_value(one).is_some_and(|one| as_value(other) == Some(one))
}

/// What the user sent, from a row or a raw run.
pub(super) fn input_of<'a>(run: &Fields<'a>) -> Json<'a> {
    run.get("run_input").present().unwrap_or_else(|| run.get("input").get("input_content"))
}

impl SystemPrompt {
    /// From a raw run. `None` if it has none.
    pub fn parse(body: &str) -> Option<Self> {
        let run = Fields::parse(body)?;
        let messages: Vec<_> = run.get("messages").objects().collect();
        let before_prompt = &messages[..messages::prompt_index(&messages, input_of(&run))];
        let first = before_prompt.first().filter(|first| !first.get("from_history").is_true())?;
        Some(Self { text: message_text(first.get("content")), written_at: time(first.get("created_at")) })
    }
}

impl Outcome {
    pub fn member_runs(&self) -> Vec<StoredRun> {
        self.members.json().objects().map(|member| StoredRun::read(&member)).collect()
    }
}

/// Milliseconds, from seconds or from ISO 8601.
pub(super) fn time(value: Json) -> Option<f64> {
    let of_text =
        || Some(humantime::parse_rfc3339_weak(&value.text()).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs_f64());
    value.number().or_else(of_text).map(|seconds| seconds * 1000.0)
}

/// The server marks an answer as replaced when its regeneration begins. It is replaced only if that gets somewhere.
fn link_regenerations(rows: &mut [StoredRun]) {
    let mut places = BTreeMap::new();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.is_top_level()) {
        places.extend([(row.first_id().to_owned(), at), (row.origin.run_id.clone(), at)]);
    }
    for new in 0..rows.len() {
        let source = rows[new].regenerated_from.as_ref().or(rows[new].forked_from.as_ref());
        let Some(&old) = source.and_then(|id| places.get(id)) else { continue };
        let Ok([old, new]) = rows.get_disjoint_mut([old, new]) else { continue };
        old.may_be_regenerating = false;
        if matches!(new.status, StoredStatus::Failed | StoredStatus::Cancelled) {
            // It began as a copy, and still has the old answer's text.
            if new.outcome.output.text == old.outcome.output.text {
                new.outcome.output = Default::default();
            }
        } else if new.regenerated_from.is_some() {
            old.status = StoredStatus::Regenerated;
        }
    }
}
