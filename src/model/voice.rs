//! An answer that is spoken: its sound is one part, and its transcript is the run's text.

use super::{Conversation, PartKind, RunId};
use crate::agno::voice::{Sound, Spoken};

impl Conversation {
    pub(super) fn speak(&mut self, run: RunId, Spoken { sound, transcript, is_whole }: Spoken, now: f64) {
        if !sound.bytes.is_empty() || !transcript.is_empty() {
            // After a pause, the server counts what is said from the start again.
            if self[run].voice.is_some_and(|part| self[part].span.end.is_some()) {
                self.run_notes(run).voice = None;
                self.run_notes(run).transcript_bytes = 0;
            }
            self.add_sound(run, sound, is_whole, now);
        }
        let said = if is_whole { self[run].transcript_bytes } else { 0 };
        let new = transcript.get(said..).unwrap_or_default();
        // A model that does not stream may give its transcript as the text too.
        if !new.is_empty() && !(is_whole && said == 0 && self.answer(run).ends_with(new)) {
            self.add_text(run, false, new, now);
        }
        self.run_notes(run).transcript_bytes += new.len();
    }

    fn add_sound(&mut self, run: RunId, sound: Sound, is_whole: bool, now: f64) {
        let Some(part) = self[run].voice else {
            let part = self.add_part(run, PartKind::Voice(sound), now);
            self.run_notes(run).voice = Some(part);
            return;
        };
        if let PartKind::Voice(known) = &mut self.part_mut(part).kind {
            let from = if is_whole { known.bytes.len() } else { 0 };
            known.bytes.extend(sound.bytes.get(from..).unwrap_or_default());
        }
    }

    pub(super) fn close_voice(&mut self, run: RunId, now: f64) {
        if let Some(part) = self[run].voice.filter(|part| self[*part].span.end.is_none()) {
            self.part_mut(part).span.close(now);
        }
    }

    /// What a member said last can be heard without opening its card.
    pub(super) fn gather_voice(&mut self, root: RunId, now: f64) {
        let last = self.subtree(root).into_iter().filter_map(|run| self[run].voice).max();
        if let Some(PartKind::Voice(sound)) = last.filter(|_| self[root].voice.is_none()).map(|part| &self[part].kind) {
            self.add_sound(root, sound.clone(), true, now);
        }
    }
}
