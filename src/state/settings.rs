//! The user's choices, kept across reloads. Each has its own key, so tabs do not undo each other's.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agno::address::Address;
use crate::agno::entity::EntityRef;
use crate::browser::storage::Area;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PanelTab {
    Process,
    Results,
    #[default]
    Timeline,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub theme: RwSignal<Theme>,
    pub sidebar_collapsed: RwSignal<bool>,
    pub sidebar_width: RwSignal<Option<i32>>,
    pub panel_collapsed: RwSignal<bool>,
    pub panel_width: RwSignal<Option<i32>>,
    pub panel_tab: RwSignal<PanelTab>,
    pub notify: RwSignal<bool>,
    /// The servers that the user connected to, latest first. A link never adds one.
    pub recent_servers: RwSignal<Vec<Address>>,
    /// Those that were chosen, latest first.
    pub recent_entities: RwSignal<Vec<(Address, EntityRef)>>,
    /// The user pressed Disconnect.
    pub(super) stay_disconnected: RwSignal<bool>,
    pub(super) last_entity: RwSignal<Option<(Address, EntityRef)>>,
}

impl Settings {
    pub(super) fn load() -> Self {
        Self {
            theme: kept("theme"),
            sidebar_collapsed: kept("sidebar-collapsed"),
            sidebar_width: kept("sidebar-width"),
            panel_collapsed: kept("panel-collapsed"),
            panel_width: kept("panel-width"),
            panel_tab: kept("panel-tab"),
            notify: kept("notify"),
            recent_servers: kept("servers"),
            recent_entities: kept("recent-entities"),
            stay_disconnected: kept("disconnected"),
            last_entity: kept("entity"),
        }
    }
}

fn kept<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static>(key: &'static str) -> RwSignal<T> {
    let setting = RwSignal::new(Area::Lasting.get(key).unwrap_or_default());
    on_change(
        Box::new(move || setting.track()),
        Box::new(move || setting.with_untracked(|value| Area::Lasting.set(key, value))),
    );
    setting
}

/// Boxed, so that the effect is compiled once and not for each type of setting.
fn on_change(track: Box<dyn Fn()>, act: Box<dyn Fn()>) {
    Effect::watch(track, move |(), _, _| act(), false);
}
