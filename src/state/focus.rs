//! What the user has picked out in a conversation.

use leptos::prelude::*;

use super::Chat;
use crate::model::{PartId, RunId, TurnId};

/// Whose results are shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    All,
    /// A card, with all that is inside it.
    Run(RunId),
    /// What the agent of this run made itself, in any of its runs.
    Agent(RunId),
    /// One server, or all of them.
    Mcp(Option<String>),
}

/// A place in the transcript.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub run: RunId,
    pub part: Option<PartId>,
}

/// What is open over a conversation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunDialog {
    Inspect(RunId),
    Export(TurnId),
    Timeline(TurnId),
}

#[derive(Clone, Copy)]
pub struct Focus {
    chat: Chat,
    /// `None` follows the latest.
    chosen_turn: RwSignal<Option<TurnId>>,
    pub scope: RwSignal<Scope>,
    /// Where the transcript is asked to go. Folds on the way open for it.
    pub destination: RwSignal<Option<Place>>,
    pub dialog: RwSignal<Option<RunDialog>>,
    /// What is being looked for, while Find is open.
    pub sought: RwSignal<Option<String>>,
    /// The turns that show their text as it was written.
    raw_turns: RwSignal<Vec<TurnId>>,
}

impl Focus {
    pub fn provide(chat: Chat) -> Self {
        let focus = Self {
            chat,
            chosen_turn: RwSignal::default(),
            scope: RwSignal::default(),
            destination: RwSignal::default(),
            dialog: RwSignal::default(),
            sought: RwSignal::default(),
            raw_turns: RwSignal::default(),
        };
        // A new turn, or one that was told again from history, has other runs.
        let latest =
            Memo::new(move |_| chat.turns(|turns| turns.last().copied()).map(|turn| chat.turn(turn, |turn| turn.root)));
        Effect::watch(move || latest.get(), move |_, _, _| focus.select(None, Scope::All), false);
        provide_context(focus);
        focus
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn turn(self) -> Option<TurnId> {
        self.chat.turns(|turns| self.chosen_turn.get().filter(|turn| turns.contains(turn)).or(turns.last().copied()))
    }

    pub fn root(self) -> Option<RunId> {
        self.turn().map(|turn| self.chat.peek(|all| all[turn].root))
    }

    pub fn select(self, turn: Option<TurnId>, scope: Scope) {
        self.chosen_turn.set(turn);
        self.scope.set(scope);
    }

    pub fn is_raw(self, turn: TurnId) -> bool {
        self.raw_turns.with(|turns| turns.contains(&turn))
    }

    pub fn set_raw(self, turn: TurnId, is_raw: bool) {
        self.raw_turns.update(|turns| if is_raw { turns.push(turn) } else { turns.retain(|other| *other != turn) });
    }

    pub fn go_to(self, run: RunId, part: Option<PartId>) {
        self.destination.set(Some(Place { run, part }));
    }

    /// Opens the fold of `part` when Find goes there.
    pub fn open_when_found(self, part: PartId, open: RwSignal<bool>) {
        Effect::new(move || {
            let is_here = self.destination.get().is_some_and(|place| place.part == Some(part));
            if is_here && self.sought.with_untracked(Option::is_some) {
                open.set(true);
            }
        });
    }

    /// Whether the destination is somewhere inside `run`.
    pub fn leads_into(self, run: RunId) -> bool {
        let inside = |place: Place| {
            self.chat.peek(|all| {
                all.lineage(place.run)
                    .skip(usize::from(place.part.is_none() && self.sought.with_untracked(Option::is_none)))
                    .any(|other| other == run)
            })
        };
        self.destination.get().is_some_and(inside)
    }
}
