//! Finds text in a whole conversation, whatever is on the page.

use crate::model::{Conversation, PartId, PartKind, RunId, Status};

/// Characters on each side of a match.
const CONTEXT: usize = 40;

/// The first match in a message, a task, an error or a part.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub run: RunId,
    pub part: Option<PartId>,
    /// What comes before the match, the match, and what comes after.
    pub excerpt: [String; 3],
}

/// Each character becomes one, so that positions in characters hold in the original.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.chars().flat_map(|c| c.to_lowercase().next()).collect()
    }
}

fn excerpt(text: &str, wanted: &str) -> Option<[String; 3]> {
    let lower = folded(text);
    let at = lower[..lower.find(wanted)?].chars().count();
    let mut chars = text.chars().skip(at.saturating_sub(CONTEXT));
    Some([at.min(CONTEXT), wanted.chars().count(), CONTEXT * 2].map(|count| chars.by_ref().take(count).collect()))
}

impl Conversation {
    pub fn find(&self, typed: &str) -> Vec<Hit> {
        let wanted = folded(typed.trim());
        let mut hits = Vec::new();
        let mut look =
            |run, part, text: &str| hits.extend(excerpt(text, &wanted).map(|excerpt| Hit { run, part, excerpt }));
        for &turn in self.turns().iter().filter(|_| !typed.trim().is_empty()) {
            look(self[turn].root, None, &self[turn].prompt);
            for run in self.subtree(self[turn].root) {
                look(run, None, self[run].task.as_deref().unwrap_or_default());
                for (id, part) in self.parts(run) {
                    match &part.kind {
                        PartKind::Text(text)
                        | PartKind::Reasoning(text)
                        | PartKind::FailedAttempt(text)
                        | PartKind::Warning(text) => look(run, Some(id), text),
                        PartKind::Structured(value) => look(run, Some(id), value.json().raw()),
                        PartKind::Media(media) => look(run, Some(id), &media.name),
                        PartKind::Tool(tool) => {
                            let result = tool.state.outcome().map(|value| value.json().display()).unwrap_or_default();
                            look(run, Some(id), &[&tool.name, tool.args.json().raw(), &result].join(" "));
                        }
                        PartKind::Lane(_) | PartKind::Voice(_) | PartKind::Pause(_) | PartKind::Decision { .. } => {}
                    }
                }
                if let Status::Failed(error) = &self[run].status {
                    look(run, None, error);
                }
            }
        }
        hits
    }
}
