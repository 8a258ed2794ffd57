//! A run file, or a raw stream, from its text. `pause` is awaited between small steps.

use std::rc::Rc;

use super::{FORMAT, Recorded, RunFile, VERSION};
use crate::agno::entity::{EntityRef, Kind};
use crate::agno::event::EventKind::{self, Cancelled, Completed, Continued, Failed, Paused, StepPaused};
use crate::agno::frames::{Frame, FrameDecoder, Raw};
use crate::agno::media::Media;
use crate::agno::pause::Reply;
use crate::json::{Fields, Json, JsonBuf, compact};
use crate::model::EventLog;
use crate::model::FileFault;

impl RunFile {
    pub async fn read(text: &str, pause: &mut impl AsyncFnMut()) -> Result<Self, FileFault> {
        match text.trim_start() {
            "" => Err(FileFault::Empty),
            json if !json.starts_with('{') => Self::read_stream(text, pause).await,
            json if !json.trim_end().contains('\n') => Self::read_json(json, pause).await,
            // An editor has laid it out. A mistake is told with its line.
            json => {
                Self::read_json(&Json::parse(json).map_or_else(|| text.into(), |json| compact(json.raw())), pause).await
            }
        }
    }

    async fn read_json(text: &str, pause: &mut impl AsyncFnMut()) -> Result<Self, FileFault> {
        let fields = serde_json::from_str::<Fields>(text).map_err(|error| match text.contains(FORMAT) {
            true => FileFault::Damaged(error.to_string()),
            false => FileFault::Foreign,
        })?;
        if fields.text("format") != FORMAT {
            return Err(FileFault::Foreign);
        }
        match fields.get("version").count() {
            Some(VERSION) => {}
            Some(newer @ VERSION..) => {
                return Err(FileFault::NewerVersion(newer));
            }
            _ => return Err(FileFault::NoVersion),
        }
        pause().await;
        let mut turns = Vec::new();
        for turn in fields.get("turns").items() {
            pause().await;
            turns.push(Recorded::read(&turn.fields(), pause).await);
        }
        let mcp_tools =
            fields.get("mcp_tools").fields().iter().map(|(tool, server)| (tool.into(), server.text())).collect();
        let plans = serde_json::from_str(fields.get("plans").raw()).unwrap_or_default();
        if turns.is_empty() { Err(FileFault::NoRun) } else { Ok(Self { turns, mcp_tools, plans, ..Self::default() }) }
    }

    async fn read_stream(text: &str, pause: &mut impl AsyncFnMut()) -> Result<Self, FileFault> {
        let mut decoder = FrameDecoder::default();
        let mut runs = Vec::<(EntityRef, String, EventLog)>::new();
        let mut is_cut = true;
        let mut skipped = 0;
        // An editor may have trimmed the blank line that ends the last event.
        for mut bytes in [text.as_bytes(), b"\n\n"] {
            while let Some(frame) = decoder.next(&mut bytes) {
                skipped += usize::from(matches!(frame, Frame::Unreadable | Frame::TooLarge));
                let Frame::Event(event, raw) = frame else { continue };
                let origin = &event.origin;
                let is_top = origin.parent_run_id.is_none() && origin.step_id.is_none();
                let is_other_run = runs.last().is_none_or(|(_, run_id, _)| *run_id != origin.run_id);
                let is_next = is_top && is_other_run && matches!(event.kind, EventKind::Started { .. });
                if let Some(entity) = origin.entity.clone().filter(|_| is_next || runs.is_empty()) {
                    runs.push((entity, origin.run_id.clone(), EventLog::default()));
                    is_cut = true;
                }
                let Some((_, run_id, log)) = runs.last_mut() else { continue };
                match event.kind {
                    _ if !origin.run_id.is_empty() && origin.run_id != *run_id => {}
                    Completed(_) | Failed(_) | Cancelled(_) | Paused(_) | StepPaused { .. } => is_cut = false,
                    Continued => is_cut = true,
                    _ => {}
                }
                log.add_stored(&event, raw);
                pause().await;
            }
        }
        let turn = |(entity, _, log): (_, _, EventLog)| {
            let started_at = log.entries().first().map_or(0.0, |(at, _)| *at);
            Recorded { entity, started_at, log: Rc::new(log.into()), ..Recorded::default() }
        };
        let turns: Vec<_> = runs.into_iter().map(turn).collect();
        if turns.is_empty() {
            Err(FileFault::Foreign)
        } else {
            Ok(Self { turns, is_stream: true, is_cut, skipped, ..Self::default() })
        }
    }
}

impl Recorded {
    async fn read(fields: &Fields<'_>, pause: &mut impl AsyncFnMut()) -> Self {
        pause().await;
        let started_at = fields.get("started_at").number().unwrap_or(0.0);
        let mut log = EventLog::default();
        for entry in fields.get("events").objects() {
            pause().await;
            let at = started_at + entry.get("at").number().unwrap_or(0.0);
            let data = entry.get("data");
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
}
