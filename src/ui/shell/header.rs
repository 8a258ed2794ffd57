//! The top of the frame: the server's status, search and settings.

use icondata_lu::{LuBell, LuBellOff, LuFolderOpen, LuMenu, LuMonitor, LuMoon, LuPanelLeft, LuPanelRight, LuSun};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::palette::Palette;
use super::rail::Counts;
use crate::browser::notifications;
use crate::state::{App, Recording, Route, Theme};
use crate::ui::connect::ConnectionStatus;
use crate::ui::widgets::{Drawer, Icon, IconButton, aria, pick_recording};
use crate::words::t;

/// `children` come first for the keyboard.
#[component]
pub fn Header(children: Children) -> impl IntoView {
    let app = App::get();
    let Drawer(drawer) = expect_context();
    let collapsed = app.settings.sidebar_collapsed;
    let panel_collapsed = app.settings.panel_collapsed;
    let is_chat = move || app.route.with(|route| route.page == Route::CHAT);
    let has_no_panel = move || {
        matches!(app.recording.get(), Recording::Closed) && (app.sessions.current.with(Option::is_none) || !is_chat())
    };
    view! {
        <header class="header">
            {children()} <div class="brand">
                <span class="on-wide">
                    <IconButton
                        icon=LuPanelLeft
                        label=t!(common.sidebar)
                        disabled=Signal::derive(move || !is_chat())
                        expanded=Signal::derive(move || !collapsed.get())
                        on_click=move |_| collapsed.set(!collapsed.get())
                    />
                </span>
                <span class="on-narrow">
                    <IconButton
                        icon=LuMenu
                        label=t!(shell.menu)
                        expanded=Signal::derive(move || drawer.get())
                        on_click=move |_| drawer.set(!drawer.get())
                    />
                </span>
                <h1 class="cut">
                    <a href=move || app.route_to(None, None).query()>{app.deployment.get_value().title}</a>
                </h1>
            </div> <span class="on-narrow">
                <Counts />
            </span> <div class="end row">
                <ConnectionStatus />
                <Palette />
                <span class="on-wide">
                    <IconButton icon=LuFolderOpen label=t!(common.open_a_recording) on_click=|_| pick_recording() />
                </span>
                <span class="notify row">{notifications::are_available().then(NotifyButton)}</span>
                <ThemeButton />
                <span class="panel-toggle">
                    <IconButton
                        icon=LuPanelRight
                        label=t!(common.run_details)
                        disabled=Signal::derive(has_no_panel)
                        expanded=Signal::derive(move || !panel_collapsed.get())
                        on_click=move |_| panel_collapsed.set(!panel_collapsed.get())
                    />
                </span>
            </div>
        </header>
    }
}

#[component]
fn NotifyButton() -> impl IntoView {
    let notify = App::get().settings.notify;
    let is_blocked = RwSignal::new(false);
    let toggle = move |_| {
        if notify.get() {
            return notify.set(false);
        }
        spawn_local(async move {
            let is_allowed = notifications::ask_permission().await;
            notify.set(is_allowed);
            is_blocked.set(!is_allowed);
        });
    };
    view! {
        <Show when=move || is_blocked.get()>
            <small class="on-wide" role="alert">
                {t!(shell.notifications_blocked)}
            </small>
        </Show>
        <button
            type="button"
            class="icon-button"
            aria-label=t!(shell.desktop_notifications)
            title=t!(shell.notify_me)
            aria-pressed=aria(move || notify.get())
            on:click=toggle
        >
            {move || view! { <Icon icon=if notify.get() { LuBell } else { LuBellOff } /> }}
        </button>
    }
}

#[component]
fn ThemeButton() -> impl IntoView {
    let theme = App::get().settings.theme;
    let step = move || match theme.get() {
        Theme::System => (t!(shell.theme_system), LuMonitor, Theme::Light),
        Theme::Light => (t!(shell.theme_light), LuSun, Theme::Dark),
        Theme::Dark => (t!(shell.theme_dark), LuMoon, Theme::System),
    };
    view! {
        <button
            type="button"
            class="icon-button"
            aria-label=move || step().0
            title=move || step().0
            on:click=move |_| theme.set(step().2)
        >
            {move || view! { <Icon icon=step().1 /> }}
        </button>
    }
}
