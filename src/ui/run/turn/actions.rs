//! The line under an answer: its figures, and what can be done with it.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use icondata_lu::{LuDownload, LuGitCompareArrows, LuGitFork, LuRefreshCw, LuRotateCcw};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::ending::Badge;
use crate::agno::entity::Kind;
use crate::model::{RunId, Status, TurnId};
use crate::state::{App, Chat, Focus, RunDialog, Session, SessionHandle};
use crate::ui::widgets::{CopyButton, IconButton, button, toggle};
use crate::words::t;

#[component]
pub fn Footer(turn: TurnId, run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let session = SessionHandle::find();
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
                    {chat
                        .peek(|all| !all.answer(run).is_empty())
                        .then(|| {
                            view! {
                                {toggle(
                                    t!(data.raw),
                                    Signal::derive(move || focus.is_raw(turn)),
                                    move |is_on| focus.set_raw(turn, is_on),
                                )}
                                <CopyButton label=t!(turn.copy_answer) text=move || chat.peek(|all| all.answer(run)) />
                            }
                        })} {compare_buttons(turn)}
                    <IconButton
                        icon=LuDownload
                        label=t!(common.export_run)
                        on_click=move |_| focus.dialog.set(Some(RunDialog::Export(turn)))
                    /> {move || session.filter(|_| can_redo.get()).map(|session| view! { <Redo session turn /> })}
                </span>
            </div>
        </Show>
    }
}

#[component]
pub fn Followups(turn: TurnId, run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let session = SessionHandle::find();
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
    let chat = Chat::get();
    let app = use_context::<App>()?;
    let digest = move |turn| chat.peek(|all| all.digest(turn).into());
    let with_replaced = move |old| {
        button("quiet", t!(turn.compare_with_replaced), move || app.compared.set(vec![digest(old), digest(turn)]))
    };
    let pick = move |_| app.compared.update(|picked| picked.push(digest(turn)));
    let buttons = view! {
        {chat.peek(|all| all[turn].replaces).map(with_replaced)}
        <IconButton icon=LuGitCompareArrows label=t!(turn.compare) on_click=pick />
    };
    Some(buttons.into_any())
}

#[component]
pub fn InspectButton(run: RunId) -> impl IntoView {
    let focus = Focus::get();
    view! {
        <span class="end row">
            {button("quiet", t!(turn.inspect), move || focus.dialog.set(Some(RunDialog::Inspect(run))))}
        </span>
    }
}

#[component]
fn Redo(session: SessionHandle, turn: TurnId) -> impl IntoView {
    if !session.get().is_v3 {
        return view! { <small>{t!(turn.redo_needs_agno_3)}</small> }.into_any();
    }
    let is_asking = RwSignal::new(false);
    let perform = move |action: fn(Rc<Session>, TurnId) -> LocalBoxFuture<'static, ()>| {
        move |_| {
            let work = action(session.get(), turn);
            is_asking.set(true);
            spawn_local(async move {
                work.await;
                is_asking.try_set(false);
            });
        }
    };
    let regenerate = perform(|session, turn| Box::pin(async move { session.regenerate(turn).await }));
    let rerun = perform(|session, turn| Box::pin(async move { session.send_again(turn).await }));
    let fork = perform(|session, _| Box::pin(async move { session.fork().await }));
    let disabled = Signal::derive(move || !session.get().can_send() || is_asking.get());
    let app = App::get();
    // A factory would be asked without its input, and its sessions cannot be forked.
    let is_factory =
        move || app.catalog().is_some_and(|it| it.entity(&session.get().entity()).is_some_and(|it| it.is_factory));
    view! {
        <Show when=move || !is_factory()>
            <IconButton icon=LuRefreshCw label=t!(turn.regenerate) disabled on_click=regenerate />
        </Show>
        <IconButton icon=LuRotateCcw label=t!(turn.rerun_with_tools) disabled on_click=rerun />
        <Show when=move || !is_factory()>
            <IconButton icon=LuGitFork label=t!(turn.fork_session) disabled on_click=fork />
        </Show>
    }
    .into_any()
}
