//! The form that answers a paused run. However many calls are waiting, it makes one request.

mod arguments;
mod ask;
mod decision;

use icondata_lu::LuHand;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use self::ask::Entry;
pub use self::decision::DecisionView;
use super::composer::focus_composer;
use super::widgets::{Icon, Notice, Tone};
use crate::agno::entity::Kind;
use crate::agno::pause::{Answer, Ask};
use crate::model::{PartId, PartKind, TurnId};
use crate::state::{Chat, SessionHandle};

#[component]
pub fn PauseView(part: PartId) -> impl IntoView {
    let (chat, session) = (Chat::get(), SessionHandle::find());
    let (turn, is_agent) = chat.peek(|all| (all[all[part].run].turn, all[all[part].run].is(Kind::Agent)));
    let asks = Memo::new(move |_| {
        chat.part(part, |part| match &part.kind {
            PartKind::Pause(pause) if part.span.end.is_none() => Some(pause.asks.clone()),
            _ => None,
        })
    });
    let note = |text: &'static str| view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any();
    move || match (asks.get(), session) {
        (None, _) => ().into_any(),
        (Some(_), None) => note("The run paused here for an answer."),
        (Some(_), Some(session)) if !is_agent && !session.get().is_v3 => note(
            "This run waits for an answer, but Agno 2 cannot continue a paused team. Upgrade the server to Agno 3, or send a new message.",
        ),
        (Some(asks), Some(session)) if asks.is_empty() => view! {
            <Show when=move || session.get().can_send()>
                <Notice tone=Tone::Warning>
                    <p>"The run is paused, but the server has not said what it waits for."</p>
                    <button type="button" on:click=move |_| session.get().reload()>"Check again"</button>
                </Notice>
            </Show>
        }
        .into_any(),
        (Some(asks), Some(session)) => view! { <Form session turn asks /> }.into_any(),
    }
}

#[component]
fn Form(session: SessionHandle, turn: TurnId, asks: Vec<Ask>) -> impl IntoView {
    let entries = StoredValue::new(asks.into_iter().map(Entry::new).collect::<Vec<_>>());
    let (is_sending, failure) = (RwSignal::new(false), RwSignal::new(None));
    // A single yes or no needs no separate Submit.
    let is_one_verdict = entries.with_value(|entries| matches!(entries.as_slice(), [only] if only.takes_verdict()));
    let submit = Callback::new(move |()| {
        let answers: Vec<Option<Answer>> = entries.with_value(|entries| entries.iter().map(Entry::answer).collect());
        let Some(answers) = answers.into_iter().collect::<Option<Vec<_>>>().filter(|_| !is_sending.get_untracked())
        else {
            return;
        };
        let session = session.get();
        is_sending.set(true);
        failure.set(None);
        spawn_local(async move {
            match session.answer(turn, answers).await {
                Ok(()) => focus_composer(),
                // If the form is gone by now, the composer says it.
                Err(error) => session.problem.set(
                    failure
                        .try_set(Some(error.clone()))
                        .flatten()
                        .or_else(|| session.live.peek().open_pause(turn).is_none().then_some(error)),
                ),
            }
            is_sending.try_set(false);
        });
    });
    let on_submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        submit.run(());
    };
    let on_verdict = is_one_verdict.then_some(submit);
    view! {
        <form class="pause" aria-label="Input needed" novalidate on:submit=on_submit>
            <fieldset disabled=move || is_sending.get() || !session.get().can_send()>
                <p><span class="tag input"><Icon icon=LuHand />"Input needed"</span></p>
                {entries.get_value().into_iter().map(|entry| entry.view(on_verdict)).collect_view()}
                {move || failure.get().map(|failure| view! { <Notice tone=Tone::Error>{failure}</Notice> })}
                {(!is_one_verdict).then(|| view! { <div class="row"><button class="main end">"Submit"</button></div> })}
            </fieldset>
        </form>
    }
}
