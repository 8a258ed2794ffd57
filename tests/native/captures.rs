//! Recordings of a real AgentOS, played through the decoder and the reducer.

use runlane::agno::entity::{EntityRef, Kind};
use runlane::agno::event::Event;
use runlane::agno::frames::{Frame, FrameDecoder};
use runlane::agno::stored::StoredRun;
use runlane::model::{Conversation, Status, StoredTurn, TurnId};

pub const V33: &str = "3.3.7";
pub const V3: &str = "3.1.10";
pub const V2: &str = "2.5.9";

pub fn read(version: &str, file: &str) -> String {
    let path = format!("{}/tests/captures/{version}/{file}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The events of a stream that arrives cut at random bytes.
pub fn decode(stream: &str, seed: u64) -> Vec<Event> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut decoder = FrameDecoder::default();
    let mut rest = stream.as_bytes();
    let mut events = Vec::new();
    while !rest.is_empty() {
        let (mut chunk, after) = rest.split_at(random.usize(1..=rest.len().min(1 << (seed % 10))));
        rest = after;
        while let Some(frame) = decoder.next(&mut chunk) {
            if let Frame::Event(event, _) = frame {
                events.push(*event);
            }
        }
    }
    events
}

pub struct Played {
    pub conversation: Conversation,
    pub turn: TurnId,
}

/// The version and name of every recorded stream.
pub fn all_streams() -> Vec<(&'static str, String)> {
    let names = |version| {
        let files = std::fs::read_dir(format!("{}/tests/captures/{version}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        files.filter_map(move |file| Some((version, file.ok()?.file_name().to_str()?.strip_suffix(".sse")?.to_owned())))
    };
    let mut all: Vec<_> = [V33, V3, V2].into_iter().flat_map(names).collect();
    all.sort();
    all
}

pub fn entity(name: &str) -> EntityRef {
    let kind = Kind::ALL.into_iter().find(|kind| name.starts_with(kind.name())).unwrap_or_default();
    EntityRef { kind, id: "unknown".into() }
}

impl Played {
    pub fn new(name: &str) -> Self {
        let mut conversation = Conversation::default();
        let turn = conversation.begin_turn(entity(name), "prompt".into(), Vec::new(), 0.0);
        Self { conversation, turn }
    }

    pub fn live(version: &str, name: &str) -> Self {
        Self::new(name).then(decode(&read(version, &format!("{name}.sse")), 9))
    }

    /// The first turn of a stored session.
    pub fn stored(version: &str, name: &str) -> Self {
        Self::of_rows(name, StoredRun::parse_list(&read(version, &format!("{name}.runs.json"))).unwrap())
    }

    pub fn of_rows(name: &str, rows: Vec<StoredRun>) -> Self {
        let mut conversation = Conversation::default();
        for stored in StoredTurn::group(rows) {
            conversation.add_stored(stored, &entity(name));
        }
        Self { turn: conversation.turns()[0], conversation }
    }

    /// Plays a stream to its end, an event every 10 ms.
    pub fn then(mut self, events: Vec<Event>) -> Self {
        let mut now = 0.0;
        for event in events {
            now += 10.0;
            self.conversation.apply(self.turn, event, now);
        }
        self.conversation.close(self.turn, Status::Interrupted, now);
        self
    }
}
