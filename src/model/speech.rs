//! What a run writes: its text and reasoning, what comes with them, and what it takes back.

use super::Conversation;
use super::nodes::*;
use super::thinking::Stretch;
use crate::agno::entity::Kind;
use crate::agno::event::Output;
use crate::agno::media::Media;

/// A fingerprint of the text that a run has streamed since its last pause.
///
/// The closing event repeats that text and may go on further. This finds the rest with no copy kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TextFingerprint {
    bytes: usize,
    hash: u32,
}

impl TextFingerprint {
    fn and(self, text: &str) -> Self {
        let hash = text.bytes().fold(self.hash, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        Self { bytes: self.bytes + text.len(), hash }
    }

    /// `None` if `whole` does not start with what was said.
    pub(super) fn rest_of(self, whole: &str) -> Option<&str> {
        whole.split_at_checked(self.bytes).filter(|(head, _)| Self::default().and(head) == self).map(|(_, rest)| rest)
    }
}

impl Conversation {
    pub(super) fn say(&mut self, run: RunId, text: &str, now: f64) {
        let notes = self.run_notes(run);
        notes.said = notes.said.and(text);
        for stretch in notes.think_tags.split(text) {
            self.add_stretch(run, stretch, now);
        }
    }

    fn add_stretch(&mut self, run: RunId, stretch: Stretch, now: f64) {
        match stretch {
            Stretch::Reasoning(text) => self.add_text(run, true, &text, now),
            Stretch::Answer(text) => self.add_text(run, false, &text, now),
            Stretch::Correction => {
                for part in self.take_parts(run, self[run].call_from, |kind| matches!(kind, PartKind::Text(_))) {
                    let thought = self[part].text().unwrap_or_default().to_owned();
                    self.add_text(run, true, &thought, self[part].span.start);
                }
            }
        }
    }

    /// Adds what a closing event has beyond the text that was streamed.
    pub(super) fn say_rest(&mut self, run: RunId, output: Output, now: f64) {
        self.say(run, self[run].said.rest_of(&output.text).unwrap_or_default(), now);
        self.attach(run, output, now);
    }

    /// `say_rest` for a run that is cut short.
    pub(super) fn say_last_words(&mut self, run: RunId, output: Output, now: f64) {
        // A team reports its working members' text mixed with its own, and a regeneration that of the old answer.
        let is_regeneration = self[run].parent.is_none() && self[self[run].turn].replaces.is_some();
        if !self[run].delegations.is_empty() || self[run].is(Kind::Workflow) || is_regeneration {
            return;
        }
        if let Some(team) = self.relay_of(run) {
            self.say(team, self[run].said.rest_of(&output.text).unwrap_or_default(), now);
        }
        self.say_rest(run, output, now);
    }

    /// What the run has said so far came from another run, and no closing event will repeat it.
    pub(super) fn leave_out_what_was_said(&mut self, run: RunId) {
        let first_part = self.next_part();
        let notes = self.run_notes(run);
        notes.said = TextFingerprint::default();
        notes.leg_from = first_part;
    }

    /// A hook that redacts an answer does so after it has streamed. The final text is then the one to show.
    pub(super) fn drop_rewritten_text(&mut self, run: RunId, final_text: &str) {
        if !self[run].has_post_hook || final_text.is_empty() || self[run].said.rest_of(final_text).is_some() {
            return;
        }
        // What comes before the first change stays where it is.
        let mut kept = TextFingerprint::default();
        let mut changed_from = self.next_part();
        for (id, part) in self.parts(run).filter(|(id, _)| *id >= self[run].leg_from) {
            let PartKind::Text(text) = &part.kind else { continue };
            if kept.and(text).rest_of(final_text).is_none() {
                changed_from = id;
                break;
            }
            kept = kept.and(text);
        }
        self.take_parts(run, changed_from, |kind| matches!(kind, PartKind::Text(_)));
        self.run_notes(run).said = kept;
    }

    pub(super) fn replace_text(&mut self, run: RunId, text: &str, now: f64) {
        self.flush_think_tags(run, now);
        self.take_parts(run, self[run].leg_from, |kind| matches!(kind, PartKind::Text(_)));
        self.run_notes(run).said = TextFingerprint::default();
        self.say(run, text, now);
    }

    pub(super) fn say_afterword(&mut self, turn: TurnId, now: f64) {
        let root = self[turn].root;
        self.close_text(root, now);
        self.add_text(root, false, &self[turn].afterword.clone(), now);
        self.close_text(root, now);
    }

    /// The model is being asked again, so what it wrote since `from` is no part of the answer. Tools have run all the same.
    pub(super) fn abandon_attempt(&mut self, run: RunId, from: PartId, now: f64) {
        self.flush_think_tags(run, now);
        if let Some(team) = self.relay_of(run) {
            self.take_parts(team, from, |kind| matches!(kind, PartKind::Text(_)));
        }
        let taken = self.take_parts(run, from, |kind| matches!(kind, PartKind::Text(_) | PartKind::Reasoning(_)));
        let texts: Vec<_> = taken.iter().filter_map(|part| self[*part].text()).collect();
        let attempt = self.add_part(run, PartKind::FailedAttempt(texts.join("\n\n")), now);
        self.part_mut(attempt).span.close(now);
        let run = self.run_mut(run);
        run.said = TextFingerprint::default();
        run.model_calls.iter_mut().for_each(|call| call.close(now));
    }

    fn take_parts(&mut self, run: RunId, from: PartId, is_taken: fn(&PartKind) -> bool) -> Vec<PartId> {
        let (taken, kept) = self[run].parts.iter().partition(|id| **id >= from && is_taken(&self[**id].kind));
        self.run_mut(run).parts = kept;
        taken
    }

    pub(super) fn flush_think_tags(&mut self, run: RunId, now: f64) {
        let held = self.run_notes(run).think_tags.finish();
        self.add_stretch(run, held, now);
    }

    pub(super) fn add_reasoning_step(&mut self, run: RunId, title: &str, text: &str, now: f64) {
        let so_far = self.parts(run).next_back().and_then(|(_, part)| match &part.kind {
            PartKind::Reasoning(so_far) => Some(so_far.as_str()),
            _ => None,
        });
        // A reasoning model streams its thoughts, then repeats them as a step.
        if !so_far.is_some_and(|so_far| so_far.trim_end().ends_with(text.trim())) {
            let gap = if so_far.is_some() { "\n\n" } else { "" };
            let title = if title.trim().is_empty() { String::new() } else { format!("**{}** ", title.trim()) };
            self.add_text(run, true, &format!("{gap}{title}{text}\n\n"), now);
        }
    }

    /// Everything in `output` but its text.
    pub(super) fn attach(&mut self, run: RunId, output: Output, now: f64) {
        if let Some(value) = output.structured
            && !self.parts(run).any(|(_, part)| matches!(&part.kind, PartKind::Structured(known) if *known == value))
        {
            self.add_part(run, PartKind::Structured(value), now);
        }
        self.add_media(run, output.media, now);
        for evidence in output.evidence {
            self.add_evidence(run, evidence);
        }
        if let Some(spoken) = output.spoken {
            self.speak(run, spoken, now);
        }
    }

    pub(super) fn add_media(&mut self, run: RunId, media: Vec<Media>, now: f64) {
        for item in media {
            if !self.media(run).any(|known| known.is_same(&item)) {
                self.add_part(run, PartKind::Media(item), now);
            }
        }
    }

    pub(super) fn media(&self, run: RunId) -> impl Iterator<Item = &Media> {
        self.parts(run).filter_map(|(_, part)| if let PartKind::Media(item) = &part.kind { Some(item) } else { None })
    }

    /// What members made belongs to the answer too, where no fold hides it.
    pub(super) fn gather_media(&mut self, root: RunId, now: f64) {
        if !self[root].is(Kind::Agent) {
            let made = self.subtree(root).into_iter().flat_map(|run| self.media(run)).cloned().collect();
            self.add_media(root, made, now);
            self.gather_voice(root, now);
        }
    }
}
