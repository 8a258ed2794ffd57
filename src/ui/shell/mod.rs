//! The frame of the page.

mod banner;
mod centre;
mod commands;
mod files;
mod header;
mod palette;
mod prefetch;
mod rail;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::browser::on_demand::on_demand;
use crate::browser::{focus, location};
use crate::state::{App, Deployment, Mark, Route, Theme};
use crate::ui::pages::chat::Sidebar;
use crate::ui::pages::{PAGES, Page};
use crate::ui::run::compare::Comparison;
use crate::ui::run::workbench::Shown;
use crate::ui::widgets::{Drawer, MESSAGE_BOX, Resizer, when};
use crate::words::t;

const SIDEBAR_WIDTH: i32 = 272;

on_demand!(static COMPARISON: fn() -> AnyView, in extras = || Comparison().into_any());

#[component]
pub fn Shell(deployment: Deployment) -> impl IntoView {
    prefetch::prefetch(App::provide(deployment, PAGES.iter().map(|page| page.address).collect()));
    // The first requests go out before the page is built, and are answered meanwhile.
    let has_asked = RwSignal::new(false);
    Timeout::new(0, move || has_asked.set(true)).forget();
    move || has_asked.get().then(Frame).into_any()
}

#[component]
fn Frame() -> impl IntoView {
    let app = App::get();
    let drawer = RwSignal::new(false);
    provide_context(Drawer(drawer));
    provide_context(Shown::default());
    focus::keep_off_the_body();
    let page = Memo::new(move |_| app.route.with(|route| route.page));
    let is_chat = move || page.get() == Route::CHAT;
    // Typing in the drawer's filter changes the address too.
    let place = Memo::new(move |_| app.route.get().on_page(page.get()));
    Effect::watch(move || place.get(), move |_, _, _| drawer.set(false), false);
    Effect::new(move |_| {
        let theme = match app.settings.theme.get() {
            Theme::System => "system",
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        document().document_element().map(|root| root.set_attribute("data-theme", theme))
    });
    Effect::new(move || document().set_title(&title(app, Page::at(page.get()))));
    // The router follows the link. It may lead to the address that a recording covers.
    let on_click = move |click: web_sys::MouseEvent| {
        if location::follows_own_link(&click) {
            app.close_recording();
            drawer.set(false);
        }
    };
    Effect::new(move |_| {
        let close = move |event: &web_sys::Event| {
            if event.unchecked_ref::<web_sys::KeyboardEvent>().key() == "Escape" {
                drawer.set(false);
            }
        };
        drawer.get().then(|| EventListener::new(&document(), "keydown", close))
    });
    let sidebar_width = move || format!("{}px", app.settings.sidebar_width.get().unwrap_or(SIDEBAR_WIDTH));
    view! {
        <div class="shell" class:with-sidebar=is_chat class:collapsed=app.settings.sidebar_collapsed class:drawer-open=drawer style:--sidebar=sidebar_width on:click=on_click>
            <header::Header>
                <a class="skip button" href="#message" on:click=skip>
                    {move || if is_chat() && app.sessions.current.with(Option::is_some) { t!(shell.skip_to_the_message_box) } else { t!(shell.skip_to_the_page) }}
                </a>
            </header::Header>
            <rail::Rail />
            <Show when=is_chat><Sidebar /></Show>
            <div class="scrim" on:click=move |_| drawer.set(false)></div>
            <main inert=drawer>
                <Show when=is_chat>
                    <Resizer label=t!(shell.width_of_the_sidebar) width=app.settings.sidebar_width usual=SIDEBAR_WIDTH limits=220..=480 toward=1 />
                </Show>
                <banner::Banners />
                <centre::Centre />
                {when(move || !app.compared.with(Vec::is_empty), || COMPARISON.get().copied())}
                <files::FileIntake />
                <p class="hidden" aria-live="polite">{app.announcement}</p>
            </main>
        </div>
    }
}

fn skip(click: web_sys::MouseEvent) {
    click.prevent_default();
    let target = document().get_element_by_id(MESSAGE_BOX).or_else(|| document().query_selector("main").ok()?);
    target.inspect(focus::place_on);
}

fn title(app: App, page: &Page) -> String {
    let mut title = app.deployment.get_value().title;
    if page.address != Route::CHAT {
        title = format!("{} · {title}", (page.label)());
    }
    let counted = Mark::ALL.iter().zip(app.mark_counts()).filter(|(_, count)| *count > 0);
    let counts: Vec<_> = counted.map(|(mark, count)| mark.counted(count)).collect();
    if counts.is_empty() { title } else { format!("({}) {title}", counts.join(", ")) }
}
