//! What the user has entered for one thing that a run asks, and the answer that it makes.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::agno::input::Wanted;
use crate::agno::pause::{Answer, Ask, AskKind, InputField};
use crate::json::JsonBuf;

#[derive(Clone)]
pub struct Entry {
    pub ask: Ask,
    pub approved: RwSignal<Option<bool>>,
    pub note: RwSignal<String>,
    /// One for each field or question. An external result and a reviewed output have one too.
    pub slots: Vec<Slot>,
    pub is_undecided: RwSignal<bool>,
    pub can_decline: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub typed: RwSignal<String>,
    pub chosen: RwSignal<Vec<String>>,
    /// The user leaves a field empty of which the server does not say whether it may be.
    pub is_left_empty: RwSignal<bool>,
    pub mistake: RwSignal<Option<Wanted>>,
}

/// An entry as it is kept while its form is not on screen.
#[derive(Default, Serialize, Deserialize)]
pub struct Entered {
    approved: Option<bool>,
    note: String,
    slots: Vec<(String, Vec<String>)>,
}

impl Slot {
    fn checked<T>(self, value: Result<T, Wanted>) -> Option<T> {
        self.mistake.set(value.as_ref().err().copied());
        value.ok()
    }
}

impl Entry {
    pub fn new(ask: Ask, kept: Option<Entered>, can_decline: bool) -> Self {
        let prefilled = match &ask.kind {
            AskKind::Confirm | AskKind::Links(_) => Vec::new(),
            AskKind::Input(fields) => fields.iter().map(|field| field.value.json().display()).collect(),
            AskKind::Questions(questions) => vec![String::new(); questions.len()],
            AskKind::External => vec![String::new()],
            AskKind::Review { output } => vec![output.clone()],
        };
        let Entered { approved, note, slots } = kept.unwrap_or_default();
        let mut kept_slots = slots.into_iter();
        let slot = |text| {
            let (typed, chosen) = kept_slots.next().unwrap_or((text, Vec::new()));
            Slot { typed: RwSignal::new(typed), chosen: RwSignal::new(chosen), ..Slot::default() }
        };
        Self {
            slots: prefilled.into_iter().map(slot).collect(),
            can_decline: can_decline || ask.kind == AskKind::External,
            ask,
            approved: RwSignal::new(approved),
            note: RwSignal::new(note),
            is_undecided: RwSignal::default(),
        }
    }

    pub fn entered(&self) -> Entered {
        let slots = self.slots.iter().map(|slot| (slot.typed.get(), slot.chosen.get())).collect();
        Entered { approved: self.approved.get(), note: self.note.get(), slots }
    }

    pub fn takes_verdict(&self) -> bool {
        matches!(self.ask.kind, AskKind::Confirm | AskKind::Review { .. } | AskKind::Links(_))
    }

    /// For a Submit after a refusal that did not go through.
    pub fn take_back_refusal(&self) {
        self.approved.set(None);
    }

    /// `None` if something is missing or wrong, which then shows beside it.
    pub fn answer(&self) -> Option<Answer> {
        let typed = || self.slots.first().map(|slot| slot.typed.get_untracked()).unwrap_or_default();
        let approved = self.approved.get_untracked();
        if approved == Some(false) {
            self.slots.iter().for_each(|slot| slot.mistake.set(None));
            let note = Some(self.note.get_untracked()).filter(|note| !note.trim().is_empty());
            return Some(Answer::Confirm { approved: false, note, edited: None });
        }
        let approval = |edited| {
            self.is_undecided.set(approved.is_none());
            Some(Answer::Confirm { approved: approved?, note: None, edited })
        };
        match &self.ask.kind {
            AskKind::Confirm | AskKind::Links(_) => approval(None),
            AskKind::Review { output } => approval(Some(typed()).filter(|typed| typed != output)),
            AskKind::External => {
                let result = Some(typed()).filter(|text| !text.is_empty()).ok_or(Wanted::ToolResult);
                self.slots.first()?.checked(result).map(Answer::Result)
            }
            AskKind::Input(fields) => {
                let values: Vec<_> = fields.iter().zip(&self.slots).map(|(field, slot)| value(field, *slot)).collect();
                values.into_iter().collect::<Option<_>>().map(Answer::Values)
            }
            AskKind::Questions(_) => {
                let chosen = |slot: &Slot| {
                    let chosen = Some(slot.chosen.get_untracked()).filter(|chosen| !chosen.is_empty());
                    slot.checked(chosen.ok_or(Wanted::Choice))
                };
                let choices: Vec<_> = self.slots.iter().map(chosen).collect();
                choices.into_iter().collect::<Option<_>>().map(Answer::Choices)
            }
        }
    }
}

fn value(field: &InputField, slot: Slot) -> Option<JsonBuf> {
    let typed = slot.typed.get_untracked();
    let is_left_empty = slot.is_left_empty.get_untracked() && typed.trim().is_empty();
    slot.checked(if is_left_empty { Ok(JsonBuf::default()) } else { field.parse(&typed) })
}
