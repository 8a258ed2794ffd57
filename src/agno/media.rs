//! Images, sound, video, files and sources that come with a run.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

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
        let mime = fields.get("mime_type").some_text().unwrap_or_else(|| match (kind, &format) {
            (MediaKind::File, _) => "application/octet-stream".into(),
            (_, Some(format)) => format!("{}/{format}", kind.name()),
            (_, None) => format!("{}/*", kind.name()),
        });
        let source = if let Some(content) = fields.get("content").some_text() {
            // Nothing says which it is: text files come as text, and so does a file made from a string.
            let decoded = if mime.starts_with("text/") { None } else { BASE64_STANDARD.decode(&content).ok() };
            MediaSource::Bytes(decoded.unwrap_or_else(|| content.into_bytes()).into())
        } else if let Some(key) = fields.get("media_reference").get("storage_key").some_text() {
            MediaSource::Stored(key)
        } else {
            fields.get("url").some_text().map_or(MediaSource::Missing, MediaSource::Url)
        };
        let name = fields.first_text(&["filename", "name"]).unwrap_or_else(|| {
            let subtype =
                mime.split(['/', '+', ';']).nth(1).filter(|subtype| subtype.chars().all(char::is_alphanumeric));
            match format.as_deref().or(subtype) {
                Some(extension) => format!("{}.{extension}", kind.name()),
                None => kind.name().into(),
            }
        });
        Self { kind, id: fields.get("id").some_text(), name, mime, source }
    }

    /// A list of attachments, as AgentOS stores one.
    pub fn to_json(all: &[Self]) -> JsonBuf {
        let write = |media: &Self| {
            let source = match &media.source {
                MediaSource::Bytes(bytes) if media.mime.starts_with("text/") => {
                    ("content", String::from_utf8_lossy(bytes).into())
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

/// A citation, or a passage from a knowledge base.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub title: String,
    pub url: Option<String>,
    pub excerpt: Option<String>,
}

impl Reference {
    pub(super) fn all_in(fields: &Fields) -> Vec<Self> {
        let citations = fields.get("citations").fields();
        let cited = citations.get("urls").items().into_iter().chain(citations.get("documents").items());
        let retrieved = fields.get("references").objects().flat_map(|search| search.get("references").items());
        let read = |item: crate::json::Json| {
            let fields = item.fields();
            let url = fields.get("url").some_text().or_else(|| fields.get("meta_data").get("url").some_text());
            let title = fields.first_text(&["title", "document_title", "name", "file_name"]).or_else(|| url.clone());
            let excerpt = fields.first_text(&["cited_text", "content"]).or_else(|| item.some_text());
            Self { title: title.unwrap_or_else(|| "Reference".into()), url, excerpt }
        };
        cited.chain(retrieved).map(read).collect()
    }
}
