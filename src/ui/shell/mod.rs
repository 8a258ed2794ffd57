//! The frame of the page.

mod banner;
pub(super) mod commands;
mod files;
mod header;
pub(super) mod palette;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use self::files::pick_recording;

use super::chat::Centre;
use super::later::{self, EXTRAS};
use super::sidebar::Sidebar;
use super::widgets::Resizer;
use crate::browser::location;
use crate::state::{App, Deployment, Focus, Mark, Route, Theme};

const SIDEBAR_WIDTH: i32 = 272;

/// Whether the sidebar is open as a drawer, on a narrow screen.
#[derive(Clone, Copy)]
pub struct Drawer(pub RwSignal<bool>);

/// The conversation that was last put on screen, for the keys and commands that act on it.
#[derive(Clone, Copy)]
pub struct Shown(pub StoredValue<Option<Focus>>);

#[component]
pub fn Shell(deployment: Deployment) -> impl IntoView {
    later::prefetch(App::provide(deployment));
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
    provide_context(Shown(StoredValue::new(None)));
    Effect::new(move || {
        app.route.track();
        drawer.set(false);
    });
    Effect::new(move |_| {
        let theme = match app.settings.theme.get() {
            Theme::System => "system",
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        document().document_element().map(|root| root.set_attribute("data-theme", theme))
    });
    Effect::new(move || document().set_title(&title(app.deployment.get_value().title, app.mark_counts())));
    let follow_link = move |click: web_sys::MouseEvent| {
        if let Some(query) = location::clicked_query(&click) {
            click.prevent_default();
            app.go(Route::parse(&query), false);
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
    view! {
        <div class="shell" class:collapsed=app.settings.sidebar_collapsed class:drawer-open=drawer style:--sidebar=move || format!("{}px", app.settings.sidebar_width.get().unwrap_or(SIDEBAR_WIDTH))  on:click=follow_link>
            <header::Header />
            <Sidebar />
            <div class="scrim" on:click=move |_| drawer.set(false)></div>
            <main inert=drawer>
                <Resizer label="Width of the sidebar" width=app.settings.sidebar_width usual=SIDEBAR_WIDTH limits=220..=480 toward=1 />
                <banner::Banners />
                <Centre />
                {later::when(move || !app.compared.with(Vec::is_empty), || Some(EXTRAS.get()?.comparison))}
                <files::FileIntake />
                <p class="hidden" aria-live="polite">{app.announcement}</p>
            </main>
        </div>
    }
}

fn title(name: String, counts: [usize; 3]) -> String {
    let counted = Mark::ALL.iter().zip(counts).filter(|(_, count)| *count > 0);
    let parts: Vec<_> = counted.map(|(mark, count)| format!("{count} {}", mark.word().to_lowercase())).collect();
    if parts.is_empty() { name } else { format!("({}) {name}", parts.join(", ")) }
}
