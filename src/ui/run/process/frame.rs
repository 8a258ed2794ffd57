//! What all cards have: a head that opens and selects them, and a way to cancel.

use leptos::prelude::*;

use crate::model::views::Issue;
use crate::model::{Link, RunId, Status, TurnId};
use crate::state::{App, Chat, Focus, PanelTab, Scope, SessionHandle};
use crate::ui::widgets::{Chevron, Look, StatusMark, aria, tag};
use crate::words::t;

/// Opening a card selects it, and the results then follow it.
#[component]
pub fn CardHead(
    turn: TurnId,
    scope: Scope,
    open: RwSignal<bool>,
    status: Memo<Status>,
    time: AnyView,
    children: Children,
) -> impl IntoView {
    let focus = Focus::get();
    let app = use_context::<App>();
    let toggle = move |_| {
        open.set(!open.get());
        if open.get() {
            focus.select(Some(turn), scope.clone());
            app.inspect(|app| app.settings.panel_tab.set(PanelTab::Results));
        } else if focus.scope.get() == scope {
            focus.scope.set(Scope::All);
        }
    };
    view! {
        <button type="button" class="fold-head" aria-expanded=aria(move || open.get()) on:click=toggle>
            {children()}
            <span class="end row">
                <StatusMark look=Memo::new(move |_| Look::of_run(&status.get())) />
                <small>{time}</small>
                <Chevron />
            </span>
        </button>
    }
}

/// How many errors there are inside a run, which may itself have gone well.
#[component]
pub fn InnerErrors(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let is_inner = move |issue: &&Issue| issue.is_error && (issue.run != run || issue.part.is_some());
    let errors = Memo::new(move |_| chat.branch(run, |all| all.summary(run)).issues.iter().filter(is_inner).count());
    move || (errors.get() > 0).then(|| tag("failed", t!(counts.errors, count = errors.get())))
}

/// AgentOS cannot cancel one member alone.
#[component]
pub fn CancelButton(turn: TurnId, status: Memo<Status>) -> impl IntoView {
    let chat = Chat::get();
    let session = SessionHandle::find();
    let can_cancel = Memo::new(move |_| {
        status.get() == Status::Running && session.is_some_and(|session| session.get().running.get() == Some(turn))
    });
    view! {
        <Show when=move || can_cancel.get()>
            <button
                type="button"
                class="quiet end"
                title=t!(process.cancels_all_members)
                disabled=move || chat.turn(turn, |turn| turn.link == Link::Stopping)
                on:click=move |_| _ = session.map(|session| session.get().runner().stop())
            >
                {t!(process.cancel_whole_run)}
            </button>
        </Show>
    }
}
