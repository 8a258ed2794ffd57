//! What a change would stop, said before it is made.

use leptos::prelude::*;

use super::CurrentInventory;
use super::saving::users_now;
use crate::agno::component;
use crate::agno::entity::Entity;
use crate::agno::manage::{self, ManagedState, User};
use crate::state::{App, Holders};
use crate::ui::widgets::{Confirmation, Notice, Tone, not_loaded};
use crate::words::t;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Disable,
    Delete,
}

fn user_list<'a>(heading: &'static str, users: impl Iterator<Item = &'a User>) -> AnyView {
    let row = |user: &User| {
        let through =
            (!user.through.is_empty()).then(|| (" ", t!(managing.through_members, members = user.through.join(", "))));
        view! {
            <li dir="auto">
                <b>{user.name.clone()}</b>
                <span class="muted">{through}</span>
            </li>
        }
    };
    let rows = users.map(row).collect_view();
    (!rows.is_empty())
        .then(|| {
            view! {
                <p>{heading}</p>
                <ul class="affected" aria-label=heading>
                    {rows}
                </ul>
            }
        })
        .into_any()
}

fn affected(users: &[User]) -> AnyView {
    let stopping = user_list(t!(managing.these_will_not_run), users.iter().filter(|user| user.stops));
    let losing = user_list(t!(managing.these_lose_tools), users.iter().filter(|user| !user.stops));
    (stopping, losing).into_any()
}

/// Asks before a server or a remote agent is disabled or deleted.
pub fn ending_dialog(ending: Ending, name: &str, state: ManagedState, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let (title, action, call) = match ending {
        Ending::Disable => (t!(managing.disable_question, name), t!(managing.disable), state.enable(false)),
        Ending::Delete => (t!(managing.delete_question, name), t!(common.delete), state.delete()),
    };
    let users = app.read(move || Some(state.clone()), move |_, state| async move { users_now(app, &state).await });
    let is_possible = Signal::derive(move || users.value().is_some());
    let body = move || match users.value()? {
        users if users.is_empty() => Some(view! { <p>{t!(managing.nothing_uses_it)}</p> }.into_any()),
        users => Some(affected(&users)),
    };
    view! {
        <Confirmation title action is_possible request=move || app.change(call.clone()) on_close>
            {not_loaded(users, t!(managing.finding_out_what_uses_it))}
            {body}
            {(ending == Ending::Delete).then(|| view! { <p class="muted">{t!(managing.sessions_stay)}</p> })}
        </Confirmation>
    }
    .into_any()
}

pub fn delete_stored_dialog(entity: &Entity, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let inventory = CurrentInventory::get().get_untracked();
    let is_managed = inventory.managed.is_ok();
    let keeps_former_members = inventory.catalog.is_v3() && !is_managed;
    let id = entity.key.id.clone();
    let call = if is_managed { manage::delete_stored(&id) } else { component::delete(&id) };
    let holders = app.read(
        move || Some(id.clone()),
        move |_, id| {
            let inventory = inventory.clone();
            async move { app.holders_of(&id, &inventory).await }
        },
    );
    let can_delete =
        move |holders: &Holders| holders.current.is_empty() && (holders.former.is_empty() || !keeps_former_members);
    let is_possible = Signal::derive(move || holders.value().as_ref().is_some_and(can_delete));
    let body = move || {
        let Holders { current, former } = holders.value()?;
        let former = former.join(", ");
        let sentence = if !current.is_empty() {
            return Some(user_list(t!(managing.still_used_by), current.iter()));
        } else if former.is_empty() {
            format!("{} {}", t!(managing.no_team_uses_it), t!(managing.sessions_stay))
        } else if keeps_former_members {
            t!(managing.former_member_is_kept, former)
        } else {
            format!("{} {}", t!(managing.former_versions_stop, former), t!(managing.sessions_stay))
        };
        Some(view! { <p>{sentence}</p> }.into_any())
    };
    view! {
        <Confirmation
            title=t!(managing.delete_question, name = entity.name)
            action=t!(common.delete)
            is_possible
            request=move || app.change(call.clone())
            on_close
        >
            {not_loaded(holders, t!(managing.finding_out_what_uses_it))}
            {body}
        </Confirmation>
    }
    .into_any()
}

/// Shown in a form whose edit would stop something. The same edit goes through when it is submitted again.
#[derive(Clone, Copy, Default)]
pub struct Warning(RwSignal<Option<(Vec<User>, String)>>);

impl Warning {
    /// Whether there is anyone to warn of.
    pub fn raise(self, users: Vec<User>, cause: String) -> bool {
        let is_needed = !users.is_empty();
        self.0.try_set(is_needed.then_some((users, cause)));
        is_needed
    }

    pub fn is_raised(self) -> bool {
        self.0.with(Option::is_some)
    }

    pub fn action(self) -> Signal<&'static str> {
        Signal::derive(move || if self.is_raised() { t!(managing.save_anyway) } else { t!(common.save) })
    }

    /// `watch` reads every field, since a warning is about one edit.
    pub fn view(self, watch: impl Fn() + 'static) -> AnyView {
        Effect::new(move || {
            watch();
            self.0.set(None);
        });
        let notice = move || {
            let (users, cause) = self.0.get()?;
            Some(view! {
                <Notice tone=Tone::Error>
                    <p>{cause}</p>
                    {affected(&users)}
                </Notice>
            })
        };
        notice.into_any()
    }
}
