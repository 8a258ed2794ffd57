//! Markdown on the page, whole or as it grows.

use gloo_timers::callback::Timeout;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement, MouseEvent};

use crate::browser::clipboard;
use crate::browser::clock::Sleep;
use crate::browser::markup::Markup;
use crate::markdown::{Edit, Node, Patch, Stream};
use crate::model::{PartId, RunId};
use crate::state::Chat;
use crate::words::t;

/// More than the time between two updates of streaming text.
const CATCH_UP_MS: u32 = 60;

/// `patches` gives the edits that are due, and runs again when something that it read changes.
fn patched(cited: Option<Memo<(RunId, usize)>>, mut patches: impl FnMut() -> Vec<Patch> + 'static) -> impl IntoView {
    let root = NodeRef::<html::Div>::new();
    let mut markup = None;
    Effect::new(move |_| {
        let root = root.get()?;
        markup.get_or_insert_with(|| Markup::new(root.into())).apply(patches());
        Some(())
    });
    view! {
        <div
            node_ref=root
            class="markdown"
            on:click=move |event| _ = act_on(&event, cited.map(|cited| cited.get().0))
        ></div>
    }
}

#[component]
pub fn Markdown(mut nodes: Vec<Node>) -> impl IntoView {
    patched(None, move || {
        vec![Patch { path: Vec::new(), edit: Edit::Splice { keep: 0, nodes: std::mem::take(&mut nodes) } }]
    })
}

/// The text of a part, as it is written.
#[component]
pub fn GrowingMarkdown(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let mut stream = Stream::default();
    let reminder = ArcTrigger::new();
    let mut timer = None;
    let run = chat.peek(|all| all[part].run);
    let cited = Memo::new(move |_| chat.branch(run, |all| all.numbered_sources(run)));
    patched(Some(cited), move || {
        reminder.track();
        let mut patches = Vec::from_iter(stream.cite(cited.get().1));
        patches.extend(chat.part(part, |part| stream.update(part.text().unwrap_or_default(), part.span.end.is_some())));
        // Replacing the timer cancels the last one, so this fires only once the text has stopped coming.
        let reminder = reminder.clone();
        drop(std::mem::replace(
            &mut timer,
            stream.is_behind().then(|| Timeout::new(CATCH_UP_MS, move || reminder.notify())),
        ));
        patches
    })
}

/// The buttons inside rendered markdown have no listeners of their own.
fn act_on(event: &MouseEvent, cited: Option<RunId>) -> Option<()> {
    let button = event_target::<Element>(event).closest("button").ok()??;
    if let Some(number) = button.get_attribute("data-cites") {
        let source = document().query_selector(&format!("[data-source='{}-{number}']", cited?.number())).ok()??;
        source.set_attribute("open", "").ok()?;
        return source.first_element_child()?.unchecked_into::<HtmlElement>().focus().ok();
    }
    if let Some(was_pressed) = button.get_attribute("aria-pressed") {
        return button.set_attribute("aria-pressed", if was_pressed == "true" { "false" } else { "true" }).ok();
    }
    if let Some(address) = button.get_attribute("data-src") {
        event.prevent_default();
        let image = document().create_element("img").ok()?;
        image.set_attribute("referrerpolicy", "no-referrer").ok()?;
        image.set_attribute("alt", &button.get_attribute("data-alt")?).ok()?;
        image.set_attribute("src", &address).ok()?;
        return button.replace_with_with_node_1(&image).ok();
    }
    let code = button.closest(".code").ok()??.query_selector("code").ok()??.text_content()?;
    spawn_local(async move {
        // Pasted into a shell, a final line break would run the command.
        let is_copied = clipboard::copy(code.strip_suffix('\n').unwrap_or(&code).to_owned()).await;
        button.set_text_content(Some(if is_copied { t!(common.copied) } else { t!(common.not_copied) }));
        Sleep::new(1_500).await;
        button.set_text_content(Some(t!(common.copy)));
    });
    Some(())
}
