//! What is behind a run: the model's messages, the raw events, the session's state and the request.

mod events;
mod messages;
mod request;
mod sources;
mod state;

use leptos::prelude::*;

use crate::model::RunId;
use crate::state::{Archive, Chat, Read};
use crate::ui::run::process::Directory;
use crate::ui::widgets::{Dialog, Form, Tabs, not_loaded};
use crate::words::t;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Model,
    Events,
    State,
    Request,
}

pub fn inspector(run: RunId, on_close: Callback<()>) -> AnyView {
    let chat = Chat::get();
    let Some(archive) = Archive::find().map(StoredValue::new_local) else { return ().into_any() };
    let (turn, name) = chat.peek(|all| (all[run].turn, Directory::get().name(&all[run])));
    let earlier = chat.peek(|all| all.turns().iter().copied().take_while(|other| *other != turn).last());
    let is_active = Memo::new(move |_| chat.outline(turn, |all| all.root(turn).status.is_active()));
    // The turn, and then the one before it.
    let stored = Read::new(
        || Some(()),
        move |()| {
            // The server writes a run's rows when it ends or pauses.
            is_active.track();
            let archive = archive.get_value();
            async move { archive.fetch(&Vec::from_iter([turn].into_iter().chain(earlier))).await }
        },
    );
    let panel = move |tab| {
        let at_hand = archive.get_value().peek(turn);
        let from_stored = move || {
            let turns = stored.value()?;
            Some(untrack(|| match tab {
                Tab::Model => messages::view(run, &turns[0], earlier.is_some()),
                Tab::State => state::view(turn, earlier, &turns),
                _ => events::view(run, turns[0].clone()),
            }))
        };
        match tab {
            Tab::Request => request::view(archive.get_value().request(turn)),
            Tab::Events if at_hand.is_watched() => events::view(run, at_hand),
            _ => (not_loaded(stored, t!(inspect.reading_what_the_server_stored)), from_stored).into_any(),
        }
    };
    let chosen = RwSignal::new(if is_active.get_untracked() { Tab::Events } else { Tab::Model });
    let tabs = vec![
        (Tab::Model, t!(inspect.what_the_model_saw)),
        (Tab::Events, t!(inspect.events)),
        (Tab::State, t!(inspect.state)),
        (Tab::Request, t!(inspect.request)),
    ];
    view! {
        <Dialog title=t!(inspect.inspect_name, name) form=Form::Full on_close>
            <Tabs tabs chosen on_choose=move |tab| chosen.set(tab) count=|_: Tab| 0_usize panel />
        </Dialog>
    }
    .into_any()
}
