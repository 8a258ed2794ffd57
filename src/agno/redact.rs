//! Takes system prompts and the user's attachments out of wire data, wherever the server repeats them.

use crate::json::{Fields, Json, JsonBuf, Shape};

/// What is nested deeper is dropped, since it cannot be checked.
const MAX_DEPTH: usize = 128;
/// These hold what models and tools wrote, which may use any key.
const OPAQUE: [&str; 5] = ["content", "tool_args", "result", "session_state", "input_content"];
const INPUTS: [&str; 4] = ["input_media", "input", "run_input", "step_input"];
const MEDIA: [&str; 5] = ["images", "videos", "audio", "audios", "files"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Included {
    pub system_prompts: bool,
    pub attachments: bool,
}

impl Included {
    pub const ALL: Self = Self { system_prompts: true, attachments: true };

    pub fn keep_of(self, value: Json) -> JsonBuf {
        // Most events are deltas, which have none of these keys.
        let may_hold = || ["\"role\"", "input"].iter().any(|key| value.raw().contains(key));
        if self == Self::ALL || !may_hold() { value.into() } else { self.rewrite(value, false, 0) }
    }

    fn rewrite(self, value: Json, is_input: bool, depth: usize) -> JsonBuf {
        let is_system = |item: &Json| matches!(item.get("role").text().as_str(), "system" | "developer");
        match value.shape() {
            _ if depth > MAX_DEPTH => JsonBuf::default(),
            Shape::Array => {
                let kept = value.items().into_iter().filter(|item| self.system_prompts || !is_system(item));
                JsonBuf::array(kept.map(|item| self.rewrite(item, false, depth + 1)))
            }
            Shape::Object => self.rewrite_object(&value.fields(), is_input, depth),
            _ => value.into(),
        }
    }

    fn rewrite_object(self, fields: &Fields, is_input: bool, depth: usize) -> JsonBuf {
        let drops_media = !self.attachments && (is_input || fields.text("role") == "user");
        let kept = fields.iter().filter(|(key, _)| !(drops_media && MEDIA.contains(key)));
        let rewrite = |key, value: Json| match OPAQUE.contains(&key) {
            true => value.into(),
            false => self.rewrite(value, INPUTS.contains(&key), depth + 1),
        };
        JsonBuf::record(&kept.map(|(key, value)| (key, rewrite(key, value))).collect::<Vec<_>>())
    }
}
