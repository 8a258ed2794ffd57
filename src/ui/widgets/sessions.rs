//! How sessions are marked and searched, wherever they are listed.

use leptos::prelude::*;

use super::controls::note;
use crate::state::{Mark, SessionList};
use crate::words::figures::number;
use crate::words::t;

pub fn mark_tone(mark: Mark) -> &'static str {
    match mark {
        Mark::Live => "live",
        Mark::Input => "input",
        Mark::Unread => "unread",
    }
}

/// How far a search has got, where that is not to the end.
pub fn search_note(list: SessionList) -> Option<AnyView> {
    let searched = number(list.partly_searched().filter(|_| list.is_searching())?);
    Some(note(t!(widgets.partly_searched, searched)))
}
