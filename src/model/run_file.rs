//! A recording: runs as wire data, in a file. `docs/run-files.md` has the format.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Entry, EventLog};
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::event::EventKind;
use crate::agno::frames::{Frame, FrameDecoder, Raw};
use crate::agno::inspect::{events_of, ids_of};
use crate::agno::media::Media;
use crate::agno::pause::Reply;
use crate::agno::redact::Included;
use crate::agno::secret::json_without_token;
use crate::json::{Fields, Json, JsonBuf, compact};

const FORMAT: &str = "runlane-run";
const VERSION: u64 = 1;
pub const MAX_FILE_MB: usize = 128;
const FOREIGN: &str = "It is neither a Runlane run file nor a saved AgentOS stream.";

#[derive(Debug, Default)]
pub struct RunFile {
    pub turns: Vec<Recorded>,
    /// Each MCP tool that was called, and its server.
    pub mcp_tools: Vec<(String, String)>,
    /// It is a raw stream, so its times are the server's whole seconds.
    pub is_stream: bool,
    /// It is a raw stream that stops in the middle of an event or a run.
    pub is_cut: bool,
    /// How many events of a raw stream could not be read.
    pub skipped: usize,
}

/// One turn. It is played from its log if that has anything, and else from its rows.
#[derive(Clone, Debug, Default)]
pub struct Recorded {
    pub entity: EntityRef,
    pub message: String,
    pub attachments: Vec<Media>,
    pub started_at: f64,
    pub log: Rc<RefCell<EventLog>>,
    pub rows: Vec<JsonBuf>,
}

impl RunFile {
    pub fn check_size(bytes: f64) -> Result<(), String> {
        if bytes > (MAX_FILE_MB << 20) as f64 { Err(format!("It is larger than {MAX_FILE_MB} MB.")) } else { Ok(()) }
    }

    pub fn read(text: &str) -> Result<Self, String> {
        match text.trim_start() {
            "" => Err("It is empty.".into()),
            json if json.starts_with('{') => Self::read_json(json),
            _ => Self::read_stream(text),
        }
    }

    fn read_json(text: &str) -> Result<Self, String> {
        let fields = serde_json::from_str::<Fields>(text).map_err(|error| match text.contains(FORMAT) {
            true => format!("It is cut short or damaged: {error}."),
            false => FOREIGN.into(),
        })?;
        if fields.text("format") != FORMAT {
            return Err(FOREIGN.into());
        }
        // An editor has laid it out.
        if text.trim_end().contains('\n') {
            return Self::read_json(&compact(text));
        }
        match fields.get("version").count() {
            Some(VERSION) => {}
            Some(newer @ VERSION..) => {
                return Err(format!("It is of format version {newer}, which needs a newer Runlane."));
            }
            _ => return Err("It has no valid format version.".into()),
        }
        let turns: Vec<_> = fields.get("turns").objects().map(|turn| Recorded::read(&turn)).collect();
        let mcp_tools =
            fields.get("mcp_tools").fields().iter().map(|(tool, server)| (tool.into(), server.text())).collect();
        if turns.is_empty() { Err("It holds no run.".into()) } else { Ok(Self { turns, mcp_tools, ..Self::default() }) }
    }

    fn read_stream(text: &str) -> Result<Self, String> {
        let (mut decoder, mut runs, mut is_cut) =
            (FrameDecoder::default(), Vec::<(EntityRef, String, Vec<Raw>)>::new(), true);
        let mut skipped = 0;
        // An editor may have trimmed the blank line that ends the last event.
        for mut bytes in [text.as_bytes(), b"\n\n"] {
            while let Some(frame) = decoder.next(&mut bytes) {
                skipped += usize::from(matches!(frame, Frame::Unreadable | Frame::TooLarge));
                let Frame::Event(event, raw) = frame else { continue };
                let origin = &event.origin;
                let is_top = origin.parent_run_id.is_none() && origin.step_id.is_none();
                let is_next = is_top && matches!(event.kind, EventKind::Started { .. });
                if let Some(entity) = origin.entity.clone().filter(|_| is_next || runs.is_empty()) {
                    runs.push((entity, origin.run_id.clone(), Vec::new()));
                    is_cut = true;
                }
                let Some((_, run_id, events)) = runs.last_mut() else { continue };
                use EventKind::{Cancelled, Completed, Continued, Failed, Paused, StepPaused};
                match event.kind {
                    _ if !origin.run_id.is_empty() && origin.run_id != *run_id => {}
                    Completed(_) | Failed(_) | Cancelled(_) | Paused(_) | StepPaused { .. } => is_cut = false,
                    Continued => is_cut = true,
                    _ => {}
                }
                events.push(raw);
            }
        }
        let turn = |(entity, _, events)| {
            let log = EventLog::of_stored(events);
            let started_at = log.entries().first().map_or(0.0, |(at, _)| *at);
            Recorded { entity, started_at, log: Rc::new(log.into()), ..Recorded::default() }
        };
        let turns: Vec<_> = runs.into_iter().map(turn).collect();
        if turns.is_empty() {
            Err(FOREIGN.into())
        } else {
            Ok(Self { turns, is_stream: true, is_cut, skipped, ..Self::default() })
        }
    }

    pub fn write(&self, included: Included, token: &str) -> String {
        let servers: Vec<_> =
            self.mcp_tools.iter().map(|(tool, server)| (tool.as_str(), JsonBuf::of(server))).collect();
        let file = JsonBuf::record(&[
            ("format", JsonBuf::of(FORMAT)),
            ("version", JsonBuf::of(&VERSION)),
            ("mcp_tools", JsonBuf::record(&servers)),
            ("turns", JsonBuf::array(self.turns.iter().map(|turn| json_without_token(turn.write(included), token)))),
        ]);
        format!("{}\n", file.json().raw())
    }
}

impl Recorded {
    pub fn is_watched(&self) -> bool {
        !self.log.borrow().entries().is_empty()
    }

    /// The events that the server stored with its top-level run.
    pub fn stored_events(&self) -> EventLog {
        let root = self.rows.iter().find(|row| ids_of(row.json())[1].is_empty());
        EventLog::of_stored(root.into_iter().flat_map(|row| events_of(row.json())))
    }

    fn read(fields: &Fields) -> Self {
        let (started_at, mut log) = (fields.get("started_at").number().unwrap_or(0.0), EventLog::default());
        for entry in fields.get("events").objects() {
            let (at, data) = (started_at + entry.get("at").number().unwrap_or(0.0), entry.get("data"));
            if let Some(name) = entry.get("event").some_text() {
                let raw = Raw { name, data: data.raw().into() };
                log.add_event(at, &raw.event(), raw);
            } else if let Some(reply) = Reply::of(&entry.text("answer"), data.into()) {
                log.add_answer(at, reply);
            }
        }
        let kind = Kind::named(&fields.text("kind")).unwrap_or_default();
        Self {
            entity: EntityRef { kind, id: fields.text("id") },
            message: fields.text("message"),
            attachments: Media::all_in(&fields.get("attachments").fields()),
            started_at,
            log: Rc::new(log.into()),
            rows: fields.get("rows").items().into_iter().map(JsonBuf::from).collect(),
        }
    }

    fn write(&self, included: Included) -> JsonBuf {
        let entry = |(at, entry): &(f64, Entry)| {
            let label = match entry {
                Entry::Event(raw) => ("event", JsonBuf::of(&raw.name)),
                Entry::Answer(reply) => ("answer", JsonBuf::of(reply.field)),
            };
            let data = included.keep_of(Json::parse(entry.data()).unwrap_or(Json::NULL));
            JsonBuf::record(&[("at", JsonBuf::of(&((at - self.started_at) as i64))), label, ("data", data)])
        };
        // An agent's system prompt is in no event, so a watched run needs its rows for that.
        let rows = self.rows.iter().filter(|_| included.system_prompts || !self.is_watched());
        JsonBuf::record(&[
            ("kind", JsonBuf::of(self.entity.kind.name())),
            ("id", JsonBuf::of(&self.entity.id)),
            ("message", JsonBuf::of(&self.message)),
            ("attachments", Media::to_json(if included.attachments { &self.attachments } else { &[] })),
            ("started_at", JsonBuf::of(&(self.started_at as i64))),
            ("events", JsonBuf::array(self.log.borrow().entries().iter().map(entry))),
            ("rows", JsonBuf::array(rows.map(|row| included.keep_of(row.json())))),
        ])
    }
}
