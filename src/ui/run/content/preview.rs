//! A look at a file that can neither run in the app's origin nor fetch anything.

use std::sync::Arc;

use icondata_lu::{LuChevronLeft, LuChevronRight};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::value::{ValueView, raw_toggle};
use crate::browser::pdf::Pdf;
use crate::browser::sandbox;
use crate::json::JsonBuf;
use crate::ui::widgets::{IconButton, note, waiting};
use crate::words::t;

#[derive(Clone, Copy, PartialEq)]
pub enum Previewed {
    Pdf,
    Html,
    Text,
}

impl Previewed {
    pub fn of(name: &str, mime: &str, bytes: &[u8]) -> Option<Self> {
        let name = name.to_lowercase();
        if bytes.starts_with(b"%PDF-") {
            Some(Self::Pdf)
        } else if mime.starts_with("text/html") || name.ends_with(".html") || name.ends_with(".htm") {
            Some(Self::Html)
        } else {
            str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0')).then_some(Self::Text)
        }
    }
}

pub fn preview(kind: Previewed, name: String, bytes: Arc<[u8]>) -> AnyView {
    if kind == Previewed::Pdf {
        return pdf(name, bytes);
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let is_raw = RwSignal::new(false);
    let body = move || match kind {
        Previewed::Html if !is_raw.get() => page(&name, text.clone()),
        _ => view! { <ValueView value=JsonBuf::of(&text) is_raw /> }.into_any(),
    };
    view! {
        <div class="file-preview">
            <div class="row">
                <small>{(kind == Previewed::Html).then_some(t!(data.html_is_inert))}</small>
                <span class="end row">{raw_toggle(is_raw)}</span>
            </div>
            <div>{body}</div>
        </div>
    }
    .into_any()
}

fn page(name: &str, html: String) -> AnyView {
    view! {
        <iframe
            title=t!(data.preview_of, name)
            sandbox="allow-scripts"
            src=sandbox::address()
            on:load=move |event| sandbox::show(&event_target(&event), &html)
        ></iframe>
    }
    .into_any()
}

fn pdf(name: String, bytes: Arc<[u8]>) -> AnyView {
    let document = RwSignal::new_local(None::<Option<Pdf>>);
    spawn_local(async move { _ = document.try_set(Some(Pdf::open(&bytes).await)) });
    let total = Memo::new(move |_| document.with(|document| document.as_ref().map(|pdf| pdf.as_ref().map(Pdf::pages))));
    let number = RwSignal::new(1_u32);
    let canvas = NodeRef::<html::Canvas>::new();
    Effect::new(move |_| {
        document
            .with(|pdf| pdf.as_ref()?.as_ref().zip(canvas.get()).map(|(pdf, canvas)| pdf.draw(number.get(), &canvas)))
    });
    let view = move || match total.get() {
        None => waiting(t!(widgets.loading)),
        Some(None) => note(t!(content.cannot_be_shown)),
        Some(Some(total)) => {
            let step = move |icon, label: &'static str, by: i32| {
                let next = move || number.get().checked_add_signed(by).filter(|next| (1..=total).contains(next));
                view! {
                    <IconButton
                        icon
                        label
                        disabled=Signal::derive(move || next().is_none())
                        on_click=move |_| _ = next().map(|next| number.set(next))
                    />
                }
            };
            view! {
                <div class="file-preview">
                    <div class="row">
                        <small>{move || t!(data.page_of, number = number.get(), total)}</small>
                        <span class="end row">
                            {step(LuChevronLeft, t!(data.previous_page), -1)}
                            {step(LuChevronRight, t!(data.next_page), 1)}
                        </span>
                    </div>
                    <canvas node_ref=canvas role="img" aria-label=t!(data.preview_of, name)></canvas>
                </div>
            }
            .into_any()
        }
    };
    view.into_any()
}
