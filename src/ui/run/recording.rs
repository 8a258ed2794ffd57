//! A file in the workbench, with a player in place of the composer.

use std::rc::Rc;

use icondata_lu::{LuPause, LuPlay, LuX};
use leptos::prelude::*;

use super::workbench::Workbench;
use crate::browser::on_demand::on_demand;
use crate::state::{App, Archive, Chat, Focus, Player, Recording};
use crate::ui::run::process::Directory;
use crate::ui::widgets::pending;
use crate::ui::widgets::{Icon, IconButton, Notice, Tone, button, tag, waiting};
use crate::words::figures::whole_seconds;
use crate::words::t;

const SPEEDS: [(&str, f64); 5] = [("0.5", 0.5), ("1", 1.0), ("2", 2.0), ("4", 4.0), ("16", 16.0)];

on_demand!(static PLAYER: fn(Rc<Player>) -> AnyView, in extras = player_view);

/// `None` if no recording is open.
pub fn recording_view(recording: Recording) -> Option<AnyView> {
    let app = App::get();
    let page = |inner: AnyView| {
        view! {
            <div class="page">
                <div class="welcome narrow">{inner}</div>
            </div>
        }
        .into_any()
    };
    Some(match recording {
        Recording::Closed => return None,
        Recording::Opening(_) => page(waiting(t!(recording.opening_the_recording))),
        Recording::Refused(name, why) => page(
            view! {
                <Notice tone=Tone::Error>
                    <b>{t!(recording.could_not_be_opened, name)}</b>
                    <p>{why}</p>
                    {button("", t!(common.close), move || app.close_recording())}
                </Notice>
            }
            .into_any(),
        ),
        Recording::Open(player) => PLAYER.get().map_or_else(pending, |view| untrack(|| view(player))),
    })
}

fn player_view(player: Rc<Player>) -> AnyView {
    Archive::File(Rc::clone(&player.file)).provide();
    Directory::provide_for_file(&player.file);
    let player = StoredValue::new_local(player);
    // The controls are outside, since going back starts a new conversation and must not take the focus.
    let workbench = move || {
        Focus::provide(Chat::provide(player.get_value().live.get()));
        view! { <Workbench /> }
    };
    (workbench, controls(player)).into_any()
}

fn controls(stored: StoredValue<Rc<Player>, LocalStorage>) -> AnyView {
    let app = App::get();
    let player = stored.get_value();
    let is_playing = RwSignal::from(player.is_playing.clone());
    let speed = RwSignal::from(player.speed.clone());
    let position = RwSignal::from(player.position.clone());
    let length = player.length;
    let toggle = move |_| if is_playing.get() { is_playing.set(false) } else { stored.get_value().play() };
    let share = move || (position.get() / length.max(1.0) * 1000.0).round() as u32;
    let scrub = move |event| {
        stored.get_value().seek(f64::from(event_target_value(&event).parse::<u32>().unwrap_or(0)) / 1000.0 * length)
    };
    let choose = move |event| {
        speed.set(SPEEDS.iter().find(|speed| speed.0 == event_target_value(&event)).map_or(1.0, |speed| speed.1))
    };
    let time = Memo::new(move |_| {
        t!(common.part_of_whole, part = whole_seconds(position.get() / 1000.0), whole = whole_seconds(length / 1000.0))
    });
    let damage = match (player.file.is_cut, player.file.skipped) {
        (true, 0 | 1) => Some(t!(recording.stream_is_cut).into()),
        (false, 0) => None,
        (_, skipped) => Some(t!(recording.events_unreadable, events = t!(counts.events, count = skipped))),
    };
    view! {
        <div class="player column">
            {damage.map(|text| view! { <Notice tone=Tone::Warning>{text}</Notice> })}
            <div class="box" role="group" aria-label=t!(recording.recording)>
                <div class="row">
                    {tag("team", t!(recording.recording))} <b class="cut">{player.name.clone()}</b>
                    <small class="on-wide">{t!(recording.read_only)}</small> <small class="end run-time">{time}</small>
                    <IconButton icon=LuX label=t!(recording.close_recording) on_click=move |_| app.close_recording() />
                </div>
                <div class="row">
                    <button type="button" class="main" on:click=toggle>
                        {move || {
                            if is_playing.get() {
                                view! {
                                    <Icon icon=LuPause />
                                    {t!(recording.pause)}
                                }
                                    .into_any()
                            } else {
                                view! {
                                    <Icon icon=LuPlay />
                                    {t!(recording.replay)}
                                }
                                    .into_any()
                            }
                        }}
                    </button>
                    <input
                        type="range"
                        aria-label=t!(recording.position)
                        aria-valuetext=time
                        max="1000"
                        step="5"
                        prop:value=share
                        on:input=scrub
                    />
                    <select aria-label=t!(recording.speed) on:change=choose>
                        {SPEEDS
                            .map(|(name, _)| {
                                view! {
                                    <option value=name selected=name == "1">
                                        {name}
                                        "×"
                                    </option>
                                }
                            })}
                    </select>
                </div>
            </div>
        </div>
    }
    .into_any()
}
