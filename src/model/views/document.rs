//! A conversation as a Markdown document.

use crate::markdown::{escaped, fenced, inert};
use crate::model::{Conversation, PartKind, RunId, Status, ToolState};

impl Conversation {
    pub fn to_markdown(&self) -> String {
        let mut blocks = Vec::new();
        for &turn in self.turns() {
            blocks.extend(["## You".into(), fenced(&self[turn].prompt)]);
            self.write_run(self[turn].root, "##", &mut blocks);
        }
        blocks.join("\n\n") + "\n"
    }

    fn write_run(&self, run: RunId, heading: &str, blocks: &mut Vec<String>) {
        let path: Vec<_> = self.lineage(run).map(|run| escaped(&self[run].name)).collect();
        let title = format!("{heading} {}", path.into_iter().rev().collect::<Vec<_>>().join(" → "));
        blocks.push(title.clone());
        blocks.extend(self[run].task.iter().map(|task| format!("Task:\n\n{}", fenced(task))));
        for (id, part) in self.parts(run) {
            match &part.kind {
                PartKind::Text(text) => blocks.push(inert(text)),
                PartKind::Reasoning(text) => blocks.extend(["Thinking:".into(), fenced(text.trim())]),
                PartKind::Structured(value) => blocks.push(fenced(value.json().raw())),
                PartKind::Tool(tool) => {
                    blocks.extend([format!("Tool {}:", escaped(&tool.name)), fenced(tool.args.json().raw())]);
                    blocks.extend(match &tool.state {
                        ToolState::Done { result } => vec!["Result:".into(), fenced(&result.json().display())],
                        ToolState::Failed { error } => vec!["It failed:".into(), fenced(&error.json().display())],
                        ToolState::Rejected { .. } => vec!["It was rejected.".into()],
                        _ => vec!["It has no result.".into()],
                    });
                }
                PartKind::Lane(lane) => {
                    lane.iter().for_each(|member| self.write_run(*member, "###", blocks));
                    blocks.extend((self[run].parts.last() != Some(&id)).then(|| format!("{title}, continued")));
                }
                PartKind::Media(media) => blocks.push(format!("File: {}", escaped(&media.name))),
                PartKind::Warning(text) => blocks.push(format!("Warning: {}", escaped(text))),
                PartKind::Pause(_) | PartKind::Decision { .. } => {}
            }
        }
        blocks.extend(match &self[run].status {
            Status::Completed => None,
            Status::Failed(error) => Some(format!("The run failed:\n\n{}", fenced(error))),
            Status::Cancelled => Some("The run was stopped.".into()),
            _ => Some("The run had not finished.".into()),
        });
    }
}
