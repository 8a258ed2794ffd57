//! Long things on one line.

use leptos::prelude::*;

use crate::json::{JsonBuf, Shape};
use crate::markdown::{plain_text, terminal};
use crate::model::{Part, PartId, PartKind, Tool, ToolState};
use crate::state::Chat;
use crate::words::figures::clip;
use crate::words::t;

/// The end of a text, without its markup.
pub fn latest_words(text: &str, bytes: usize) -> String {
    let start = text.floor_char_boundary(text.len().saturating_sub(bytes));
    let tail = if start > 0 { text[start..].split_once(' ').map_or(&text[start..], |(_, rest)| rest) } else { text };
    // Three dots, since one character outside Latin-1 puts all the text on the browser's slower path.
    format!("{}{}", if start > 0 { "..." } else { "" }, without_cut_bold(&plain_text(tail)))
}

pub fn first_words(text: &str, chars: usize) -> String {
    without_cut_bold(&plain_text(&clip(text.trim_start(), chars)))
}

/// Marks whose partner was cut off. Those inside a word, as in `2**8`, stay.
fn without_cut_bold(text: &str) -> String {
    format!(" {text} ").replace(" **", " ").replace("** ", " ").trim().to_owned()
}

/// `city: "Oslo", days: 2`
pub fn one_line(value: &JsonBuf) -> String {
    let json = value.json();
    if json.shape() != Shape::Object {
        return clip(terminal::plain(&json.start(800)).trim(), 200);
    }
    let fields = json.fields();
    let pairs = fields.iter().take(8).map(|(key, value)| format!("{key}: {}", clip(value.raw(), 80)));
    clip(&pairs.collect::<Vec<_>>().join(", "), 200)
}

/// `name(arguments) → result`
pub fn call_line(tool: &Tool) -> String {
    let outcome = match &tool.state {
        ToolState::Done { result } => format!(" → {}", one_line(result)),
        ToolState::Failed { .. } => format!(" → {}", t!(content.call_failed)),
        _ => String::new(),
    };
    format!("{}({}){outcome}", tool.name, clip(&one_line(&tool.args), 40))
}

/// `part_words`, which stops following a text once that has grown past them.
pub fn opening_words(chat: Chat, id: PartId, chars: usize) -> Memo<String> {
    Memo::new(move |_| {
        let is_settled =
            chat.peek(|all| all[id].text().is_some_and(|text| text.trim_start().chars().nth(chars).is_some()));
        if is_settled {
            chat.peek(|all| part_words(&all[id], chars))
        } else {
            chat.part(id, |part| part_words(part, chars))
        }
    })
}

pub fn part_words(part: &Part, chars: usize) -> String {
    match &part.kind {
        PartKind::Text(text) | PartKind::Reasoning(text) | PartKind::Warning(text) => first_words(text, chars),
        PartKind::Structured(value) => one_line(value),
        PartKind::Tool(tool) => call_line(tool),
        PartKind::Media(media) => media.name.clone(),
        PartKind::Lane(_)
        | PartKind::Voice(_)
        | PartKind::Pause(_)
        | PartKind::Decision { .. }
        | PartKind::FailedAttempt(_) => String::new(),
    }
}
