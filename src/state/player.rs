//! A recording that is open, and its playback.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_net::http::Request;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortSignal, File};

use super::deferred::FILES;
use super::live::PUBLISH_MS;
use super::{App, LiveConversation};
use crate::browser::clock::{Sleep, now};
use crate::browser::files;
use crate::browser::ids::uuid;
use crate::browser::slices::in_slices;
use crate::model::{Replay, RunFile};
use crate::words::t;

const OPENING_STEPS: u32 = 100;
const DEMO_FILE: &str = "demo.runlane.json";

pub struct Player {
    pub name: String,
    pub file: Rc<RunFile>,
    pub length: f64,
    /// Replaced when the recording goes back.
    pub live: ArcRwSignal<Rc<LiveConversation>>,
    pub position: ArcRwSignal<f64>,
    pub speed: ArcRwSignal<f64>,
    pub is_playing: ArcRwSignal<bool>,
    replay: RefCell<Replay>,
    is_ticking: Cell<bool>,
}

#[derive(Clone, Default)]
pub enum Recording {
    #[default]
    Closed,
    /// With an id, since another may be chosen before it is open.
    Opening(String),
    Open(Rc<Player>),
    /// The file's name, and why.
    Refused(String, String),
}

impl Player {
    pub(super) async fn open(name: String, text: String, is_played: bool) -> Result<Rc<Self>, String> {
        // Taking the text from the browser was a slice of its own.
        Sleep::new(0).await;
        let mut pause = in_slices();
        let replay = Replay::new(Rc::new(RunFile::read(&text, &mut pause).await.map_err(|fault| fault.to_string())?));
        let player = Rc::new(Self {
            name,
            file: Rc::clone(&replay.file),
            length: replay.length(),
            live: ArcRwSignal::default(),
            position: ArcRwSignal::default(),
            speed: ArcRwSignal::new(1.0),
            is_playing: ArcRwSignal::default(),
            replay: RefCell::new(replay),
            is_ticking: Cell::default(),
        });
        for step in 0..=if is_played { 0 } else { OPENING_STEPS } {
            player.seek(player.length * (f64::from(step) / f64::from(OPENING_STEPS)));
            pause().await;
        }
        if is_played {
            player.play();
        }
        Ok(player)
    }

    pub fn seek(&self, position: f64) {
        let position = position.clamp(0.0, self.length);
        let mut replay = self.replay.borrow_mut();
        if replay.has_passed(position) {
            replay.rewind();
            self.live.set(Rc::default());
        }
        let live = self.live.get_untracked();
        live.clock.set(Some(live.update(|conversation| replay.play_to(conversation, position))));
        self.position.set(position);
    }

    /// From the start, if it is at the end.
    pub fn play(self: &Rc<Self>) {
        if self.position.get_untracked() >= self.length {
            self.seek(0.0);
        }
        self.is_playing.set(true);
        if self.is_ticking.replace(true) {
            return;
        }
        let player = Rc::downgrade(self);
        spawn_local(async move {
            loop {
                let before = now();
                Sleep::new(PUBLISH_MS as u32).await;
                let Some(player) = player.upgrade() else { return };
                if !player.is_playing.get_untracked() || player.position.get_untracked() >= player.length {
                    player.is_playing.set(false);
                    return player.is_ticking.set(false);
                }
                player.seek(player.position.get_untracked() + (now() - before) * player.speed.get_untracked());
            }
        });
    }
}

impl App {
    pub fn open_recording(self, file: File) {
        let opening = self.begin_opening();
        spawn_local(async move {
            let text = match RunFile::check_size(file.size()) {
                Ok(()) => files::read_text(&file).await.ok_or(t!(recording.it_could_not_be_read).into()),
                Err(fault) => Err(fault.to_string()),
            };
            self.show_recording(opening, file.name(), text, false).await;
        });
    }

    pub fn play_demo(self) {
        let opening = self.begin_opening();
        spawn_local(async move {
            let limit = AbortSignal::timeout_with_u32(30_000);
            let response =
                Request::get(DEMO_FILE).abort_signal(Some(&limit)).send().await.ok().filter(|reply| reply.ok());
            let text = match response {
                Some(response) => response.text().await.ok(),
                None => None,
            };
            self.show_recording(
                opening,
                t!(recording.the_demo).into(),
                text.ok_or(t!(recording.it_could_not_be_fetched).into()),
                true,
            )
            .await;
        });
    }

    fn begin_opening(self) -> String {
        let id = uuid();
        self.recording.set(Recording::Opening(id.clone()));
        id
    }

    async fn show_recording(self, opening: String, name: String, text: Result<String, String>, is_played: bool) {
        let player = match (text, FILES.load().await) {
            (Ok(text), Some(files)) => (files.open_recording)(name.clone(), text, is_played).await,
            (text, _) => text.and(Err(t!(common.part_not_loaded).into())),
        };
        if self
            .recording
            .with_untracked(|recording| matches!(recording, Recording::Opening(latest) if *latest == opening))
        {
            self.recording.set(player.map_or_else(|why| Recording::Refused(name, why), Recording::Open));
        }
    }

    pub fn close_recording(self) {
        if !self.recording.with_untracked(|recording| matches!(recording, Recording::Closed)) {
            self.recording.set(Recording::Closed);
        }
    }
}
