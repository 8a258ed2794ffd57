//! Results and Timeline: a column on a wide screen, and with Process a bottom sheet on a narrow one.

mod artifact;
mod results;
mod steps;
mod summary;
mod timeline;
mod waterfall;

use icondata_lu::LuLayers;
use leptos::prelude::*;

pub use artifact::ArtifactList;
pub use steps::Steps;
pub use waterfall::timeline_dialog;

use crate::browser::on_demand::on_demand;
use crate::browser::viewport::use_media_query;
use crate::model::TurnId;
use crate::state::{App, Chat, Focus, PanelTab};
use crate::ui::run::process::{ProcessList, process_count};
use crate::ui::run::turn::provide_nested_views;
use crate::ui::widgets::{Dialog, Form, Icon, Resizer, Tabs, note};
use crate::words::t;

/// Below this there is no room for three columns. `style/panel.css` has the same figure.
const NARROW: &str = "(max-width: 1100px)";
const USUAL_WIDTH: i32 = 360;

on_demand!(static TAB_VIEW: fn(PanelTab, Memo<Option<TurnId>>) -> AnyView, in conversation = tab_view);
on_demand!(static ARTIFACT_COUNT: fn(TurnId) -> usize, in conversation = artifact_count);

#[component]
pub fn Panel() -> impl IntoView {
    let settings = App::get().settings;
    let is_narrow = use_media_query(NARROW);
    let chosen = Signal::derive(move || {
        Some(settings.panel_tab.get()).filter(|tab| *tab != PanelTab::Process).unwrap_or_default()
    });
    view! {
        <Show when=move || !is_narrow.get() && !settings.panel_collapsed.get()>
            <aside
                class="panel"
                aria-label=t!(common.run_details)
                style:width=move || format!("{}px", settings.panel_width.get().unwrap_or(USUAL_WIDTH))
            >
                <Resizer
                    label=t!(panel.width_of_the_run_details)
                    width=settings.panel_width
                    usual=USUAL_WIDTH
                    limits=300..=720
                    toward=-1
                />
                <Views
                    tabs=vec![PanelTab::Results, PanelTab::Timeline]
                    chosen
                    on_choose=move |tab| settings.panel_tab.set(tab)
                />
            </aside>
        </Show>
    }
}

/// The pill, and the sheet that it opens.
#[component]
pub fn Sheet() -> impl IntoView {
    let focus = Focus::get();
    let is_narrow = use_media_query(NARROW);
    let turn = Memo::new(move |_| focus.turn().filter(|_| is_narrow.get()));
    let open = RwSignal::new(false);
    let chosen = RwSignal::new(PanelTab::Process);
    Effect::new(move || _ = focus.destination.get().map(|_| open.set(false)));
    let label =
        move || {
            let count = process_count(turn.get()?);
            let has_cards = Memo::new(move |_| count.get() > 0);
            Effect::new(move || chosen.set(if has_cards.get() { PanelTab::Process } else { PanelTab::Results }));
            Some(move || {
                if count.get() == 0 { t!(panel.details).into() } else { t!(panel.process_counted, cards = count.get()) }
            })
        };
    view! {
        <Show when=move || turn.get().is_some()>
            <button type="button" class="pill" aria-haspopup="dialog" on:click=move |_| open.set(true)>
                <Icon icon=LuLayers />
                {label}
            </button>
            <Show when=move || open.get()>
                <Dialog title=t!(common.run_details) form=Form::Sheet on_close=move || open.set(false)>
                    <Views
                        tabs=vec![PanelTab::Process, PanelTab::Results, PanelTab::Timeline]
                        chosen
                        on_choose=move |tab| chosen.set(tab)
                    />
                </Dialog>
            </Show>
        </Show>
    }
}

#[component]
fn Views(
    tabs: Vec<PanelTab>,
    #[prop(into)] chosen: Signal<PanelTab>,
    #[prop(into)] on_choose: Callback<(PanelTab,)>,
) -> impl IntoView {
    let focus = Focus::get();
    let turn = Memo::new(move |_| focus.turn());
    let count = move |tab: PanelTab| {
        let turn = turn.get().filter(|_| tab == PanelTab::Results);
        turn.and_then(|turn| Some(ARTIFACT_COUNT.get()?(turn))).unwrap_or(0)
    };
    let has_turns = Memo::new(move |_| turn.get().is_some());
    let panel = move |tab| {
        let view = move || match tab {
            _ if has_turns.get() => TAB_VIEW.get().map(|view| view(tab, turn)).into_any(),
            PanelTab::Timeline => note(t!(panel.no_timeline_yet)),
            _ => note(t!(panel.no_results_yet)),
        };
        view.into_any()
    };
    let name = |tab| match tab {
        PanelTab::Process => (tab, t!(panel.process)),
        PanelTab::Results => (tab, t!(panel.results)),
        PanelTab::Timeline => (tab, t!(panel.timeline)),
    };
    view! { <Tabs tabs=tabs.into_iter().map(name).collect() chosen on_choose count panel /> }
}

fn tab_view(tab: PanelTab, turn: Memo<Option<TurnId>>) -> AnyView {
    match tab {
        PanelTab::Timeline => view! { <timeline::Timeline /> }.into_any(),
        PanelTab::Results => view! { <results::Results turn /> }.into_any(),
        PanelTab::Process => {
            provide_nested_views();
            turn.get().map(|turn| view! { <ProcessList turn /> }).into_any()
        }
    }
}

fn artifact_count(turn: TurnId) -> usize {
    Chat::get().outline(turn, |all| all.artifacts(all[turn].root).len())
}
