//! What a run produced: results of tools, members' replies, media and sources.

use super::timeline::THINKING_TOOLS;
use crate::agno::media::{Media, MediaKind};
use crate::agno::source::Reference;
use crate::json::{JsonBuf, Shape};
use crate::markdown::{Content, as_json, detect, is_safe_link};
use crate::model::{Conversation, PartId, PartKind, RunId, ToolState};
use crate::phrase::Phrase;
use crate::rows::Rows;

/// The kind of a larger result is told from its start, without decoding the rest.
const DETECTED_BYTES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Artifact {
    pub producer: RunId,
    pub source: ArtifactSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArtifactSource {
    Part(PartId),
    /// One of the producer's references.
    Reference(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArtifactKind {
    Text,
    Markdown,
    Json,
    Table,
    File,
    Image,
    Link,
    Source,
}

#[derive(Clone, Debug)]
pub enum Body {
    Value(JsonBuf),
    Media(Media),
    Link(Reference),
}

impl ArtifactKind {
    /// The extension and text of a file that holds `value`. A Python literal is written as the JSON that it shows as.
    pub fn file_of(self, value: &JsonBuf) -> (&'static str, String) {
        let text = value.json().display();
        match self {
            Self::Json if value.json().shape() != Shape::String => ("json", value.json().raw().to_owned()),
            Self::Json | Self::Table if let Some(json) = as_json(&text) => {
                ("json", if json.json().has_bare_values() { text } else { json.json().raw().to_owned() })
            }
            Self::Markdown => ("md", text),
            _ => ("txt", text),
        }
    }
}

impl Artifact {
    pub fn part(self) -> Option<PartId> {
        if let ArtifactSource::Part(part) = self.source { Some(part) } else { None }
    }
}

impl Conversation {
    /// Files come first, and then sources. The answer of `top` is none, whoever else said it.
    pub fn artifacts(&self, top: RunId) -> Vec<Artifact> {
        let answer = self.conclusion(top).map(|part| &self[part].kind);
        let is_answer = |kind: &PartKind| match (kind, answer) {
            (PartKind::Text(text), Some(PartKind::Text(answer))) => text.trim() == answer.trim(),
            (PartKind::Structured(value), Some(PartKind::Structured(answer))) => value == answer,
            _ => false,
        };
        let mut media: Vec<&Media> = Vec::new();
        let mut found = Vec::new();
        for id in self.all_parts(top) {
            let part = &self[id];
            let run = &self[self[id].run];
            let is_artifact = match &part.kind {
                PartKind::Tool(tool) if tool.is_chore || THINKING_TOOLS.contains(&tool.name.as_str()) => false,
                kind if is_answer(kind) => false,
                PartKind::Text(_) if run.is_relayed && part.run != top => false,
                PartKind::Voice(_) => part.span.end.is_some() && self[top].voice.is_none_or(|own| own == id),
                PartKind::Tool(tool) => tool.has_started && matches!(tool.state, ToolState::Done { .. }),
                PartKind::Text(_) => run.status.has_ended() && self.conclusion(part.run) == Some(id),
                PartKind::Structured(_) => true,
                // A team shows its members' media again with its answer.
                PartKind::Media(item) if media.iter().all(|known| !known.is_same(item)) => {
                    media.push(item);
                    true
                }
                _ => false,
            };
            found.extend(is_artifact.then_some(Artifact { producer: part.run, source: ArtifactSource::Part(id) }));
        }
        let references = |producer: RunId| {
            (0..self[producer].references.len())
                .map(move |at| Artifact { producer, source: ArtifactSource::Reference(at) })
        };
        found.extend(self.subtree(top).into_iter().flat_map(references));
        found.sort_by_key(|artifact| match artifact.part().map(|part| &self[part].kind) {
            Some(PartKind::Media(_) | PartKind::Voice(_)) => 0,
            None => 1,
            Some(_) => 2,
        });
        found
    }

    /// Whether its producer, or a run around that, did not get to finish.
    pub fn is_incomplete(&self, artifact: Artifact) -> bool {
        self.lineage(artifact.producer).any(|run| self[run].status.is_cut_short())
    }

    /// Its title, its kind and what it holds.
    pub fn open_artifact(&self, artifact: Artifact) -> (String, ArtifactKind, Body) {
        let part = match artifact.source {
            ArtifactSource::Reference(at) => {
                let reference = self[artifact.producer].references.get(at).cloned().unwrap_or_default();
                return (reference.title.clone(), ArtifactKind::Source, Body::Link(reference));
            }
            ArtifactSource::Part(part) => &self[part],
        };
        let (title, value) = match &part.kind {
            PartKind::Media(media) => {
                let kind = if media.kind == MediaKind::Image { ArtifactKind::Image } else { ArtifactKind::File };
                return (media.name.clone(), kind, Body::Media(media.clone()));
            }
            PartKind::Voice(sound) => {
                let media = sound.to_media();
                return (media.name.clone(), ArtifactKind::File, Body::Media(media));
            }
            PartKind::Structured(value) => (Phrase::StructuredOutput.text(), value.clone()),
            PartKind::Tool(tool) => match &tool.state {
                ToolState::Done { result } => (tool.name.clone(), result.clone()),
                _ => (tool.name.clone(), JsonBuf::default()),
            },
            _ => (Phrase::Reply.text(), JsonBuf::of(part.text().unwrap_or_default())),
        };
        let start = value.json().start(DETECTED_BYTES);
        let is_cut = value.json().raw().len() > DETECTED_BYTES;
        let whole_lines = start.rsplit_once('\n').filter(|_| is_cut).map_or(&*start, |(lines, _)| lines);
        let kind = match detect(whole_lines) {
            _ if matches!(part.kind, PartKind::Text(_)) => ArtifactKind::Markdown,
            Content::Json(json) if Rows::of_json(json.json()).is_some() => ArtifactKind::Table,
            _ if value.json().shape() != Shape::String => ArtifactKind::Json,
            _ if is_safe_link(&start) && !start.trim_end().contains(char::is_whitespace) && start.len() < 2_000 => {
                let link = Reference { url: Some(start.trim_end().into()), ..Reference::default() };
                return (title, ArtifactKind::Link, Body::Link(link));
            }
            Content::Json(_) => ArtifactKind::Json,
            _ if is_cut && start.starts_with(['{', '[']) => ArtifactKind::Json,
            Content::Markdown => ArtifactKind::Markdown,
            Content::Rows(_) => ArtifactKind::Table,
            Content::Code | Content::Diff | Content::Terminal | Content::Plain => ArtifactKind::Text,
        };
        (title, kind, Body::Value(value))
    }
}
