//! Where the user writes.

mod attachments;
mod form;
mod options;
mod voice;

use icondata_lu::{LuArrowUp, LuCircleStop, LuMic, LuPaperclip, LuSlidersHorizontal, LuSquare, LuX};
use leptos::html;
use leptos::prelude::*;

use self::form::{Gate, Schema};
use crate::agno::entity::Kind;
use crate::agno::options::RunOptions;
use crate::browser::files;
use crate::browser::on_demand::on_demand;
use crate::browser::viewport::use_media_query;
use crate::model::Link;
use crate::state::{App, Catalog, Chat, Load, SessionHandle};
use crate::ui::run::process::Directory;
use crate::ui::widgets::{Folded, Icon, IconButton, Notice, Tone, aria, button, outage_notice, waiting};
use crate::ui::widgets::{MESSAGE_BOX, focus_composer};
use crate::words::t;

/// Safari ends a composition before the key that ended it, and marks that key with this code.
const IME_KEY_CODE: u32 = 229;

on_demand!(static ATTACHMENTS: fn(SessionHandle) -> AnyView, in extras = |session| view! { <attachments::Attachments session /> }.into_any());
on_demand!(static OPTIONS: fn(SessionHandle) -> AnyView, in extras = |session| view! { <options::Options session /> }.into_any());
on_demand!(static FORM: fn(Schema, SessionHandle, Gate, Callback<()>) -> AnyView, in extras = form::input_form);
on_demand!(static RECORDER: fn(SessionHandle, RwSignal<bool>) -> AnyView, in extras = voice::recorder);

#[component]
pub fn Composer(session: SessionHandle) -> impl IntoView {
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
    let options_open = RwSignal::new(false);
    let is_recording = RwSignal::new(false);
    let picker = NodeRef::<html::Input>::new();
    // On a touch screen the keyboard would cover what the user came to read.
    let is_touch = use_media_query("(pointer: coarse)");
    if !is_touch.get_untracked() {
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
    let detail = Directory::get().detail;
    let schema = Memo::new(move |_| {
        let catalog = app.catalog()?;
        let entity = catalog.entity(&entity.get())?;
        match entity.is_factory {
            true => entity.factory_schema.clone().map(Schema::OfFactory),
            false => entity.input_schema.clone().or_else(|| detail?.value()?.input_schema).map(Schema::OfMessage),
        }
    });
    let gate = Gate::default();
    let send = Callback::new(move |()| {
        let may_send = || gate.get_value().is_none_or(|may_send| may_send.run(()));
        // A recording that is going on belongs to this message, so it ends first.
        if is_recording.get_untracked() {
            is_recording.set(false);
        } else if untrack(|| session.get().can_send() && may_send()) {
            session.get().send_draft();
        }
    });
    let form = move || {
        let schema = schema.get()?;
        FORM.get().map(|form| untrack(|| form(schema, session, gate, send)))
    };
    let recorder =
        move || is_recording.get().then(|| RECORDER.get())?.map(|view| untrack(|| view(session, is_recording)));
    let on_key = move |event: web_sys::KeyboardEvent| {
        let is_plain = !event.shift_key() && !event.is_composing() && event.key_code() != IME_KEY_CODE;
        // A touch keyboard has no Shift to break the line with.
        let sends = !is_touch.get() || event.ctrl_key() || event.meta_key();
        match event.key().as_str() {
            "Enter" if is_plain && sends => send.run(()),
            "ArrowUp" if is_plain && text.with(String::is_empty) => {
                let last = chat.peek(|all| all.turns().last().map(|turn| all[*turn].prompt.clone()));
                session.get().draft.set_text(last.unwrap_or_default());
            }
            _ => return,
        }
        event.prevent_default();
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
        None => {
            !session.get().can_send()
                || (text.with(|text| text.trim().is_empty()) && !matches!(schema.get(), Some(Schema::OfMessage(_))))
        }
    });
    // One button for both, so that the focus stays. The second click of a double click must not stop the run.
    let act = move |event: web_sys::MouseEvent| match is_running.get() {
        true if event.detail() < 2 => session.get().runner().stop(),
        true => {}
        false => send.run(()),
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
                {form}
                {attachments}
                {recorder}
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
                        <button
                            type="button"
                            class="icon-button"
                            class:recording=is_recording
                            aria-label=move || {
                                if is_recording.get() { t!(chat.stop_recording) } else { t!(chat.record) }
                            }
                            title=move || if is_recording.get() { t!(chat.stop_recording) } else { t!(chat.record) }
                            on:click=move |_| is_recording.set(!is_recording.get())
                        >
                            {move || view! { <Icon icon=if is_recording.get() { LuCircleStop } else { LuMic } /> }}
                        </button>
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
