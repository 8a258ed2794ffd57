//! Reasoning that a model writes into its answer, between `<think>` tags.
//!
//! The tag counts only at the very start of a reply, so one in code or prose stays text.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Debug, Default)]
pub(super) struct ThinkTags {
    place: Place,
    /// May be the start of a tag.
    held: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    Answer,
}

impl ThinkTags {
    /// The stretches that `delta` settles, each with whether it is reasoning.
    pub fn split(&mut self, delta: &str) -> Vec<(bool, String)> {
        let mut text = std::mem::take(&mut self.held) + delta;
        if self.place == Place::Start {
            if let Some(thought) = text.trim_start().strip_prefix(OPEN) {
                text = thought.to_owned();
                self.place = Place::Thinking;
            } else if OPEN.starts_with(text.trim_start()) {
                self.held = text;
                return Vec::new();
            } else {
                self.place = Place::Answer;
            }
        }
        if self.place == Place::Answer {
            return vec![(false, text)];
        }
        if let Some((thought, answer)) = text.split_once(CLOSE) {
            self.place = Place::Answer;
            return vec![(true, thought.to_owned()), (false, answer.to_owned())];
        }
        if let Some(tag) = text.rfind('<').filter(|at| CLOSE.starts_with(&text[*at..])) {
            self.held = text.split_off(tag);
        }
        vec![(true, text)]
    }

    /// The reply is over, so what was held back was no tag. Blanks alone are no reply.
    pub fn finish(&mut self) -> (bool, String) {
        let Self { place, held } = std::mem::take(self);
        (place == Place::Thinking, if held.trim().is_empty() { String::new() } else { held })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, reasoning: &str, answer: &str) {
        for cut in 0..=source.len() {
            let mut tags = ThinkTags::default();
            let stretches = [tags.split(&source[..cut]), tags.split(&source[cut..]), vec![tags.finish()]].concat();
            let of = |kind| {
                stretches.iter().filter(|stretch| stretch.0 == kind).map(|stretch| &*stretch.1).collect::<String>()
            };
            assert_eq!((of(true).as_str(), of(false).as_str()), (reasoning, answer), "cut at {cut}");
        }
    }

    #[test]
    fn a_leading_tag_is_reasoning_wherever_it_is_cut() {
        check("<think>plan</think>Answer", "plan", "Answer");
        check("\n<think>a < b </thin", "a < b </thin", "");
    }

    #[test]
    fn any_other_tag_is_text() {
        check("`<think>plan</think>`", "", "`<think>plan</think>`");
        check("<thin", "", "<thin");
    }
}
