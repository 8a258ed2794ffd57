//! The controls for one thing that a run asks.

use leptos::prelude::*;

use super::arguments::Arguments;
use super::entry::{Entry, Slot};
use crate::agno::pause::{Ask, AskKind, InputField, OnReject, Question, Subject};
use crate::browser::focus::submit_focused_form;
use crate::browser::ids::uuid;
use crate::json::JsonBuf;
use crate::ui::widgets::{Binding, aria, input_field, link_if_safe};
use crate::words::{t, t_view};

/// `on_verdict` sends the form at once, where this is all that it asks.
pub fn view(entry: Entry, on_verdict: Option<Callback<()>>) -> AnyView {
    let slots = entry.slots.clone();
    let slot = slots.first().copied().unwrap_or_default();
    let text_area = |label: &'static str| {
        view! {
            <label class="field">
                <span>{label}</span>
                <textarea rows="3" bind:value=slot.typed></textarea>
            </label>
            {mistake_view(slot)}
        }
        .into_any()
    };
    let controls = match entry.ask.kind.clone() {
        AskKind::Confirm => ().into_any(),
        AskKind::External => text_area(t!(common.result)),
        AskKind::Review { .. } => text_area(t!(pause.output)),
        AskKind::Links(links) => links.into_iter().map(link_view).collect_view().into_any(),
        AskKind::Input(fields) => fields.into_iter().zip(slots).map(field_view).collect_view().into_any(),
        AskKind::Questions(questions) => questions.into_iter().zip(slots).map(question_view).collect_view().into_any(),
    };
    let buttons = buttons(&entry, on_verdict);
    let (name, heading) = heading(entry.ask);
    view! {
        <div class="ask" role="group" aria-label=name>
            {heading}
            {controls}
            {buttons}
        </div>
    }
    .into_any()
}

fn buttons(entry: &Entry, on_verdict: Option<Callback<()>>) -> AnyView {
    let Entry { approved, note, is_undecided, .. } = *entry;
    let takes_verdict = entry.takes_verdict();
    let button = move |label: &'static str, verdict: bool| {
        let choose = move |_| {
            let is_taken_back = !takes_verdict && on_verdict.is_none() && approved.get() == Some(verdict);
            approved.set((!is_taken_back).then_some(verdict));
            is_undecided.set(false);
            on_verdict.inspect(|submit| submit.run(()));
        };
        let is_pressed = aria(move || approved.get() == Some(verdict));
        let pressed = move || on_verdict.is_none().then(&is_pressed);
        view! {
            <button type="button" class:main=verdict && on_verdict.is_some() aria-pressed=pressed on:click=choose>
                {label}
            </button>
        }
        .into_any()
    };
    let is_rejection = takes_verdict && !matches!(entry.ask.kind, AskKind::Links(_));
    let (no, note_hint) = match is_rejection {
        true => (t!(pause.reject), t!(pause.why_reject)),
        false => (t!(pause.decline), t!(pause.why_decline)),
    };
    let yes = match entry.ask.kind {
        AskKind::Links(_) => Some(button(t!(pause.continue_label), true)),
        _ if takes_verdict => Some(button(t!(pause.approve), true)),
        _ => on_verdict.map(|_| view! { <button class="main">{t!(pause.submit)}</button> }.into_any()),
    };
    if !takes_verdict && !entry.can_decline {
        return view! {
            <div class="row wrap">
                <small>{t!(pause.team_cannot_decline)}</small>
                <span class="end">{yes}</span>
            </div>
        }
        .into_any();
    }
    // Enter in the note must not decide anything.
    let ignore_enter = |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
        }
    };
    let is_review = matches!(entry.ask.kind, AskKind::Review { .. });
    let consequence = match entry.ask.subject {
        Subject::Step { on_reject: OnReject::Cancel, .. } => Some(t!(pause.no_cancels, no)),
        Subject::Step { on_reject: OnReject::Retry, .. } => Some(t!(pause.no_retries, no)),
        Subject::Step { on_reject: OnReject::GoOn, .. } if is_review => Some(t!(pause.no_goes_on, no)),
        Subject::Step { on_reject: OnReject::GoOn, .. } => Some(t!(pause.no_skips, no)),
        Subject::Tool { .. } => None,
    };
    view! {
        <div class="row wrap verdict">
            <input aria-label=t!(pause.note) placeholder=note_hint bind:value=note on:keydown=ignore_enter />
            <span class="end row">{button(no, false)} {yes}</span>
        </div>
        {consequence.map(|consequence| view! { <small>{consequence}</small> })}
        <Show when=move || is_undecided.get()>
            <p class="mistake" role="alert">
                {t!(pause.choose_one_of_these)}
            </p>
        </Show>
    }
    .into_any()
}

fn mistake_view(slot: Slot) -> impl IntoView {
    move || {
        slot.mistake.get().map(|mistake| {
            view! {
                <p class="mistake" role="alert">
                    {mistake.to_string()}
                </p>
            }
        })
    }
}

fn link_view((url, message): (String, String)) -> AnyView {
    let link = link_if_safe(url);
    view! {
        <div class="markdown">
            <p class="verbatim">{message}</p>
            <p>{link}</p>
        </div>
    }
    .into_any()
}

/// The name of what asks, and the words above its controls.
fn heading(Ask { subject, kind, .. }: Ask) -> (String, AnyView) {
    match subject {
        Subject::Step { name, message, .. } => {
            let message = message.filter(|_| !matches!(kind, AskKind::Questions(_)));
            let shown_name = name.clone();
            let heading = view! {
                <p>
                    <b>{t_view!(pause.step_named, name = shown_name, <code> = <code />)}</b>
                </p>
                {message.map(|text| view! { <p class="verbatim">{text}</p> })}
            };
            (name, heading.into_any())
        }
        Subject::Tool { call, member, approval_id } => {
            let tool = call.name.clone();
            let title = match kind {
                AskKind::Confirm => t_view!(pause.run_question, tool, <code> = <code />).into_any(),
                AskKind::External => t_view!(pause.run_yourself, tool, <code> = <code />).into_any(),
                AskKind::Links(_) => t_view!(pause.needs_visit, tool, <code> = <code />).into_any(),
                AskKind::Questions(_) => t!(pause.questions_for_you).into_any(),
                _ => t_view!(pause.needs_input, tool, <code> = <code />).into_any(),
            };
            let heading = view! {
                <p class="row wrap">
                    <b>{title}</b>
                    {member.map(|member| view! { <span class="tag agent">{member}</span> })}
                    {approval_id.map(|_| view! { <small>{t!(pause.decision_is_recorded)}</small> })}
                </p>
                {matches!(kind, AskKind::Confirm | AskKind::External).then(|| view! { <Arguments args=call.args /> })}
            };
            (call.name, heading.into_any())
        }
    }
}

fn field_view((field, slot): (InputField, Slot)) -> AnyView {
    let input = field.input();
    if field.is_fixed {
        let id = uuid();
        return view! {
            <div class="field">
                <span class="row wrap">
                    <label for=id.clone()>{field.name}</label>
                    <small>{t!(pause.fixed_by_model)}</small>
                </span>
                <textarea id=id class="growing" rows="1" readonly prop:value=field.value.json().display()></textarea>
            </div>
        }
        .into_any();
    }
    let is_unstated = field.required.is_none();
    let may_be_left_empty = move || {
        let was_missed = slot.mistake.get().is_some() || slot.is_left_empty.get();
        is_unstated && was_missed && slot.typed.with(|typed| typed.trim().is_empty())
    };
    let first = input.value_of(&slot.typed.get_untracked());
    let binding = Binding {
        on_change: Callback::new(move |value: JsonBuf| slot.typed.set(value.json().display())),
        is_checked: Signal::derive(move || slot.mistake.get().is_some() && !slot.is_left_empty.get()),
        on_enter: Some(Callback::new(|()| submit_focused_form())),
    };
    view! {
        {input_field(input, first, binding)}
        <Show when=may_be_left_empty>
            <label class="check">
                <input type="checkbox" bind:checked=slot.is_left_empty />
                {t!(pause.leave_it_empty)}
            </label>
        </Show>
    }
    .into_any()
}

fn question_view((question, slot): (Question, Slot)) -> AnyView {
    let group = uuid();
    let multiple = question.multiple;
    let option = |(label, description): (String, Option<String>)| {
        let own = label.clone();
        let choose = move |event| {
            slot.mistake.set(None);
            slot.chosen.update(|chosen| {
                chosen.retain(|other| multiple && *other != own);
                chosen.extend(event_target_checked(&event).then(|| own.clone()));
            });
        };
        let is_chosen = slot.chosen.with_untracked(|chosen| chosen.contains(&label));
        view! {
            <label class="option">
                <input
                    type=if multiple { "checkbox" } else { "radio" }
                    name=group.clone()
                    checked=is_chosen
                    on:change=choose
                />
                <span>{label} " " <small>{description}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="question">
            <legend>{question.text}</legend>
            {question.options.into_iter().map(option).collect_view()}
            {mistake_view(slot)}
        </fieldset>
    }
    .into_any()
}
