//! What a session is called in the list.

use crate::agno::session::SessionEntry;
use crate::words::figures::clip;
use crate::words::t;

pub fn display_name(entry: &SessionEntry) -> String {
    if entry.name.trim().is_empty() { t!(sidebar.untitled).into() } else { clip(&entry.name, 200) }
}
