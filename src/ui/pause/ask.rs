//! The controls for one thing that a run asks.

use leptos::prelude::*;

use super::arguments::Arguments;
use crate::agno::pause::{Answer, Ask, AskKind, InputField, Question, Subject};
use crate::browser::ids::uuid;
use crate::ui::widgets::aria;

/// What the user has entered so far.
#[derive(Clone)]
pub struct Entry {
    ask: Ask,
    approved: RwSignal<Option<bool>>,
    note: RwSignal<String>,
    /// One for each field or question. An external result and a reviewed output have one too.
    slots: Vec<Slot>,
    is_undecided: RwSignal<bool>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    typed: RwSignal<String>,
    chosen: RwSignal<Vec<String>>,
    mistake: RwSignal<Option<&'static str>>,
}

impl Slot {
    fn holding(text: String) -> Self {
        Self { typed: RwSignal::new(text), ..Self::default() }
    }

    fn checked<T>(self, value: Result<T, &'static str>) -> Option<T> {
        self.mistake.set(value.as_ref().err().copied());
        value.ok()
    }

    fn mistake_view(self) -> impl IntoView {
        move || self.mistake.get().map(|mistake| view! { <p class="mistake" role="alert">{mistake}</p> })
    }
}

impl Entry {
    pub fn new(ask: Ask) -> Self {
        let slots = match &ask.kind {
            AskKind::Confirm => Vec::new(),
            AskKind::Input(fields) => fields.iter().map(|field| Slot::holding(field.value.json().display())).collect(),
            AskKind::Questions(questions) => questions.iter().map(|_| Slot::default()).collect(),
            AskKind::External => vec![Slot::default()],
            AskKind::Review { output } => vec![Slot::holding(output.clone())],
        };
        Self { ask, slots, approved: RwSignal::default(), note: RwSignal::default(), is_undecided: RwSignal::default() }
    }

    pub fn takes_verdict(&self) -> bool {
        matches!(self.ask.kind, AskKind::Confirm | AskKind::Review { .. })
    }

    /// `None` if something is missing or wrong, which then shows beside it.
    pub fn answer(&self) -> Option<Answer> {
        let typed = || self.slots.first().map(|slot| slot.typed.get_untracked()).unwrap_or_default();
        let verdict = |edited: Option<String>| {
            let approved = self.approved.get_untracked();
            self.is_undecided.set(approved.is_none());
            let note =
                Some(self.note.get_untracked()).filter(|note| approved == Some(false) && !note.trim().is_empty());
            Some(Answer::Confirm { approved: approved?, note, edited: edited.filter(|_| approved == Some(true)) })
        };
        match &self.ask.kind {
            AskKind::Confirm => verdict(None),
            AskKind::Review { output } => verdict(Some(typed()).filter(|typed| typed != output)),
            AskKind::External => self
                .slots
                .first()?
                .checked(Some(typed()).filter(|text| !text.is_empty()).ok_or("Enter the result."))
                .map(Answer::Result),
            AskKind::Input(fields) => {
                let parse =
                    |(field, slot): (&InputField, &Slot)| slot.checked(field.parse(&slot.typed.get_untracked()));
                let values: Vec<_> = fields.iter().zip(&self.slots).map(parse).collect();
                values.into_iter().collect::<Option<_>>().map(Answer::Values)
            }
            AskKind::Questions(_) => {
                let chosen = |slot: &Slot| {
                    slot.checked(
                        Some(slot.chosen.get_untracked())
                            .filter(|chosen| !chosen.is_empty())
                            .ok_or("Choose an answer."),
                    )
                };
                let choices: Vec<_> = self.slots.iter().map(chosen).collect();
                choices.into_iter().collect::<Option<_>>().map(Answer::Choices)
            }
        }
    }

    /// `on_verdict` sends the form as soon as Approve or Reject is pressed.
    pub fn view(self, on_verdict: Option<Callback<()>>) -> AnyView {
        let slot = self.slots.first().copied().unwrap_or_default();
        let text_area = |label: &'static str| {
            view! { <label class="field"><span>{label}</span><textarea rows="3" bind:value=slot.typed></textarea></label> {slot.mistake_view()} }.into_any()
        };
        let controls = match self.ask.kind.clone() {
            AskKind::Confirm => ().into_any(),
            AskKind::External => text_area("Result"),
            AskKind::Review { .. } => text_area("Output"),
            AskKind::Input(fields) => {
                fields.into_iter().zip(self.slots.clone()).map(field_view).collect_view().into_any()
            }
            AskKind::Questions(questions) => {
                questions.into_iter().zip(self.slots.clone()).map(question_view).collect_view().into_any()
            }
        };
        let verdict = self.takes_verdict().then(|| self.verdict_view(on_verdict));
        let (name, heading) = heading(self.ask);
        view! { <div class="ask" role="group" aria-label=name>{heading} {controls} {verdict}</div> }.into_any()
    }

    fn verdict_view(&self, on_verdict: Option<Callback<()>>) -> AnyView {
        let Self { approved, note, is_undecided, .. } = *self;
        let button = move |label: &'static str, verdict: bool| {
            let choose = move |_| {
                approved.set(Some(verdict));
                is_undecided.set(false);
                on_verdict.inspect(|submit| submit.run(()));
            };
            let is_pressed = aria(move || approved.get() == Some(verdict));
            let pressed = move || on_verdict.is_none().then(&is_pressed);
            view! { <button type="button" class:main=verdict && on_verdict.is_some() aria-pressed=pressed on:click=choose>{label}</button> }
        };
        // Enter in the note must not decide anything.
        let ignore_enter = |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.is_composing() {
                event.prevent_default();
            }
        };
        view! {
            <div class="row wrap verdict">
                <input aria-label="Note" placeholder="If you reject, say why (optional)" bind:value=note on:keydown=ignore_enter />
                <span class="end row">{button("Reject", false)} {button("Approve", true)}</span>
            </div>
            <Show when=move || is_undecided.get()><p class="mistake" role="alert">"Approve or reject this call."</p></Show>
        }
        .into_any()
    }
}

/// The name of what asks, and the words above its controls.
fn heading(Ask { subject, kind }: Ask) -> (String, AnyView) {
    match subject {
        Subject::Step { name, message, .. } => {
            let message = message.filter(|_| !matches!(kind, AskKind::Questions(_)));
            let heading = view! { <p><b>"Step " <code>{name.clone()}</code></b></p> {message.map(|text| view! { <p class="verbatim">{text}</p> })} };
            (name, heading.into_any())
        }
        Subject::Tool { call, member, approval_id } => {
            let (before, after) = match kind {
                AskKind::Confirm => ("Run ", "?"),
                AskKind::External => ("Run ", " yourself, and give its result"),
                _ => ("", " needs your input"),
            };
            let title = match kind {
                AskKind::Questions(_) => view! { <b>"Questions for you"</b> }.into_any(),
                _ => view! { <b>{before}<code>{call.name.clone()}</code>{after}</b> }.into_any(),
            };
            let heading = view! {
                <p class="row wrap">
                    {title}
                    {member.map(|member| view! { <span class="tag agent">{member}</span> })}
                    {approval_id.map(|_| view! { <small>"The server records this decision"</small> })}
                </p>
                {matches!(kind, AskKind::Confirm | AskKind::External).then(|| view! { <Arguments args=call.args /> })}
            };
            (call.name, heading.into_any())
        }
    }
}

fn field_view((field, slot): (InputField, Slot)) -> AnyView {
    let (id, invalid) = (uuid(), aria(move || slot.mistake.get().is_some()));
    let hint = [
        field.description.clone(),
        Some(field.type_name.clone()).filter(|name| name != "str"),
        (!field.required).then(|| "optional".into()),
    ];
    let control = if field.is_flag() {
        view! {
            <select id=id.clone() aria-invalid=invalid bind:value=slot.typed>
                <option value="">"Choose"</option><option value="true">"Yes"</option><option value="false">"No"</option>
            </select>
        }
        .into_any()
    } else if slot.typed.with_untracked(|typed| typed.contains('\n')) {
        // A one-line field would drop the line breaks of what the model wrote.
        view! { <textarea id=id.clone() rows="4" aria-invalid=invalid bind:value=slot.typed></textarea> }.into_any()
    } else {
        view! { <input id=id.clone() aria-invalid=invalid bind:value=slot.typed /> }.into_any()
    };
    view! {
        <div class="field">
            <span class="row wrap"><label for=id>{field.name}</label><small>{hint.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small></span>
            {control}
            {slot.mistake_view()}
        </div>
    }
    .into_any()
}

fn question_view((question, slot): (Question, Slot)) -> AnyView {
    let (group, multiple) = (uuid(), question.multiple);
    let option = |(label, description): (String, Option<String>)| {
        let own = label.clone();
        let choose = move |event| {
            slot.mistake.set(None);
            slot.chosen.update(|chosen| {
                chosen.retain(|other| multiple && *other != own);
                chosen.extend(event_target_checked(&event).then(|| own.clone()));
            });
        };
        view! {
            <label class="option">
                <input type=if multiple { "checkbox" } else { "radio" } name=group.clone() on:change=choose />
                <span>{label} " " <small>{description}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="question">
            <legend>{question.text}</legend>
            {question.options.into_iter().map(option).collect_view()}
            {slot.mistake_view()}
        </fieldset>
    }
    .into_any()
}
