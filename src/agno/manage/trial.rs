//! Calling a server's tool by hand.

use crate::agno::media::Media;
use crate::agno::routes::{Call, Method, call, json};
use crate::json::{Fields, JsonBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct ToolOutcome {
    pub result: JsonBuf,
    pub has_failed: bool,
    pub seconds: f64,
    pub media: Vec<Media>,
}

pub fn call_tool(server: &str, tool: &str, arguments: JsonBuf) -> Call {
    let body = [("tool", JsonBuf::of(tool)), ("arguments", arguments)];
    call(Method::Post, &["runlane", "servers", server, "call"], json(&body))
}

impl ToolOutcome {
    pub fn parse(body: &str) -> Option<Self> {
        let fields = Fields::parse(body)?;
        Some(Self {
            result: fields.get("result").present()?.into(),
            has_failed: fields.get("failed").is_true(),
            seconds: fields.get("seconds").number().unwrap_or(0.0),
            media: Media::all_in(&fields),
        })
    }
}
