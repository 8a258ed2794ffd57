//! One thing that a run produced, in a list and opened.

use icondata_lu::{
    LuBookOpen, LuBraces, LuDownload, LuFile, LuFileText, LuImage, LuLink, LuLocateFixed, LuTable, LuType,
};
use leptos::prelude::*;

use crate::agno::media::{MediaKind, MediaSource};
use crate::agno::source::Reference;
use crate::browser::files::download;
use crate::markdown::render;
use crate::model::views::{Artifact, ArtifactKind, Body};
use crate::state::{Chat, Focus};
use crate::ui::run::content::excerpt::{first_words, one_line};
use crate::ui::run::content::{Markdown, MediaView, Thumbnail, ValueView, file_preview, raw_toggle};
use crate::ui::run::process::RunName;
use crate::ui::run::turn::source_details;
use crate::ui::widgets::{CopyButton, Dialog, Form, Icon, IconButton, Paged, note};
use crate::words::figures::{clip, size};
use crate::words::t;

const MAX_MARKDOWN_BYTES: usize = 200_000;

#[component]
pub fn ArtifactList(artifacts: Memo<Vec<Artifact>>) -> impl IntoView {
    view! {
        <Paged items=artifacts page=20 item=|artifact| view! { <ArtifactCard artifact /> }.into_any() />
        <Show when=move || { artifacts.with(Vec::is_empty) }>{note(t!(panel.no_artifacts_yet))}</Show>
    }
}

fn describe(kind: ArtifactKind) -> (&'static str, icondata_core::Icon) {
    match kind {
        ArtifactKind::Text => (t!(panel.text), LuType),
        ArtifactKind::Markdown => (t!(panel.markdown), LuFileText),
        ArtifactKind::Json => ("JSON", LuBraces),
        ArtifactKind::Table => (t!(panel.table), LuTable),
        ArtifactKind::Source => (t!(sources.source), LuBookOpen),
        ArtifactKind::File => (t!(panel.file), LuFile),
        ArtifactKind::Image => (t!(panel.image), LuImage),
        ArtifactKind::Link => (t!(panel.link), LuLink),
    }
}

#[component]
fn ArtifactCard(artifact: Artifact) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let (title, kind, body) = chat.peek(|all| all.open_artifact(artifact));
    let (label, icon) = describe(kind);
    let turn = chat.peek(|all| all[artifact.producer].turn);
    let is_incomplete = Memo::new(move |_| chat.outline(turn, |all| all.is_incomplete(artifact)));
    let preview = preview(kind, &body);
    let actions = actions(kind, &body, &title);
    let is_large = RwSignal::new(false);
    let title = StoredValue::new(title);
    let body = StoredValue::new(body);
    view! {
        <article class="artifact" aria-label=title.get_value()>
            <button type="button" class="artifact-body" aria-haspopup="dialog" on:click=move |_| is_large.set(true)>
                <span class="hidden">{t!(panel.open)}" "</span>
                <span class="row">
                    <Icon icon />
                    <b class="cut">{title.get_value()}</b>
                    <small>{label}</small>
                    <Show when=move || is_incomplete.get()>
                        <span class="tag input end">{t!(panel.incomplete)}</span>
                    </Show>
                </span>
                {preview}
            </button>
            <div class="row">
                <button
                    type="button"
                    class="quiet producer"
                    title=t!(panel.go_to_its_step)
                    on:click=move |_| focus.go_to(artifact.producer, artifact.part())
                >
                    <Icon icon=LuLocateFixed />
                    <span class="cut">
                        <RunName run=artifact.producer />
                    </span>
                </button>
                <span class="end row">{actions}</span>
            </div>
            <Show when=move || is_large.get()>
                <Dialog title=title.get_value() form=Form::Wide on_close=move || is_large.set(false)>
                    {large(kind, body.get_value())}
                </Dialog>
            </Show>
        </article>
    }
}

fn preview(kind: ArtifactKind, body: &Body) -> AnyView {
    let lines = |class, text: String| {
        view! {
            <span class=class dir="auto">
                {text}
            </span>
        }
        .into_any()
    };
    match body {
        Body::Value(value) if kind == ArtifactKind::Markdown => {
            lines("clamp", first_words(&value.json().start(800), 200))
        }
        Body::Value(value) => lines(if kind == ArtifactKind::Json { "clamp mono" } else { "clamp" }, one_line(value)),
        Body::Link(Reference { url, excerpt, .. }) => {
            lines("clamp", clip(url.as_ref().or(excerpt.as_ref()).map_or("", |text| text), 200))
        }
        Body::Media(media) => match &media.source {
            MediaSource::Bytes(_) if kind == ArtifactKind::Image => {
                view! { <Thumbnail media=media.clone() /> }.into_any()
            }
            MediaSource::Bytes(bytes) => match media.text() {
                Some(text) => lines("clamp mono verbatim", clip(text, 200)),
                None => lines("clamp", format!("{} · {}", media.mime, size(bytes.len()))),
            },
            MediaSource::Url(url) => lines("clamp", clip(url, 200)),
            MediaSource::Stored(_) | MediaSource::Missing => lines("clamp", media.mime.clone()),
        },
    }
}

pub(super) fn actions(kind: ArtifactKind, body: &Body, title: &str) -> AnyView {
    let copy = |text: Callback<(), String>| view! { <CopyButton label=t!(panel.copy_title, title) text /> };
    let save = |save: Callback<()>| view! { <IconButton icon=LuDownload label=t!(panel.download_title, title) on_click=move |_| save.run(()) /> };
    match body.clone() {
        Body::Value(value) => {
            let copied = value.clone();
            let stem = title.to_owned();
            let write = move |()| {
                let (extension, text) = kind.file_of(&value);
                download(&format!("{stem}.{extension}"), text.as_bytes());
            };
            (copy(Callback::new(move |()| copied.json().display())), save(Callback::new(write))).into_any()
        }
        Body::Link(Reference { url, excerpt, title, .. }) => {
            let text = url.or(excerpt).unwrap_or(title);
            copy(Callback::new(move |()| text.clone())).into_any()
        }
        Body::Media(media) => match media.source {
            MediaSource::Bytes(bytes) => save(Callback::new(move |()| download(&media.name, &bytes))).into_any(),
            MediaSource::Url(url) => copy(Callback::new(move |()| url.clone())).into_any(),
            MediaSource::Stored(_) | MediaSource::Missing => ().into_any(),
        },
    }
}

fn large(kind: ArtifactKind, body: Body) -> AnyView {
    match body {
        Body::Value(value) => {
            let is_raw = RwSignal::new(false);
            let is_prose = kind == ArtifactKind::Markdown && value.json().raw().len() < MAX_MARKDOWN_BYTES;
            let shown = move || match is_prose && !is_raw.get() {
                true => view! { <Markdown nodes=render(&value.json().text()) /> }.into_any(),
                false => view! { <ValueView value=value.clone() is_raw /> }.into_any(),
            };
            view! {
                <div class="file-preview">
                    <span class="end row">{raw_toggle(is_raw)}</span>
                    <div>{shown}</div>
                </div>
            }
            .into_any()
        }
        Body::Media(media) => {
            let preview = match &media.source {
                MediaSource::Bytes(bytes) if media.kind == MediaKind::File && !media.name.ends_with(".svg") => {
                    file_preview(media.name.clone(), &media.mime, bytes.clone())
                }
                _ => None,
            };
            preview.unwrap_or_else(|| view! { <MediaView media /> }.into_any())
        }
        Body::Link(reference) => source_details(reference),
    }
}
