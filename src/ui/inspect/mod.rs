//! What is behind a run: the model's messages, the raw events, the session's state and the request.

mod events;
mod messages;
mod request;
mod state;

use leptos::prelude::*;

use super::process::Directory;
use super::widgets::{Attempt, Dialog, Form, Tabs, button, waiting};
use crate::json::Json;
use crate::model::{Recorded, RunId};
use crate::state::{Archive, Chat};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Model,
    Events,
    State,
    Request,
}

pub fn inspector(run: RunId, on_close: Callback<()>) -> AnyView {
    let (chat, attempt) = (Chat::get(), Attempt::default());
    let Some(archive) = Archive::find().map(StoredValue::new_local) else { return ().into_any() };
    let (turn, name) = chat.peek(|all| (all[run].turn, Directory::get().name(&all[run])));
    let earlier = chat.peek(|all| all.turns().iter().copied().take_while(|other| *other != turn).last());
    // The turn, and then the one before it. The server writes a run's rows when it ends or pauses.
    let fetched = RwSignal::new_local(None::<Vec<Recorded>>);
    let is_active = Memo::new(move |_| chat.outline(turn, |all| all.root(turn).status.is_active()));
    let due = RwSignal::new(None);
    Effect::new(move || {
        if !attempt.is_busy.get() && due.get() != Some(is_active.get()) {
            due.set(Some(is_active.get()));
            let (archive, turns) = (archive.get_value(), Vec::from_iter([turn].into_iter().chain(earlier)));
            attempt.run(async move {
                fetched.try_set(Some(archive.fetch(&turns).await?));
                Ok(())
            });
        }
    });
    let panel = move |tab| {
        let at_hand = archive.get_value().peek(turn);
        let when_fetched = move || {
            if !attempt.mistakes.with(Vec::is_empty) {
                return view! { <p>{button("", "Try again", move || due.set(None))}</p> }.into_any();
            }
            let Some(turns) = fetched.get() else { return waiting("Reading what the server stored") };
            untrack(|| match tab {
                Tab::Model => messages::view(run, &turns[0], earlier.is_some()),
                Tab::State => state::view(turn, earlier, &turns),
                _ => events::view(run, turns[0].clone()),
            })
        };
        match tab {
            Tab::Request => request::view(archive.get_value().request(turn)),
            Tab::Events if at_hand.is_watched() => events::view(run, at_hand),
            _ => (attempt.failure(), when_fetched).into_any(),
        }
    };
    let chosen = RwSignal::new(if is_active.get_untracked() { Tab::Events } else { Tab::Model });
    let tabs = vec![
        (Tab::Model, "What the model saw"),
        (Tab::Events, "Events"),
        (Tab::State, "State"),
        (Tab::Request, "Request"),
    ];
    view! {
        <Dialog title=format!("Inspect {name}") form=Form::Full on_close>
            <Tabs tabs chosen on_choose=move |tab| chosen.set(tab) count=|_: Tab| 0_usize panel />
        </Dialog>
    }
    .into_any()
}

/// Gives `read` a turn's rows, and the events that hold whole runs.
fn with_sources<T>(recorded: &Recorded, read: impl FnOnce(&[Json]) -> T) -> T {
    let log = recorded.log.borrow();
    let closing =
        log.entries().iter().filter(|(_, entry)| entry.closes_run()).filter_map(|(_, entry)| Json::parse(entry.data()));
    read(&closing.chain(recorded.rows.iter().map(|row| row.json())).collect::<Vec<_>>())
}
