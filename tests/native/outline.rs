//! A turn as text, with all that a reader of the page would see.

use std::fmt::Write;

use runlane::agno::pause::Verdict;
use runlane::model::{Conversation, PartKind, RunId, ToolState};

use crate::captures::Played;

impl Played {
    pub fn outline(&self) -> String {
        let mut out = String::new();
        write_run(&self.conversation, self.conversation[self.turn].root, "", &mut out);
        out
    }

    /// `expected` may be indented as a whole.
    #[track_caller]
    pub fn check(&self, expected: &str) {
        let lines: Vec<&str> = expected.lines().filter(|line| !line.trim().is_empty()).collect();
        let margin = lines[0].len() - lines[0].trim_start().len();
        let expected: String = lines.iter().flat_map(|line| [&line[margin..], "\n"]).collect();
        assert!(self.outline() == expected, "the outline is:\n{}", self.outline());
    }
}

fn write_run(conversation: &Conversation, id: RunId, margin: &str, out: &mut String) {
    let run = &conversation[id];
    let task = run.task.as_ref().map(|task| format!(" <{task}>")).unwrap_or_default();
    writeln!(out, "{margin}{}{task}: {:?}", run.name, run.status).unwrap();
    let margin = " ".repeat(margin.len() + 2);
    for (_, part) in conversation.parts(id) {
        let line = match &part.kind {
            PartKind::Reasoning(text) => format!("thinks {}", text.trim().replace('\n', "⏎")),
            PartKind::Text(text) => format!("says {}", text.trim().replace('\n', "⏎")),
            PartKind::Structured(value) => format!("gives {}", compact(value.json().raw())),
            PartKind::Tool(tool) => {
                let state = match &tool.state {
                    ToolState::Done { result } => format!("-> {}", compact(&result.json().display())),
                    ToolState::Failed { error } => format!("failed {}", error.json().display()),
                    other => format!("{other:?}"),
                };
                let progress = tool.progress.as_ref().map(|report| compact(report.json().raw())).unwrap_or_default();
                format!("{}{}{progress} {state}", tool.name, compact(tool.args.json().raw()))
            }
            PartKind::Lane(lane) => {
                let margin = if lane.len() > 1 { format!("{margin}| ") } else { margin.clone() };
                lane.iter().for_each(|member| write_run(conversation, *member, &margin, out));
                continue;
            }
            PartKind::Media(media) => format!("shows {}", media.name),
            PartKind::Pause(pause) if part.span.end.is_none() => format!("asks {}", pause.asks.len()),
            PartKind::Voice(sound) => format!("speaks {} frames", sound.frames()),
            PartKind::Pause(_) => continue,
            PartKind::Decision { step, verdict: Verdict::Answered(answer), .. } => {
                format!("decided {step}: {}", compact(answer.json().raw()))
            }
            PartKind::Decision { step, verdict, .. } => format!("decided {step}: {verdict:?}"),
            PartKind::FailedAttempt(text) => format!("failed after {}", text.replace('\n', "⏎")),
            PartKind::Warning(text) => format!("warns {text}"),
        };
        writeln!(out, "{margin}{}", line.trim_end()).unwrap();
    }
}

/// The captures are saved with indentation that the stream does not have.
fn compact(text: &str) -> String {
    text.split_whitespace().collect()
}
