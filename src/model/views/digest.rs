//! A run reduced to what can be compared with another, and the comparison.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::json::compact;
use crate::model::{Conversation, PartKind, RunId, Status, ToolState, TurnId};

/// It is a copy, so it outlives its conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub name: String,
    pub status: Status,
    pub prompt: String,
    pub steps: Vec<DigestStep>,
    pub answer: String,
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

/// Pieces of a text, each with whether the other side lacks it.
pub type Marked = Vec<(bool, String)>;

impl Conversation {
    pub fn digest(&self, turn: TurnId) -> Digest {
        let (id, root) = (self[turn].root, self.root(turn));
        let mut steps = Vec::new();
        self.add_steps(id, &mut steps);
        let watched = root.span.end.map(|end| (end - root.span.start) / 1000.0);
        Digest {
            name: root.name.clone(),
            status: root.status.clone(),
            prompt: self[turn].prompt.clone(),
            steps,
            answer: self.answer(id),
            seconds: root.metrics.seconds.or(watched),
            tokens: self.summary(id).tokens,
        }
    }

    /// In the order of the tree, since parallel members interleave differently each time.
    fn add_steps(&self, run: RunId, steps: &mut Vec<DigestStep>) {
        let name = &self[run].name;
        for (_, part) in self.parts(run) {
            match &part.kind {
                PartKind::Tool(tool) => {
                    let output = match &tool.state {
                        ToolState::Done { result } => result.json().display(),
                        ToolState::Failed { error } => format!("Failed: {}", error.json().display()),
                        ToolState::Rejected { .. } => "Rejected".into(),
                        _ => "No result".into(),
                    };
                    steps.push(DigestStep {
                        title: format!("{name}: {}", tool.name),
                        input: compact(tool.args.json().raw()),
                        output,
                    });
                }
                PartKind::Lane(lane) => {
                    for &member in lane {
                        let error = if let Status::Failed(error) = &self[member].status {
                            format!("\nFailed: {error}")
                        } else {
                            String::new()
                        };
                        let (title, input) =
                            (format!("{name} → {}", self[member].name), self[member].task.clone().unwrap_or_default());
                        steps.push(DigestStep { title, input, output: self.answer(member) + &error });
                        self.add_steps(member, steps);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Stretches of two lists, each with whether they differ.
fn stretches<'a>(left: &[&'a str], right: &[&'a str]) -> Vec<(bool, [Range<usize>; 2])> {
    let mut input = InternedInput::default();
    input.update_before(left.iter().copied());
    input.update_after(right.iter().copied());
    let (mut found, mut at) = (Vec::new(), [0, 0]);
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
    let split = |piece| str::split_at(piece, piece.trim_end_matches(is_break).len());
    text.split_inclusive(is_break)
        .flat_map(|piece| <[_; 2]>::from(split(piece)))
        .filter(|word| !word.is_empty())
        .collect()
}

pub fn word_diff(left: &str, right: &str) -> [Marked; 2] {
    let sides = [words(left), words(right)];
    let stretches = stretches(&sides[0], &sides[1]);
    [0, 1].map(|side| {
        let pieces = stretches.iter().map(|(differs, ranges)| (*differs, sides[side][ranges[side].clone()].concat()));
        pieces.filter(|(_, text)| !text.is_empty()).collect()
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
