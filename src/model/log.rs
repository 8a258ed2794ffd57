//! The raw events of one turn, with their arrival times. The inspector reads it, and a run file holds it.

use crate::agno::event::{Event, EventKind};
use crate::agno::frames::Raw;
use crate::agno::pause::Reply;

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Event(Raw),
    /// What the user sent to a paused run.
    Answer(Reply),
}

/// One event, or the content deltas that a run sent in a row.
#[derive(Clone, Debug)]
pub struct Group {
    /// An index into `speakers`.
    pub speaker: usize,
    /// Indexes into `entries`.
    pub entries: Vec<u32>,
    /// What the deltas add up to.
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Speaker {
    pub run_id: String,
    pub name: String,
    open_group: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct EventLog {
    entries: Vec<(f64, Entry)>,
    groups: Vec<Group>,
    speakers: Vec<Speaker>,
    bytes: usize,
    /// It holds its run from the start.
    has_start: bool,
    is_discarded: bool,
}

/// Empty parts match everything.
#[derive(Default)]
pub struct EventFilter {
    pub kind: String,
    pub agent: String,
    pub words: String,
}

impl Entry {
    /// The name of what the user answered to a pause, which no event has.
    pub const ANSWER: &str = "(answer)";

    pub fn name(&self) -> &str {
        match self {
            Self::Event(raw) => &raw.name,
            Self::Answer(_) => Self::ANSWER,
        }
    }

    pub fn closes_run(&self) -> bool {
        matches!(self, Self::Event(raw) if raw.closes_run())
    }

    pub fn data(&self) -> &str {
        match self {
            Self::Event(raw) => &raw.data,
            Self::Answer(reply) => reply.value.json().raw(),
        }
    }
}

impl EventLog {
    pub fn of_stored(events: impl IntoIterator<Item = Raw>) -> Self {
        let mut log = Self::default();
        events.into_iter().for_each(|raw| log.add_stored(&raw.event(), raw));
        log
    }

    /// For an event whose arrival is not known. It gets the server's time.
    pub fn add_stored(&mut self, event: &Event, raw: Raw) {
        let last = self.entries.last().map_or(0.0, |(at, _)| *at);
        self.add_event(event.created_at.unwrap_or(last).max(last), event, raw);
    }

    pub fn entries(&self) -> &[(f64, Entry)] {
        &self.entries
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn speakers(&self) -> &[Speaker] {
        &self.speakers
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn has_start(&self) -> bool {
        self.has_start
    }

    /// Frees its memory, and takes no more.
    pub fn discard(&mut self) {
        *self = Self { is_discarded: true, ..Self::default() };
    }

    pub fn add_event(&mut self, at: f64, event: &Event, raw: Raw) {
        if self.is_discarded {
            return;
        }
        self.has_start |= self.entries.is_empty() && matches!(event.kind, EventKind::Started { .. });
        let speaker = self.speaker(&event.origin.run_id, event.origin.name.as_deref());
        let is_delta = matches!(event.kind, EventKind::Delta { .. });
        let open = self.speakers[speaker].open_group.filter(|_| is_delta);
        let group = self.add(at, Entry::Event(raw), speaker, open);
        self.speakers[speaker].open_group = is_delta.then_some(group);
        if let EventKind::Delta { reasoning, output } = &event.kind {
            self.groups[group].text.get_or_insert_default().extend([reasoning.as_str(), &output.text]);
        }
    }

    pub fn add_answer(&mut self, at: f64, reply: Reply) {
        if !self.is_discarded {
            let speaker = self.speaker("", None);
            self.add(at, Entry::Answer(reply), speaker, None);
        }
    }

    fn speaker(&mut self, run_id: &str, name: Option<&str>) -> usize {
        self.speakers.iter().rposition(|known| known.run_id == run_id).unwrap_or_else(|| {
            self.speakers.push(Speaker {
                run_id: run_id.into(),
                name: name.unwrap_or_default().into(),
                open_group: None,
            });
            self.speakers.len() - 1
        })
    }

    fn add(&mut self, at: f64, entry: Entry, speaker: usize, group: Option<usize>) -> usize {
        let group = group.unwrap_or_else(|| {
            self.groups.push(Group { speaker, entries: Vec::new(), text: None });
            self.groups.len() - 1
        });
        self.groups[group].entries.push(self.entries.len() as u32);
        self.bytes += entry.data().len() + size_of::<(f64, Entry)>();
        self.entries.push((at, entry));
        group
    }

    /// When a group began, and its first entry.
    pub fn head(&self, group: &Group) -> &(f64, Entry) {
        &self.entries[group.entries[0] as usize]
    }

    /// The indexes of the groups that match.
    pub fn filter(&self, EventFilter { kind, agent, words }: &EventFilter) -> Vec<usize> {
        let words = words.trim().to_lowercase();
        let matches = |group: &Group| {
            let entry = &self.head(group).1;
            let has_words = |text: &str| text.to_lowercase().contains(&words);
            (kind.is_empty() || entry.name() == kind)
                && (agent.is_empty() || self.speakers[group.speaker].name == *agent)
                && (words.is_empty() || has_words(entry.data()) || group.text.as_deref().is_some_and(has_words))
        };
        (0..self.groups.len()).filter(|at| matches(&self.groups[*at])).collect()
    }
}
