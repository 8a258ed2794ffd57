//! What is beside the rail: a page, a recording, or the way to a server.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::browser::on_demand::HAS_FAILED;
use crate::state::{App, Phase};
use crate::ui::connect::{CONNECT_SCREEN, TROUBLE};
use crate::ui::pages::Page;
use crate::ui::run::recording::recording_view;
use crate::ui::widgets::{Notice, Tone, button, note, pending};
use crate::words::t;

/// A connection that takes no longer does not flash the form.
const QUICK_CONNECTION_MS: u32 = 400;

#[component]
pub fn Centre() -> impl IntoView {
    let app = App::get();
    let phase = app.connection.phase;
    let address = Memo::new(move |_| app.route.with(|route| route.page));
    // `None` while no server is connected.
    let is_offered = Memo::new(move |_| Some(app.catalog()?.is_at_least(Page::at(address.get()).needs_agno)));
    let is_patient = RwSignal::new(true);
    Timeout::new(QUICK_CONNECTION_MS, move || is_patient.set(false)).forget();
    let may_connect_soon = Memo::new(move |_| is_patient.get() && phase.get() == Phase::Connecting);
    let page = move || match is_offered.get() {
        None if may_connect_soon.get() => ().into_any(),
        None => CONNECT_SCREEN.get().map_or_else(pending, untrack),
        Some(true) => Page::at(address.get()).view().map_or_else(pending, untrack),
        Some(false) => too_old(Page::at(address.get())),
    };
    // With no catalog, the connect screen tells the problem.
    let trouble = move || match phase.get() {
        Phase::Failed(problem) if is_offered.get().is_some() => TROUBLE.get().map(|view| view(problem)),
        _ => None,
    };
    (
        move || if HAS_FAILED.get() { code_did_not_come() } else { trouble().into_any() },
        move || recording_view(app.recording.get()).unwrap_or_else(|| page.into_any()),
    )
}

fn too_old(page: &Page) -> AnyView {
    let [major, minor] = page.needs_agno;
    let text = t!(shell.agno_too_old, page = (page.label)(), major, minor);
    view! { <div class="page">{note(text)}</div> }.into_any()
}

fn code_did_not_come() -> AnyView {
    view! {
        <div class="trouble column">
            <Notice tone=Tone::Error>
                <b>{t!(common.part_not_loaded)}</b>
                <p>{t!(shell.connection_may_be_down)}</p>
                <div class="row">
                    {button("", t!(common.try_again), || HAS_FAILED.set(false))}
                    {button("", t!(shell.reload), || _ = location().reload())}
                </div>
            </Notice>
        </div>
    }
    .into_any()
}
