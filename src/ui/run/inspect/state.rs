//! The session's state after a run, and what the run changed in it.

use leptos::prelude::*;

use super::sources::with_sources;
use crate::agno::inspect::{StateChange, state_after, state_changes};
use crate::json::{Json, JsonBuf};
use crate::model::{Recorded, TurnId};
use crate::state::Chat;
use crate::ui::run::content::{JsonTree, PlainText};
use crate::ui::widgets::{note, tag};
use crate::words::t;

/// `recorded` has `turn`, and then `earlier`.
pub fn view(turn: TurnId, earlier: Option<TurnId>, recorded: &[Recorded]) -> AnyView {
    let state_of = |turn: TurnId, recorded: &Recorded| {
        let run_id = Chat::get().peek(|all| all.root(turn).wire_id.clone());
        with_sources(recorded, |sources| state_after(sources, &run_id))
    };
    let Some(after) = state_of(turn, &recorded[0]) else {
        return note(t!(inspect.no_state));
    };
    let before = earlier.zip(recorded.get(1)).map(|(turn, recorded)| state_of(turn, recorded));
    let basis = match before {
        Some(Some(_)) => t!(inspect.compared_with_run_before),
        Some(None) => t!(inspect.no_state_before),
        None => t!(inspect.first_run),
    };
    let changes = state_changes(before.flatten().as_ref().map_or(Json::EMPTY, JsonBuf::json), after.json());
    let unchanged = changes.is_empty().then(|| note(t!(inspect.this_run_changed_nothing)));
    view! {
        <h3>{t!(inspect.changed_by_this_run)}</h3>
        <small>{basis}</small>
        {unchanged}
        <ul class="task-list" aria-label=t!(inspect.changes)>
            {changes.into_iter().map(change_view).collect_view()}
        </ul>
        <h3>{t!(inspect.state_after_this_run)}</h3>
        <div class="box">
            <JsonTree value=after />
        </div>
    }
    .into_any()
}

fn change_view((key, before, after): StateChange) -> AnyView {
    let kind = match (&before, &after) {
        (None, _) => tag("done", t!(inspect.added)),
        (_, None) => tag("failed", t!(inspect.removed)),
        _ => tag("input", t!(inspect.changed)),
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
