//! A spoken answer: played as it arrives, and then kept as a sound file.

use gloo_timers::callback::Timeout;
use icondata_lu::LuAudioLines;
use leptos::prelude::*;

use super::MediaView;
use crate::agno::voice::Sound;
use crate::browser::speaker::Speaker;
use crate::model::{Part, PartId, PartKind};
use crate::state::Chat;
use crate::ui::widgets::{Icon, button};
use crate::words::t;

fn sound(part: &Part) -> Option<&Sound> {
    if let PartKind::Voice(sound) = &part.kind { Some(sound) } else { None }
}

pub fn voice_view(part: PartId) -> AnyView {
    let chat = Chat::get();
    let has_ended = Memo::new(move |_| chat.part(part, |part| part.span.end.is_some()));
    let speaker = StoredValue::new_local((!has_ended.get_untracked()).then(Speaker::new).flatten());
    let is_speaking = RwSignal::new(speaker.with_value(Option::is_some));
    let silence = move || {
        speaker.try_set_value(None);
        is_speaking.try_set(false);
    };
    Effect::new(move |played: Option<usize>| {
        chat.part(part, |part| {
            let Some(sound) = sound(part) else { return 0 };
            speaker.update_value(|speaker| {
                _ = speaker.as_mut().map(|it| it.play(&sound.levels_from(played.unwrap_or(0)), sound.rate))
            });
            sound.frames()
        })
    });
    // The sound comes faster than it is spoken.
    Effect::new(move |_: Option<Option<Timeout>>| {
        has_ended.get().then(|| {
            let is_cut_short = chat.peek(|all| all[all[part].run].status.is_cut_short());
            let left = speaker
                .with_value(|speaker| speaker.as_ref().filter(|_| !is_cut_short).map_or(0.0, Speaker::seconds_left));
            Timeout::new((left * 1000.0) as u32 + 200, silence)
        })
    });
    let file = move || {
        let media = has_ended
            .get()
            .then(|| chat.part(part, |part| sound(part).filter(|it| it.frames() > 0).map(Sound::to_media)))??;
        Some(view! { <MediaView media /> })
    };
    let speaking = move || {
        is_speaking.get().then(|| {
            view! {
                <span class="tag busy">
                    <Icon icon=LuAudioLines />
                    {t!(data.speaking)}
                </span>
                {button("quiet", t!(data.mute), silence)}
            }
        })
    };
    view! {
        <div class="row wrap" role="group" aria-label=t!(data.spoken_answer) on:play:capture=move |_| silence()>
            {file}
            {speaking}
        </div>
    }
    .into_any()
}
