//! Images, sound, video and files.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use icondata_lu::{LuDownload, LuExternalLink, LuFile, LuFileAudio, LuFileVideo, LuImage};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::preview::{Previewed, preview};
use crate::agno::media::{Media, MediaKind, MediaSource};
use crate::browser::files::{ObjectUrl, download};
use crate::browser::on_demand::on_demand;
use crate::markdown::{host_of, is_safe_link};
use crate::state::SessionHandle;
use crate::ui::widgets::{Dialog, Form, Icon, IconButton, Spinner, pending};
use crate::words::figures::size;
use crate::words::t;

const SVG: &str = "image/svg+xml";

on_demand!(static PREVIEW: fn(Previewed, String, Arc<[u8]>) -> AnyView, in extras = preview);

/// `None` for a file that cannot be looked into.
pub fn file_preview(name: String, mime: &str, bytes: Arc<[u8]>) -> Option<AnyView> {
    let kind = Previewed::of(&name, mime, &bytes)?;
    Some(
        (move || PREVIEW.get().map_or_else(pending, |view| untrack(|| view(kind, name.clone(), bytes.clone()))))
            .into_any(),
    )
}

/// An SVG file is shown as a picture, where nothing in it runs or loads.
fn as_shown(media: Media) -> Media {
    let is_svg = media.mime.starts_with(SVG) || media.name.to_lowercase().ends_with(".svg");
    if is_svg { Media { kind: MediaKind::Image, mime: SVG.into(), ..media } } else { media }
}

/// An address for the bytes that lasts as long as the view that asks.
fn address_of(bytes: &[u8], mime: &str) -> Option<String> {
    // Unlike a blob's, this address has no origin to run in if it is opened.
    if mime == SVG {
        return Some(format!("data:{SVG};base64,{}", BASE64_STANDARD.encode(bytes)));
    }
    let url = ObjectUrl::new(bytes, mime)?;
    let address = url.as_str().to_owned();
    StoredValue::new_local(url);
    Some(address)
}

fn icon_of(kind: MediaKind) -> icondata_core::Icon {
    match kind {
        MediaKind::Image => LuImage,
        MediaKind::Audio => LuFileAudio,
        MediaKind::Video => LuFileVideo,
        MediaKind::File => LuFile,
    }
}

#[component]
pub fn Thumbnail(media: Media) -> impl IntoView {
    let media = as_shown(media);
    let is_broken = RwSignal::new(false);
    let picture = match (&media.source, media.kind) {
        (MediaSource::Bytes(bytes), MediaKind::Image) => address_of(bytes, &media.mime),
        _ => None,
    };
    move || match picture.clone().filter(|_| !is_broken.get()) {
        Some(src) => {
            view! { <img class="thumbnail" src=src alt="" on:error=move |_| is_broken.set(true) /> }.into_any()
        }
        None => view! {
            <span class="thumbnail">
                <Icon icon=icon_of(media.kind) />
            </span>
        }
        .into_any(),
    }
}

#[component]
pub fn MediaView(media: Media) -> impl IntoView {
    let Media { kind, name, mime, source, .. } = as_shown(media);
    let name = StoredValue::new(name);
    let mime = StoredValue::new(mime);
    let source = RwSignal::new(source);
    let trouble = RwSignal::new(None);
    let wants_remote = RwSignal::new(false);
    if let (MediaSource::Stored(key), Some(session)) = (source.get_untracked(), SessionHandle::find()) {
        let session = session.get();
        spawn_local(async move {
            let fetched = session.client.download(&session.target().media(&key)).await;
            trouble.try_set(fetched.as_ref().err().map(ToString::to_string));
            source.try_set(fetched.map_or(MediaSource::Missing, |bytes| MediaSource::Bytes(bytes.into())));
        });
    }
    let player = move || {
        let src = match source.get() {
            _ if kind == MediaKind::File || trouble.with(Option::is_some) => return None,
            MediaSource::Bytes(bytes) => address_of(&bytes, &mime.get_value())?,
            MediaSource::Url(url) if wants_remote.get() => url,
            _ => return None,
        };
        let fail = move |_| trouble.set(Some(t!(content.cannot_be_shown).to_owned()));
        Some(match kind {
            MediaKind::Audio => {
                view! { <audio controls src=src aria-label=name.get_value() on:error=fail></audio> }.into_any()
            }
            MediaKind::Video => {
                view! { <video controls src=src aria-label=name.get_value() on:error=fail></video> }.into_any()
            }
            _ => view! { <img src=src alt=name.get_value() referrerpolicy="no-referrer" on:error=fail /> }.into_any(),
        })
    };
    let is_previewed = RwSignal::new(false);
    let offer_preview = move |bytes: &[u8]| {
        let can_preview =
            kind == MediaKind::File && Previewed::of(&name.get_value(), &mime.get_value(), bytes).is_some();
        can_preview.then(|| {
            view! {
                <button
                    type="button"
                    class="quiet"
                    aria-haspopup="dialog"
                    aria-label=t!(data.preview_name, name = name.get_value())
                    on:click=move |_| is_previewed.set(true)
                >
                    {t!(data.preview)}
                </button>
            }
        })
    };
    let dialog = move || {
        let MediaSource::Bytes(bytes) = is_previewed.get().then(|| source.get())? else { return None };
        Some(view! {
            <Dialog title=name.get_value() form=Form::Wide on_close=move || is_previewed.set(false)>
                {file_preview(name.get_value(), &mime.get_value(), bytes)}
            </Dialog>
        })
    };
    let actions = move || {
        match source.get() {
            MediaSource::Bytes(bytes) => view! {
                <small>{size(bytes.len())}</small>
                {offer_preview(&bytes)}
                <IconButton
                    icon=LuDownload
                    label=t!(content.download_name, name = name.get_value())
                    on_click=move |_| download(&name.get_value(), &bytes)
                />
            }
            .into_any(),
            // Its address could carry data out, so nothing is fetched unasked.
            MediaSource::Url(url) if is_safe_link(&url) => {
                let host = host_of(&url).to_owned();
                let load = t!(content.load_from, host);
                view! {
                    <Show when=move || kind != MediaKind::File && !wants_remote.get()>
                        <button type="button" on:click=move |_| wants_remote.set(true)>
                            {load.clone()}
                        </button>
                    </Show>
                    <a
                        class="icon-button"
                        href=url
                        target="_blank"
                        rel="noopener noreferrer"
                        aria-label=t!(content.open_on, host)
                        title=t!(content.open_on, host)
                    >
                        <Icon icon=LuExternalLink />
                    </a>
                }
                .into_any()
            }
            MediaSource::Stored(_) if SessionHandle::find().is_some() => Spinner().into_any(),
            _ => view! { <small>{t!(content.not_sent)}</small> }.into_any(),
        }
    };
    view! {
        <figure class="media">
            {player} <figcaption class="row">
                <Icon icon=icon_of(kind) />
                <span class="cut">{name.get_value()}</span>
                <small>{trouble}</small>
                <span class="end row">{actions}</span>
            </figcaption>
        </figure>
        {dialog}
    }
}
