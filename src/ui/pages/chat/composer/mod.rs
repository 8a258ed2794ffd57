//! Where the user writes.

mod attachments;
mod options;

use icondata_lu::{LuArrowUp, LuPaperclip, LuSlidersHorizontal, LuSquare, LuX};
use leptos::html;
use leptos::prelude::*;

use crate::agno::entity::Kind;
use crate::agno::options::RunOptions;
use crate::browser::files;
use crate::browser::on_demand::on_demand;
use crate::model::Link;
use crate::state::{App, Catalog, Chat, Load, SessionHandle};
use crate::ui::widgets::{Folded, Icon, IconButton, Notice, Tone, aria, button, outage_notice, waiting};
use crate::ui::widgets::{MESSAGE_BOX, focus_composer};
use crate::words::t;

/// Safari ends a composition before the key that ended it, and marks that key with this code.
const IME_KEY_CODE: u32 = 229;

on_demand!(static ATTACHMENTS: fn(SessionHandle) -> AnyView, in extras = |session| view! { <attachments::Attachments session /> }.into_any());
on_demand!(static OPTIONS: fn(SessionHandle) -> AnyView, in extras = |session| view! { <options::Options session /> }.into_any());

#[component]
pub fn Composer(session: SessionHandle, options_open: RwSignal<bool>) -> impl IntoView {
    let app = App::get();
    let chat = Chat::get();
    let own = session.get();
    let text = RwSignal::from(own.draft.text.clone());
    let options = RwSignal::from(own.draft.options.clone());
    let running = RwSignal::from(own.running.clone());
    let problem = RwSignal::from(own.problem.clone());
    let staleness = RwSignal::from(own.staleness.clone());
    let is_unconfirmed = RwSignal::from(own.is_unconfirmed.clone());
    let reading = RwSignal::from(own.draft.reading.clone());
    let picker = NodeRef::<html::Input>::new();
    // On a touch screen the keyboard would cover what the user came to read.
    if window().match_media("(pointer: fine)").ok().flatten().is_some_and(|query| query.matches()) {
        Effect::new(focus_composer);
    }
    let entity = Memo::new(move |_| {
        session.get().load.track();
        session.get().entity()
    });
    let placeholder = move || {
        let name = app.catalog().and_then(|catalog| Some(catalog.entity(&entity.get())?.name.clone()));
        name.map_or(t!(chat.write_a_message).into(), |name| t!(chat.message_name, name))
    };
    let is_gone = Memo::new(move |_| {
        let is_missing = |catalog: std::sync::Arc<Catalog>| {
            catalog.gap(entity.get().kind).is_none() && catalog.entity(&entity.get()).is_none()
        };
        session.get().load.get() == Load::Ready && app.catalog().is_some_and(is_missing)
    });
    let outage = Memo::new(move |_| app.catalog()?.entity(&entity.get())?.outage.clone());
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() && event.key_code() != IME_KEY_CODE {
            event.prevent_default();
            session.get().send_draft();
        }
    };
    let on_paste = move |event: web_sys::ClipboardEvent| {
        // A spreadsheet copies its cells as text and as a picture. The text is what was meant.
        let data = event.clipboard_data().filter(|data| data.get_data("text/plain").is_ok_and(|text| text.is_empty()));
        let pasted = files::listed(data.and_then(|data| data.files()));
        if !pasted.is_empty() {
            event.prevent_default();
            session.get().attach(pasted);
        }
    };
    let on_pick = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        session.get().attach(files::listed(input.files()));
        input.set_value("");
    };
    let attached = RwSignal::from(own.draft.files.clone());
    let attachments = move || {
        let view = (!attached.with(Vec::is_empty)).then(|| ATTACHMENTS.get()).flatten();
        view.map(|view| view(session)).into_any()
    };
    let is_running = Memo::new(move |_| running.get().is_some());
    let is_unavailable = Memo::new(move |_| match running.get() {
        Some(turn) => chat.turn(turn, |turn| turn.link == Link::Stopping),
        None => !session.get().can_send() || text.with(|text| text.trim().is_empty()),
    });
    // One button for both, so that the focus stays. The second click of a double click must not stop the run.
    let act = move |event: web_sys::MouseEvent| match is_running.get() {
        true if event.detail() < 2 => session.get().runner().stop(),
        true => {}
        false => session.get().send_draft(),
    };
    view! {
        <div class="composer-frame column">
            {move || {
                problem
                    .get()
                    .map(|text| {
                        view! {
                            <Notice tone=Tone::Error>
                                <div class="row">
                                    <p>{text}</p>
                                    <span class="end">
                                        <IconButton
                                            icon=LuX
                                            label=t!(chat.dismiss)
                                            on_click=move |_| problem.set(None)
                                        />
                                    </span>
                                </div>
                            </Notice>
                        }
                    })
            }}
            {move || {
                staleness
                    .get()
                    .map(|why| {
                        view! {
                            <Notice tone=Tone::Warning>
                                <p>{t!(chat.out_of_date, why)}</p>
                                {button("", t!(common.try_again), move || session.get().reload())}
                            </Notice>
                        }
                    })
            }}
            {move || {
                is_unconfirmed
                    .get()
                    .then(|| view! { <Notice tone=Tone::Warning>{t!(chat.message_unconfirmed)}</Notice> })
            }} {move || is_gone.get().then(|| view! { <Notice tone=Tone::Warning>{t!(chat.entity_is_gone)}</Notice> })}
            {move || outage.get().map(|outage| outage_notice(&outage))} <div class="composer">
                <Folded open=options_open>{move || OPTIONS.get().map(|view| view(session)).into_any()}</Folded>
                {attachments}
                {move || (reading.get() > 0).then(|| waiting(t!(chat.reading_the_files)))}
                <div class="composer-row">
                    <textarea
                        id=MESSAGE_BOX
                        aria-label=t!(chat.message)
                        rows="1"
                        dir="auto"
                        placeholder=placeholder
                        prop:value=text
                        on:input=move |event| session.get().draft.set_text(event_target_value(&event))
                        on:keydown=on_key
                        on:paste=on_paste
                    ></textarea>
                    <span class="with-dot" class:set=move || options.with(|options| *options != RunOptions::default())>
                        <IconButton
                            icon=LuSlidersHorizontal
                            label=t!(chat.run_options)
                            expanded=Signal::derive(move || options_open.get())
                            on_click=move |_| options_open.set(!options_open.get())
                        />
                    </span>
                    <input
                        node_ref=picker
                        type="file"
                        multiple
                        hidden
                        aria-label=t!(chat.files_to_attach)
                        on:change=on_pick
                    />
                    <Show when=move || entity.with(|entity| entity.kind != Kind::Workflow)>
                        <IconButton
                            icon=LuPaperclip
                            label=t!(chat.attach_files)
                            on_click=move |_| _ = picker.get().map(|picker| picker.click())
                        />
                    </Show>
                    <button
                        type="button"
                        class="main send"
                        aria-disabled=aria(move || is_unavailable.get())
                        on:click=act
                    >
                        {move || view! { <Icon icon=if is_running.get() { LuSquare } else { LuArrowUp } /> }}
                        <span>{move || if is_running.get() { t!(chat.stop) } else { t!(chat.send) }}</span>
                    </button>
                </div>
            </div>
        </div>
    }
}
