//! What a session is called in the list.

use crate::agno::session::SessionEntry;
use crate::ui::widgets::figures::clip;

pub fn display_name(entry: &SessionEntry) -> String {
    if entry.name.trim().is_empty() { "Untitled".into() } else { clip(&entry.name, 200) }
}
