//! Images, sound, video, files and sources that come with a run.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::voice;
use crate::json::{Fields, JsonBuf, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MediaKind {
    Image,
    Audio,
    Video,
    File,
}

impl MediaKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Audio => "audio",
            Self::Video => "video",
            Self::File => "file",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum MediaSource {
    Bytes(Arc<[u8]>),
    Url(String),
    /// The key of an item in the server's media storage.
    Stored(String),
    /// Only on the server's disk, or not kept at all.
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Media {
    pub kind: MediaKind,
    pub id: Option<String>,
    pub name: String,
    pub mime: String,
    pub source: MediaSource,
}

impl Media {
    pub fn all_in(fields: &Fields) -> Vec<Self> {
        use MediaKind::{Audio, File, Image, Video};
        let mut found = Vec::new();
        for (key, value) in fields.iter() {
            let kind = match key {
                "image" | "images" => Image,
                "response_audio" if voice::is_raw(&value.fields()) => continue,
                "audio" | "audios" | "response_audio" => Audio,
                "videos" => Video,
                "files" => File,
                _ => continue,
            };
            match value.shape() {
                Shape::Object => found.push(Self::read(kind, &value.fields())),
                _ => found.extend(value.objects().map(|item| Self::read(kind, &item))),
            }
        }
        found
    }

    fn read(kind: MediaKind, fields: &Fields) -> Self {
        let format = fields.get("format").some_text();
        let stated = fields.get("mime_type").some_text();
        let source = if let Some(content) = fields.get("content").some_text() {
            MediaSource::Bytes(decode(content, stated.as_deref().unwrap_or_default()).into())
        } else if let Some(key) = fields.get("media_reference").get("storage_key").some_text() {
            MediaSource::Stored(key)
        } else {
            fields.get("url").some_text().map_or(MediaSource::Missing, MediaSource::Url)
        };
        let found = if let MediaSource::Bytes(bytes) = &source { infer::get(bytes) } else { None };
        let mime = stated.or(found.map(|found| found.mime_type().into())).unwrap_or_else(|| match (kind, &format) {
            (MediaKind::File, _) => "application/octet-stream".into(),
            (_, Some(format)) => format!("{}/{format}", kind.name()),
            (_, None) => format!("{}/*", kind.name()),
        });
        let given = fields.first_text(&["filename", "name"]).or(fields.get("metadata").get("filename").some_text());
        let mut name = given.unwrap_or_else(|| kind.name().into());
        let extension = format.as_deref().or(found.map(|found| found.extension())).or(extension_of(&mime));
        // A file such as a Makefile has none, and its name is the user's.
        let lacks_extension = !name.contains('.') && (name == kind.name() || !mime.starts_with("text/"));
        if let Some(extension) = extension.filter(|_| lacks_extension) {
            name = format!("{name}.{extension}");
        }
        Self { kind, id: fields.get("id").some_text(), name, mime, source }
    }

    /// A list of attachments, as AgentOS stores one.
    pub fn to_json(all: &[Self]) -> JsonBuf {
        let write = |media: &Self| {
            let source = match &media.source {
                MediaSource::Bytes(bytes)
                    if media.mime.starts_with("text/")
                        && let Ok(text) = str::from_utf8(bytes) =>
                {
                    ("content", text.into())
                }
                MediaSource::Bytes(bytes) => ("content", BASE64_STANDARD.encode(bytes)),
                MediaSource::Url(url) => ("url", url.clone()),
                MediaSource::Stored(_) | MediaSource::Missing => ("content", String::new()),
            };
            let texts = [("filename", media.name.clone()), ("mime_type", media.mime.clone()), source];
            JsonBuf::record(&texts.map(|(key, text)| (key, JsonBuf::of(&text))))
        };
        use MediaKind::{Audio, File, Image, Video};
        let kinds = [("images", Image), ("videos", Video), ("audios", Audio), ("files", File)];
        JsonBuf::record(
            &kinds.map(|(key, kind)| (key, JsonBuf::array(all.iter().filter(|one| one.kind == kind).map(write)))),
        )
    }

    /// The content of a file that is text.
    pub fn text(&self) -> Option<&str> {
        let MediaSource::Bytes(bytes) = &self.source else { return None };
        std::str::from_utf8(bytes).ok().filter(|text| self.kind == MediaKind::File && !text.contains('\0'))
    }

    /// The server repeats an item on the tool call, on the run and on the team.
    pub fn is_same(&self, other: &Self) -> bool {
        if self.id.is_some() { self.id == other.id } else { self == other }
    }
}

/// Nothing says whether `content` is base64. A file made from a string is not, nor is a text file in UTF-8.
fn decode(content: String, mime: &str) -> Vec<u8> {
    let is_other_text = |bytes: &[u8]| {
        let has_no_controls = bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
        let has_breaks = bytes.iter().any(|byte| b" \n,;".contains(byte));
        let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        str::from_utf8(bytes).is_err() && (is_utf16 || (has_no_controls && has_breaks))
    };
    match BASE64_STANDARD.decode(&content) {
        Ok(bytes) if !mime.starts_with("text/") || is_other_text(&bytes) => bytes,
        _ => content.into_bytes(),
    }
}

fn extension_of(mime: &str) -> Option<&str> {
    match mime.split(['/', '+', ';']).nth(1)? {
        "plain" => Some("txt"),
        "markdown" => Some("md"),
        subtype => Some(subtype).filter(|subtype| subtype.chars().all(char::is_alphanumeric)),
    }
}
