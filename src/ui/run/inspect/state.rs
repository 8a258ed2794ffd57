//! The session's state after a run, and what the run changed in it.

use leptos::prelude::*;

use super::sources::with_sources;
use crate::agno::inspect::{StateChange, state_after, state_changes};
use crate::json::{Json, JsonBuf};
use crate::model::{Recorded, TurnId};
use crate::state::Chat;
use crate::ui::run::content::{JsonTree, PlainText};
use crate::ui::widgets::{note, tag};

/// `recorded` has `turn`, and then `earlier`.
pub fn view(turn: TurnId, earlier: Option<TurnId>, recorded: &[Recorded]) -> AnyView {
    let state_of = |turn: TurnId, recorded: &Recorded| {
        let run_id = Chat::get().peek(|all| all.root(turn).wire_id.clone());
        with_sources(recorded, |sources| state_after(sources, &run_id))
    };
    let Some(after) = state_of(turn, &recorded[0]) else {
        return note(
            "The server reported no session state for this run. It does so when an agent or a team completes.",
        );
    };
    let before = earlier.zip(recorded.get(1)).map(|(turn, recorded)| state_of(turn, recorded));
    let basis = match before {
        Some(Some(_)) => "Compared with the end of the run before.",
        Some(None) => "The run before reported no state, so every key counts as added.",
        None => "This is the first run, so defaults from the server's code count as added too.",
    };
    let changes = state_changes(before.flatten().as_ref().map_or(Json::EMPTY, JsonBuf::json), after.json());
    let unchanged = changes.is_empty().then(|| note("This run changed nothing."));
    view! {
        <h3>"Changed by this run"</h3>
        <small>{basis}</small>
        {unchanged}
        <ul class="task-list" aria-label="Changes">
            {changes.into_iter().map(change_view).collect_view()}
        </ul>
        <h3>"State after this run"</h3>
        <div class="box">
            <JsonTree value=after />
        </div>
    }
    .into_any()
}

fn change_view((key, before, after): StateChange) -> AnyView {
    let kind = match (&before, &after) {
        (None, _) => tag("done", "Added"),
        (_, None) => tag("failed", "Removed"),
        _ => tag("input", "Changed"),
    };
    let values: Vec<_> = [&before, &after].into_iter().flatten().map(|value| value.json().raw()).collect();
    view! {
        <li>
            <div class="row">
                <code>
                    <b>{key}</b>
                </code>
                {kind}
            </div>
            <div class="mono">
                <PlainText text=values.join(" → ") />
            </div>
        </li>
    }
    .into_any()
}
