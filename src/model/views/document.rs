//! A conversation as a Markdown document.

use crate::markdown::{escaped, fenced, inert};
use crate::model::{Conversation, PartKind, RunId, Status, ToolState, TurnId};
use crate::phrase::Phrase;

impl Conversation {
    pub fn to_markdown(&self) -> String {
        let mut blocks = Vec::new();
        for &turn in self.turns() {
            blocks.extend([format!("## {}", Phrase::You.text()), fenced(&self[turn].prompt)]);
            self.write_run(self[turn].root, "##", &mut blocks);
        }
        blocks.join("\n\n") + "\n"
    }

    /// A turn as the start of a message, for a model that has not seen it.
    pub fn quote(&self, turn: TurnId) -> String {
        let question = format!("{}\n{}\n\n", Phrase::IAsked.text(), quoted(&self[turn].prompt));
        match self.answer(self[turn].root).trim_end() {
            "" => question,
            answer => format!("{question}{}\n{}\n\n", Phrase::YouAnswered.text(), quoted(answer)),
        }
    }

    fn write_run(&self, run: RunId, heading: &str, blocks: &mut Vec<String>) {
        let path: Vec<_> = self.lineage(run).map(|run| escaped(&self[run].name)).collect();
        let title = format!("{heading} {}", path.into_iter().rev().collect::<Vec<_>>().join(" → "));
        blocks.push(title.clone());
        blocks.extend(self[run].task.iter().map(|task| format!("{}\n\n{}", Phrase::TaskLabel.text(), fenced(task))));
        for (id, part) in self.parts(run) {
            match &part.kind {
                PartKind::Text(text) => blocks.push(quoted(&inert(text))),
                PartKind::FailedAttempt(text) => blocks.extend([Phrase::AttemptLabel.text(), fenced(text)]),
                PartKind::Reasoning(text) => blocks.extend([Phrase::ThinkingLabel.text(), fenced(text.trim())]),
                PartKind::Structured(value) => blocks.push(fenced(value.json().raw())),
                PartKind::Tool(tool) => {
                    blocks.extend([
                        Phrase::ToolLabel { tool: &escaped(&tool.name) }.text(),
                        fenced(tool.args.json().raw()),
                    ]);
                    blocks.extend(match &tool.state {
                        ToolState::Done { result } => {
                            vec![Phrase::ResultLabel.text(), fenced(&result.json().display())]
                        }
                        ToolState::Failed { error } => {
                            vec![Phrase::FailureLabel.text(), fenced(&error.json().display())]
                        }
                        ToolState::Rejected { .. } => vec![Phrase::CallRejected.text()],
                        _ => vec![Phrase::CallWithoutResult.text()],
                    });
                }
                PartKind::Lane(lane) => {
                    lane.iter().for_each(|member| self.write_run(*member, "###", blocks));
                    blocks.extend(
                        (self[run].parts.last() != Some(&id)).then(|| Phrase::Continued { title: &title }.text()),
                    );
                }
                PartKind::Media(media) => blocks.push(format!("{} {}", Phrase::FileLabel.text(), escaped(&media.name))),
                PartKind::Warning(text) => blocks.push(format!("{} {}", Phrase::WarningLabel.text(), escaped(text))),
                PartKind::Voice(_) | PartKind::Pause(_) | PartKind::Decision { .. } => {}
            }
        }
        blocks.extend(match &self[run].status {
            Status::Completed => None,
            Status::Failed(error) => Some(format!("{}\n\n{}", Phrase::RunFailedLabel.text(), fenced(error))),
            Status::Cancelled => Some(Phrase::RunStopped.text()),
            _ => Some(Phrase::RunUnfinished.text()),
        });
    }
}

/// What a model wrote stays inside a quotation, where no heading of its own can pass for a turn.
fn quoted(markdown: &str) -> String {
    let lines = markdown.replace("\r\n", "\n");
    lines.split(['\n', '\r']).map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}
