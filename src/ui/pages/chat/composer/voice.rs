//! Recording a voice message, which becomes an attachment.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::agno::voice::{Sound, WAV};
use crate::browser::clock::now;
use crate::browser::microphone::{self, RATE, Recording};
use crate::state::{Session, SessionHandle, track_tick};
use crate::ui::widgets::{button, waiting};
use crate::words::figures::whole_seconds;
use crate::words::t;

/// A little less than an attachment may hold.
const MAX_MS: u32 = 10 * 60 * 1000;

/// Keeps what was said when its view goes, be that by the button or by leaving the chat.
struct Take {
    recording: Option<Recording>,
    session: Rc<Session>,
}

impl Drop for Take {
    fn drop(&mut self) {
        if let Some(recording) = self.recording.take() {
            spawn_local(attach(recording, Rc::clone(&self.session)));
        }
    }
}

async fn attach(recording: Recording, session: Rc<Session>) {
    let levels = recording.finish().await.filter(|levels| !levels.is_empty());
    let Some(wav) = levels.and_then(|levels| Sound::of_levels(&levels, RATE).to_wav()) else {
        return session.problem.set(Some(t!(chat.nothing_recorded).into()));
    };
    // AgentOS takes no file without a message.
    if session.draft.text.with_untracked(|text| text.trim().is_empty()) {
        session.draft.set_text(t!(chat.voice_message).into());
    }
    let file = gloo_file::File::new_with_options("message.wav", &wav[..], Some(WAV), None);
    session.attach(vec![AsRef::<web_sys::File>::as_ref(&file).clone()]);
}

/// Records for as long as it is mounted.
pub fn recorder(session: SessionHandle, is_recording: RwSignal<bool>) -> AnyView {
    let session = session.get();
    let take = StoredValue::new_local(None::<(Take, Timeout)>);
    let since = RwSignal::new(None);
    spawn_local(async move {
        let Some(recording) = Recording::start().await else {
            let why = if microphone::is_offered() { t!(chat.no_microphone) } else { t!(chat.microphone_needs_https) };
            session.problem.set(Some(why.into()));
            is_recording.try_set(false);
            return;
        };
        if since.try_set(Some(now())).is_none() {
            let limit = Timeout::new(MAX_MS, move || _ = is_recording.try_set(false));
            take.set_value(Some((Take { recording: Some(recording), session }, limit)));
        }
    });
    let discard = move || {
        take.update_value(|take| _ = take.as_mut().map(|(take, _)| take.recording = None));
        is_recording.set(false);
    };
    let view = move || match since.get() {
        None => waiting(t!(chat.waiting_for_microphone)),
        Some(since) => {
            let elapsed = move || {
                track_tick();
                whole_seconds(((now() - since) / 1000.0).floor())
            };
            view! {
                <p class="empty row">
                    <span class="dot failed"></span>
                    <span role="status">{t!(chat.recording_now)}</span>
                    <span class="run-time">{elapsed}</span>
                    {button("quiet", t!(chat.discard_recording), discard)}
                </p>
            }
            .into_any()
        }
    };
    view.into_any()
}
