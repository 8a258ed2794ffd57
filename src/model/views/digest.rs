//! A run reduced to what can be compared with another, and the comparison.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::Elapsed;
use crate::agno::media::{Media, MediaSource};
use crate::json::compact;
use crate::model::{Conversation, PartKind, RunId, Status, ToolState, TurnId};
use crate::phrase::Phrase;

/// It is a copy, so it outlives its conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub name: String,
    pub status: Status,
    pub prompt: String,
    pub steps: Vec<DigestStep>,
    pub reasoning: String,
    pub answer: String,
    /// A line for each file that was attached, and for each that was made.
    pub attachments: String,
    pub files: String,
    pub error: String,
    pub seconds: Option<f64>,
    pub tokens: Option<u64>,
}

/// A delegation with its task and reply, or a tool call with its arguments and result.
#[derive(Clone, Debug, PartialEq)]
pub struct DigestStep {
    pub title: String,
    pub input: String,
    pub output: String,
}

/// Stretches of a text, each with whether the other side lacks it.
pub type Marked = Vec<(bool, String)>;

impl Conversation {
    pub fn digest(&self, turn: TurnId) -> Digest {
        let id = self[turn].root;
        let root = self.root(turn);
        let mut steps = Vec::new();
        self.add_steps(id, &mut steps);
        let seconds = match self.elapsed(id) {
            Elapsed::Seconds(seconds) | Elapsed::WholeSeconds(seconds) => Some(seconds),
            Elapsed::Unknown | Elapsed::Since(_) => None,
        };
        Digest {
            name: root.name.clone(),
            status: root.status.clone(),
            prompt: self[turn].prompt.clone(),
            steps,
            reasoning: self.reasoning(id),
            answer: self.answer(id),
            attachments: describe_files(self[turn].attachments.iter()),
            files: describe_files(self.media(id)),
            error: self.error(id),
            seconds,
            tokens: self.summary(id).tokens,
        }
    }

    fn reasoning(&self, run: RunId) -> String {
        let thoughts = self.parts(run).filter_map(|(_, part)| match &part.kind {
            PartKind::Reasoning(text) => Some(text.trim()),
            _ => None,
        });
        thoughts.collect::<Vec<_>>().join("\n\n")
    }

    fn error(&self, run: RunId) -> String {
        if let Status::Failed(error) = &self[run].status { error.clone() } else { String::new() }
    }

    /// All that a member produced, each part under its name.
    fn output(&self, member: RunId) -> String {
        let parts = [
            (Some(Phrase::ThinkingLabel), self.reasoning(member)),
            (None, self.answer(member)),
            (Some(Phrase::FilesLabel), describe_files(self.media(member))),
            (Some(Phrase::FailureLabel), self.error(member)),
        ];
        let filled = parts.iter().filter(|(_, text)| !text.is_empty());
        filled
            .map(|(label, text)| label.map_or_else(|| text.clone(), |label| labelled(label, text)))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// In the order of the tree, since parallel members interleave differently each time.
    fn add_steps(&self, run: RunId, steps: &mut Vec<DigestStep>) {
        let name = &self[run].name;
        for (_, part) in self.parts(run) {
            match &part.kind {
                PartKind::Tool(tool) => {
                    let output = match &tool.state {
                        ToolState::Done { result } => result.json().display(),
                        ToolState::Failed { error } => labelled(Phrase::FailureLabel, &error.json().display()),
                        ToolState::Rejected { note } => {
                            labelled(Phrase::CallRejected, note.as_deref().unwrap_or_default())
                        }
                        _ => Phrase::CallWithoutResult.text(),
                    };
                    steps.push(DigestStep {
                        title: format!("{name}: {}", tool.name),
                        input: compact(tool.args.json().raw()),
                        output,
                    });
                }
                PartKind::Lane(lane) => {
                    for &member in lane {
                        let title = format!("{name} → {}", self[member].name);
                        let input = self[member].task.clone().unwrap_or_default();
                        steps.push(DigestStep { title, input, output: self.output(member) });
                        self.add_steps(member, steps);
                    }
                }
                _ => {}
            }
        }
    }
}

fn labelled(label: Phrase, text: &str) -> String {
    format!("{} {text}", label.text())
}

/// Files of one name and size can differ, so each has a checksum.
fn describe_files<'a>(files: impl Iterator<Item = &'a Media>) -> String {
    let line = |file: &Media| match &file.source {
        MediaSource::Bytes(bytes) => {
            let checksum = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes) as u32;
            format!("{} · {}", file.name, Phrase::FileFacts { bytes: bytes.len(), checksum }.text())
        }
        MediaSource::Url(place) | MediaSource::Stored(place) => format!("{} · {place}", file.name),
        MediaSource::Missing => file.name.clone(),
    };
    files.map(line).collect::<Vec<_>>().join("\n")
}

/// Stretches of two lists, each with whether they differ.
fn stretches<'a>(left: &[&'a str], right: &[&'a str]) -> Vec<(bool, [Range<usize>; 2])> {
    let mut input = InternedInput::default();
    input.update_before(left.iter().copied());
    input.update_after(right.iter().copied());
    let mut found = Vec::new();
    let mut at = [0, 0];
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let [before, after] = [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize);
        found.push((false, [at[0]..before.start, at[1]..after.start]));
        at = [before.end, after.end];
        found.push((true, [before, after]));
    }
    found.push((false, [at[0]..left.len(), at[1]..right.len()]));
    found
}

/// Words, and each character between them.
fn words(text: &str) -> Vec<&str> {
    let is_break = |c: char| !c.is_alphanumeric() || c >= '\u{2e80}';
    let split = |word_and_break| str::split_at(word_and_break, word_and_break.trim_end_matches(is_break).len());
    text.split_inclusive(is_break)
        .flat_map(|word_and_break| <[_; 2]>::from(split(word_and_break)))
        .filter(|word| !word.is_empty())
        .collect()
}

pub fn word_diff(left: &str, right: &str) -> [Marked; 2] {
    let sides = [words(left), words(right)];
    let stretches = stretches(&sides[0], &sides[1]);
    [0, 1].map(|side| {
        let marked = stretches.iter().map(|(differs, ranges)| (*differs, sides[side][ranges[side].clone()].concat()));
        marked.filter(|(_, text)| !text.is_empty()).collect()
    })
}

/// The indexes of steps that do the same thing, side by side. A step with no match stands alone.
pub fn align(left: &[DigestStep], right: &[DigestStep]) -> Vec<[Option<usize>; 2]> {
    let [left, right] = [left, right].map(|steps| steps.iter().map(|step| step.title.as_str()).collect::<Vec<_>>());
    let mut rows = Vec::new();
    for (differs, [left, right]) in stretches(&left, &right) {
        if differs {
            rows.extend(left.map(|at| [Some(at), None]).chain(right.map(|at| [None, Some(at)])));
        } else {
            rows.extend(left.zip(right).map(|(left, right)| [Some(left), Some(right)]));
        }
    }
    rows
}
