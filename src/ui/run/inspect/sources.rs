//! Where a turn's whole runs are found.

use crate::json::Json;
use crate::model::Recorded;

/// Gives `read` a turn's rows, and the events that hold whole runs.
pub fn with_sources<T>(recorded: &Recorded, read: impl FnOnce(&[Json]) -> T) -> T {
    let log = recorded.log.borrow();
    let closing =
        log.entries().iter().filter(|(_, entry)| entry.closes_run()).filter_map(|(_, entry)| Json::parse(entry.data()));
    read(&closing.chain(recorded.rows.iter().map(|row| row.json())).collect::<Vec<_>>())
}
