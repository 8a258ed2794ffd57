use icondata_lu::{LuBell, LuBellOff, LuFolderOpen, LuMenu, LuMonitor, LuMoon, LuPanelLeft, LuPanelRight, LuSun};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::palette::Palette;
use super::{Drawer, pick_recording};
use crate::browser::notifications;
use crate::state::{App, Mark, Page, Recording, Route, Theme};
use crate::ui::connect::ConnectionStatus;
use crate::ui::sidebar::mark_tone;
use crate::ui::widgets::{Icon, IconButton, aria};

#[component]
pub fn Header() -> impl IntoView {
    let (app, Drawer(drawer)) = (App::get(), expect_context());
    let (collapsed, panel_collapsed) = (app.settings.sidebar_collapsed, app.settings.panel_collapsed);
    let counts = Memo::new(move |_| app.mark_counts());
    let badge = move |(mark, count): (Mark, usize)| {
        let label = format!("{}: {count}", mark.word());
        (count > 0).then(|| view! { <span class=format!("tag {}", mark_tone(mark)) role="img" aria-label=label.clone() title=label.clone()>{count}</span> })
    };
    let has_no_panel = move || {
        matches!(app.recording.get(), Recording::Closed)
            && (app.sessions.current.with(Option::is_none) || app.route.get().page != Page::Chat)
    };
    let tab = move |page: Page| {
        let is_current = move || app.route.with(|route| route.page == page).then_some("page");
        view! {
            <a class="tab" aria-current=is_current href=move || Route { page, ..app.route.get() }.query()>
                {page.name()}
                {(page == Page::Chat).then_some(move || Mark::ALL.into_iter().zip(counts.get()).map(badge).collect_view())}
            </a>
        }
    };
    view! {
        <header class="header">
            <div class="brand">
                <span class="on-wide">
                    <IconButton icon=LuPanelLeft label="Sidebar" expanded=Signal::derive(move || !collapsed.get()) on_click=move |_| collapsed.set(!collapsed.get()) />
                </span>
                <span class="on-narrow">
                    <IconButton icon=LuMenu label="Menu" expanded=Signal::derive(move || drawer.get()) on_click=move |_| drawer.set(!drawer.get()) />
                </span>
                <h1 class="cut"><a href=move || app.route_to(None, None).query()>{app.deployment.get_value().title}</a></h1>
            </div>
            <nav class="pages row" aria-label="Pages">{Page::ALL.map(tab)}</nav>
            <div class="end row">
                <ConnectionStatus />
                <Palette />
                <span class="on-wide"><IconButton icon=LuFolderOpen label="Open a recording" on_click=|_| pick_recording() /></span>
                <span class="notify row">{notifications::are_available().then(NotifyButton)}</span>
                <ThemeButton />
                <span class="panel-toggle">
                    <IconButton
                        icon=LuPanelRight
                        label="Run details"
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
            <small class="on-wide" role="alert">"Allow notifications in the browser first"</small>
        </Show>
        <button
            type="button"
            class="icon-button"
            aria-label="Desktop notifications"
            title="Notify me when a chat ends or needs input"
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
        Theme::System => ("Theme: system", LuMonitor, Theme::Light),
        Theme::Light => ("Theme: light", LuSun, Theme::Dark),
        Theme::Dark => ("Theme: dark", LuMoon, Theme::System),
    };
    view! {
        <button type="button" class="icon-button" aria-label=move || step().0 title=move || step().0 on:click=move |_| theme.set(step().2)>
            {move || view! { <Icon icon=step().1 /> }}
        </button>
    }
}
