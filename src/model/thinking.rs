//! Reasoning that a model writes into its answer, between `<think>` or `<thinking>` tags.
//!
//! An opening tag counts only at the very start of a reply. A chat template may have written it, and then the reply
//! has only the closing one. A tag in code, or one that is talked about, stays text.

const TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
const LONE_CLOSER: &str = "</think>";

#[derive(Debug, Default)]
pub(super) struct ThinkTags {
    place: Place,
    /// May be the start of a tag.
    held: String,
    last_char: Option<char>,
    is_in_code: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking {
        closer: &'static str,
    },
    /// An answer, unless a closing tag comes.
    Unsure,
    Answer,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stretch {
    Reasoning(String),
    Answer(String),
    /// What has been given as the answer so far was reasoning.
    Correction,
}

impl ThinkTags {
    /// The stretches that `delta` settles.
    pub fn split(&mut self, delta: &str) -> Vec<Stretch> {
        let mut text = std::mem::take(&mut self.held) + delta;
        if self.place == Place::Start {
            let opened =
                TAGS.iter().find_map(|(opener, closer)| Some((text.trim_start().strip_prefix(opener)?, *closer)));
            if let Some((thought, closer)) = opened {
                text = thought.to_owned();
                self.place = Place::Thinking { closer };
            } else if TAGS.iter().any(|(opener, _)| opener.starts_with(text.trim_start())) {
                self.held = text;
                return Vec::new();
            } else {
                self.place = Place::Unsure;
            }
        }
        match self.place {
            Place::Thinking { closer } if let Some((thought, answer)) = text.split_once(closer) => {
                self.place = Place::Answer;
                vec![Stretch::Reasoning(thought.into()), Stretch::Answer(answer.into())]
            }
            Place::Thinking { closer } => vec![Stretch::Reasoning(self.hold_start_of(&[closer], text))],
            Place::Unsure => self.split_unsure(text),
            Place::Start | Place::Answer => vec![Stretch::Answer(text)],
        }
    }

    fn split_unsure(&mut self, text: String) -> Vec<Stretch> {
        let opener = TAGS[0].0;
        let text = self.hold_start_of(&[opener, LONE_CLOSER], text);
        let (before, after) =
            text.split_once(LONE_CLOSER).map_or((&*text, None), |(before, after)| (before, Some(after)));
        self.is_in_code ^= before.matches('`').count() % 2 == 1;
        self.last_char = before.chars().next_back().or(self.last_char);
        if before.contains(opener) {
            self.place = Place::Answer;
        }
        let is_mentioned = self.is_in_code || self.last_char.is_some_and(|c| " \"'(“".contains(c));
        let is_tag = self.place == Place::Unsure && !is_mentioned;
        if after.is_some() {
            self.place = Place::Answer;
        }
        match after.filter(|_| is_tag) {
            Some(answer) => vec![Stretch::Answer(before.into()), Stretch::Correction, Stretch::Answer(answer.into())],
            None => vec![Stretch::Answer(text)],
        }
    }

    fn hold_start_of(&mut self, tags: &[&str], mut text: String) -> String {
        let is_start = |at: &usize| tags.iter().any(|tag| tag.len() > text.len() - at && tag.starts_with(&text[*at..]));
        if let Some(at) = text.rfind('<').filter(is_start) {
            self.held = text.split_off(at);
        }
        text
    }

    /// The reply is over, so what was held back was no tag. Blanks alone are no reply.
    pub fn finish(&mut self) -> Stretch {
        let Self { place, held, .. } = std::mem::take(self);
        let held = if held.trim().is_empty() { String::new() } else { held };
        if matches!(place, Place::Thinking { .. }) { Stretch::Reasoning(held) } else { Stretch::Answer(held) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, reasoning: &str, answer: &str) {
        for cut in 0..=source.len() {
            let mut tags = ThinkTags::default();
            let mut found = (String::new(), String::new());
            for stretch in [tags.split(&source[..cut]), tags.split(&source[cut..]), vec![tags.finish()]].concat() {
                match stretch {
                    Stretch::Reasoning(text) => found.0 += &text,
                    Stretch::Answer(text) => found.1 += &text,
                    Stretch::Correction => found.0 += &std::mem::take(&mut found.1),
                }
            }
            assert_eq!((found.0.as_str(), found.1.as_str()), (reasoning, answer), "cut at {cut}");
        }
    }

    #[test]
    fn a_leading_tag_is_reasoning_wherever_it_is_cut() {
        check("<think>plan</think>Answer", "plan", "Answer");
        check("<thinking>plan</thinking>Answer", "plan", "Answer");
        check("\n<think>a < b </thin", "a < b </thin", "");
    }

    #[test]
    fn a_closing_tag_alone_ends_the_reasoning() {
        check("plan</think>Answer", "plan", "Answer");
        check("a `b` < c\n</think>\nAnswer</think>", "a `b` < c\n", "\nAnswer</think>");
    }

    #[test]
    fn any_other_tag_is_text() {
        for text in
            ["`<think>plan</think>`", "<thin", "End it with </think>.", "So: <think>a</think>", "```\nx\n</think>\n```"]
        {
            check(text, "", text);
        }
    }
}
