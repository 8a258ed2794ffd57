//! What the chosen node of a graph gave, round by round.

use icondata_lu::{LuChevronLeft, LuChevronRight};
use leptos::prelude::*;

use crate::model::views::Node;
use crate::model::{RunId, Status};
use crate::state::{Chat, Focus};
use crate::ui::run::content::Said;
use crate::ui::widgets::{IconButton, button, note};
use crate::words::t;

pub fn output_view(top: Memo<Node>, path: Vec<usize>) -> AnyView {
    let focus = Focus::get();
    let node = Memo::new(move |_| {
        top.with(|top| top.at(&path).map(|node| (node.name.clone(), node.runs.clone()))).unwrap_or_default()
    });
    let total = Memo::new(move |_| node.with(|(_, runs)| runs.len()));
    // `None` follows the latest.
    let picked = RwSignal::new(None::<usize>);
    let place = Memo::new(move |_| picked.get().unwrap_or(total.get().saturating_sub(1)));
    let run = Memo::new(move |_| node.with(|(_, runs)| runs.get(place.get()).copied()));
    let step = move |icon, label: &'static str, by: isize| {
        let next = move || place.get().checked_add_signed(by).filter(|next| *next < total.get());
        view! {
            <IconButton
                icon
                label
                disabled=Signal::derive(move || next().is_none())
                on_click=move |_| picked.set(next())
            />
        }
    };
    view! {
        <div class="graph-output" role="group" aria-label=t!(graph.output)>
            <div class="row wrap">
                <b class="cut">{move || node.get().0}</b>
                <Show when=move || { total.get() > 1 }>
                    <small>{move || t!(graph.time_of, number = place.get() + 1, total = total.get())}</small>
                    {step(LuChevronLeft, t!(graph.earlier), -1)}
                    {step(LuChevronRight, t!(graph.later), 1)}
                </Show>
                <span class="end">
                    {button("quiet", t!(graph.go_to_card), move || _ = run.get().map(|run| focus.go_to(run, None)))}
                </span>
            </div>
            {move || run.get().map(|run| untrack(|| said(run)))}
        </div>
    }
    .into_any()
}

fn said(run: RunId) -> AnyView {
    let chat = Chat::get();
    let conclusion = Memo::new(move |_| {
        chat.branch(run, |all| all.conclusion(run).or_else(|| all.conclusion(*all[run].children().last()?)))
    });
    let error = Memo::new(move |_| {
        chat.run(run, |run| if let Status::Failed(error) = &run.status { Some(error.clone()) } else { None })
    });
    view! {
        {move || match conclusion.get() {
            Some(part) => view! { <Said part /> }.into_any(),
            None => error.with(Option::is_none).then(|| note(t!(graph.no_output))).into_any(),
        }}
        {move || error.get().map(|error| view! { <p class="card-error verbatim">{error}</p> })}
    }
    .into_any()
}
