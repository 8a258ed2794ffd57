//! The icon, word and colour of each status.

use icondata_lu::{LuBan, LuCheck, LuCircleAlert, LuCirclePause, LuCircleStop, LuClock, LuTriangleAlert, LuUnplug};
use leptos::prelude::*;

use super::Icon;

use crate::model::{Status, Tool, ToolState};
use crate::words::t;

/// How a state shows: always a word and an icon, never a colour alone.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub word: &'static str,
    /// The class that sets its colour.
    pub tone: &'static str,
    /// `None` spins.
    pub icon: Option<icondata_core::Icon>,
}

impl Look {
    fn new(word: &'static str, tone: &'static str, icon: icondata_core::Icon) -> Self {
        Self { word, tone, icon: Some(icon) }
    }

    pub fn of_run(status: &Status) -> Self {
        match status {
            Status::Queued => Self::new(t!(status.queued), "idle", LuClock),
            Status::Running => Self { word: t!(status.running), tone: "busy", icon: None },
            Status::Paused => Self::new(t!(status.waiting), "input", LuCirclePause),
            Status::Completed => Self::new(t!(status.done), "done", LuCheck),
            Status::Failed(_) => Self::new(t!(status.error), "failed", LuCircleAlert),
            Status::Cancelled => Self::new(t!(status.cancelled), "idle", LuCircleStop),
            Status::Interrupted => Self::new(t!(status.interrupted), "input", LuUnplug),
        }
    }

    pub fn of_tool(tool: &Tool) -> Self {
        match tool.state {
            ToolState::Running => Self::of_run(&Status::Running),
            ToolState::AwaitingInput => Self::of_run(&Status::Paused),
            ToolState::Approved => Self::new(t!(status.approved), "idle", LuClock),
            ToolState::Done { .. } if tool.reported_error.is_some() => {
                Self::new(t!(status.reported_an_error), "input", LuTriangleAlert)
            }
            ToolState::Done { .. } => Self::of_run(&Status::Completed),
            ToolState::Failed { .. } => Self::new(t!(status.failed), "failed", LuCircleAlert),
            ToolState::Rejected { .. } => Self::new(t!(status.rejected), "idle", LuBan),
            ToolState::Interrupted => Self::of_run(&Status::Interrupted),
            ToolState::NotRun => Self::new(t!(status.did_not_run), "input", LuTriangleAlert),
        }
    }

    pub fn called(self, word: &'static str) -> Self {
        Self { word, ..self }
    }

    fn glyph(self) -> AnyView {
        self.icon.map_or_else(|| Spinner().into_any(), |icon| view! { <Icon icon /> }.into_any())
    }
}

#[component]
pub fn Spinner() -> impl IntoView {
    view! { <span class="spinner" aria-hidden="true"></span> }
}

#[component]
pub fn StatusIcon(#[prop(into)] look: Signal<Look>) -> impl IntoView {
    move || {
        let look = look.get();
        view! {
            <span class=format!("status {}", look.tone) role="img" aria-label=look.word title=look.word>
                {look.glyph()}
            </span>
        }
    }
}

#[component]
pub fn StatusTag(#[prop(into)] look: Signal<Look>) -> impl IntoView {
    move || {
        let look = look.get();
        view! { <span class=format!("tag {}", look.tone)>{look.glyph()} {look.word}</span> }
    }
}

/// A tag, but only a grey tick for what is done. Colour is kept for what is running, waiting or has failed.
#[component]
pub fn StatusMark(#[prop(into)] look: Signal<Look>) -> impl IntoView {
    move || match look.get() {
        look if look.tone == "done" => view! {
            <span class="status idle" title=look.word>
                {look.glyph()}
                <span class="hidden">{look.word}</span>
            </span>
        }
        .into_any(),
        _ => view! { <StatusTag look /> }.into_any(),
    }
}
