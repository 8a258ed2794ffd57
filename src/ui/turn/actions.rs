//! The line under an answer: its figures, and what can be done with it.

use icondata_lu::{LuDownload, LuGitCompareArrows, LuGitFork, LuRefreshCw, LuRotateCcw};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::ending::Badge;
use crate::agno::entity::Kind;
use crate::agno::routes::Continuation;
use crate::model::{RunId, Status, TurnId};
use crate::state::{App, Chat, Focus, Instrument, SessionHandle};
use crate::ui::widgets::{CopyButton, IconButton, button};

#[component]
pub fn Footer(turn: TurnId, run: RunId) -> impl IntoView {
    let (chat, focus, session) = (Chat::get(), Focus::get(), SessionHandle::find());
    let has_ended = Memo::new(move |_| chat.run(run, |run| run.status.has_ended()));
    let can_redo = Memo::new(move |_| {
        let is_last = chat.turns(|turns| turns.last() == Some(&turn));
        is_last && chat.run(run, |run| run.status == Status::Completed && !run.is(Kind::Workflow))
    });
    view! {
        <Show when=move || has_ended.get()>
            <div class="row wrap footer">
                <Badge run />
                <span class="end row">
                    {chat.peek(|all| !all.answer(run).is_empty()).then(|| view! { <CopyButton label="Copy answer" text=move || chat.peek(|all| all.answer(run)) /> })}
                    {compare_buttons(turn)}
                    <IconButton icon=LuDownload label="Export run" on:click=move |_| focus.instrument.set(Some(Instrument::Export(turn))) />
                    {move || session.filter(|_| can_redo.get()).map(|session| view! { <Redo session turn /> })}
                </span>
            </div>
        </Show>
    }
}

#[component]
pub fn Followups(turn: TurnId, run: RunId) -> impl IntoView {
    let (chat, session) = (Chat::get(), SessionHandle::find());
    let questions = Memo::new(move |_| {
        let is_due =
            chat.turns(|turns| turns.last() == Some(&turn)) && session.is_some_and(|session| session.get().can_send());
        if is_due { chat.run(run, |run| run.followups.clone()) } else { Vec::new() }
    });
    let ask = move |question: String| {
        button("", question.clone(), move || _ = session.map(|it| it.get().send_suggestion(question.clone())))
    };
    move || {
        questions.with(|all| {
            (!all.is_empty())
                .then(|| view! { <div class="row wrap followups">{all.iter().cloned().map(ask).collect_view()}</div> })
        })
    }
}

fn compare_buttons(turn: TurnId) -> Option<AnyView> {
    let (chat, app) = (Chat::get(), use_context::<App>()?);
    let digest = move |turn| chat.peek(|all| all.digest(turn).into());
    let with_replaced =
        move |old| button("quiet", "Compare with replaced", move || app.compared.set(vec![digest(old), digest(turn)]));
    let pick = move |_| app.compared.update(|picked| picked.push(digest(turn)));
    let buttons = view! {
        {chat.peek(|all| all[turn].replaces).map(with_replaced)}
        <IconButton icon=LuGitCompareArrows label="Compare" on:click=pick />
    };
    Some(buttons.into_any())
}

#[component]
pub fn InspectButton(run: RunId) -> impl IntoView {
    let focus = Focus::get();
    view! { <span class="end row">{button("quiet", "Inspect", move || focus.instrument.set(Some(Instrument::Inspect(run))))}</span> }
}

#[component]
fn Redo(session: SessionHandle, turn: TurnId) -> impl IntoView {
    if !session.get().is_v3 {
        return view! { <small>"Regenerate and fork need Agno 3"</small> }.into_any();
    }
    let is_forking = RwSignal::new(false);
    let fork = move |_| {
        let session = session.get();
        is_forking.set(true);
        spawn_local(async move {
            session.fork().await;
            is_forking.try_set(false);
        });
    };
    let is_busy = move || !session.get().can_send() || is_forking.get();
    view! {
        <IconButton icon=LuRefreshCw label="Regenerate" attr:disabled=is_busy on:click=move |_| session.get().redo(turn, Continuation::Regenerate) />
        <IconButton icon=LuRotateCcw label="Rerun with tools" attr:disabled=is_busy on:click=move |_| session.get().redo(turn, Continuation::Rerun) />
        <IconButton icon=LuGitFork label="Fork session" attr:disabled=is_busy on:click=fork />
    }
    .into_any()
}
