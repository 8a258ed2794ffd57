//! The form that answers a paused run. However many calls are waiting, it makes one request.

mod arguments;
mod ask;
mod decision;
mod entry;

use icondata_lu::LuHand;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

pub use self::decision::DecisionView;
use self::entry::{Entered, Entry};
use crate::agno::entity::Kind;
use crate::agno::options::Need;
use crate::agno::pause::{Answer, Pause};
use crate::model::{PartId, PartKind, TurnId};
use crate::state::{App, Chat, PauseDraft, SessionHandle};
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Icon, Notice, Tone};

#[component]
pub fn PauseView(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let session = SessionHandle::find();
    let (turn, is_agent) = chat.peek(|all| (all[all[part].run].turn, all[all[part].run].is(Kind::Agent)));
    let pause = Memo::new(move |_| {
        chat.part(part, |part| match &part.kind {
            PartKind::Pause(pause) if part.span.end.is_none() => Some(pause.clone()),
            _ => None,
        })
    });
    let copied_from = Memo::new(move |_| chat.turn(turn, |turn| turn.copied_from.clone()));
    let note = |text: String| view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any();
    move || {
        match (pause.get(), session) {
        (None, _) => ().into_any(),
        (Some(_), None) => note("The run paused here for an answer.".into()),
        (Some(_), Some(session)) if let Some(original) = copied_from.get() => {
            let href = untrack(|| App::get().route_to(Some(session.get().entity()), Some(original)).query());
            view! {
                <Notice tone=Tone::Warning>
                    <p>
                        "This run was waiting when the session was forked. " <a href=href>"The original session"</a>
                        " takes the answer, and shows what came of it."
                    </p>
                </Notice>
            }
            .into_any()
        }
        (Some(Pause { failed_step: Some(step), .. }), Some(_)) => note(format!(
            "The workflow paused because the step “{step}” failed. This server has no way to retry, skip or cancel such a run from outside. Send a new message to start over."
        )),
        (Some(_), Some(session)) if !is_agent && !session.get().is_v3 => note(
            "This run waits for an answer, but Agno 2 cannot continue a paused team. Upgrade the server to Agno 3, or send a new message.".into(),
        ),
        (Some(pause), Some(session)) if pause.asks.is_empty() => view! {
            <Show when=move || session.get().can_send()>
                <Notice tone=Tone::Warning>
                    <p>"The run is paused, but the server has not said what it waits for."</p>
                    <button type="button" on:click=move |_| session.get().reload()>
                        "Check again"
                    </button>
                </Notice>
            </Show>
        }
        .into_any(),
        (Some(pause), Some(session)) => view! { <Form session turn pause /> }.into_any(),
    }
    }
}

#[component]
fn Form(session: SessionHandle, turn: TurnId, pause: Pause) -> impl IntoView {
    let asked = pause.identity();
    let run_id = Chat::get().peek(|all| all.root(turn).wire_id.clone());
    let draft = StoredValue::new(PauseDraft::of(&run_id, &asked));
    let mut kept = draft.with_value(PauseDraft::get::<Vec<Entered>>).unwrap_or_default().into_iter();
    let can_decline = session.get().entity().kind != Kind::Team
        || untrack(|| App::get().catalog()).is_some_and(|catalog| catalog.lets_teams_decline());
    let entries: Vec<_> = pause.asks.into_iter().map(|ask| Entry::new(ask, kept.next(), can_decline)).collect();
    // A single question is sent by its own buttons.
    let is_alone = entries.len() == 1;
    let entries = StoredValue::new(entries);
    Effect::watch(
        move || entries.with_value(|entries| entries.iter().map(Entry::entered).collect::<Vec<_>>()),
        move |entered, _, _| draft.with_value(|draft| draft.set(entered)),
        false,
    );

    let is_sending = RwSignal::new(false);
    let failure = RwSignal::new(None);
    let submit = Callback::new(move |()| {
        let answers: Vec<Option<Answer>> = entries.with_value(|entries| entries.iter().map(Entry::answer).collect());
        let Some(answers) = answers.into_iter().collect::<Option<Vec<_>>>().filter(|_| !is_sending.get_untracked())
        else {
            return;
        };
        let session = session.get();
        let asked = asked.clone();
        let draft = draft.get_value();
        is_sending.set(true);
        failure.set(None);
        session.problem.set(None);
        spawn_local(async move {
            match session.answer(turn, asked.clone(), answers).await {
                Ok(()) => {
                    draft.forget();
                    focus_composer();
                }
                Err(error) => {
                    let is_open = session.live.peek().open_pause(turn).is_some_and(|(_, it)| it.identity() == asked);
                    // If the form is gone by now, the composer says it.
                    if !is_open || failure.try_set(Some(error.clone())).is_some() {
                        session.problem.set(Some(error));
                    }
                }
            }
            is_sending.try_set(false);
        });
    });
    let on_submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        entries.with_value(|entries| entries.iter().filter(|_| is_alone).for_each(Entry::take_back_refusal));
        submit.run(());
    };
    let lost = session.get().lost_at_pause(turn).map(|need| {
        let what = if need == Need::Dependencies { "dependencies" } else { "factory input" };
        view! {
            <Notice tone=Tone::Warning>
                {format!(
                    "This server goes on after a pause without the {what} from Run options, and uses the defaults.",
                )}
            </Notice>
        }
    });
    let on_verdict = is_alone.then_some(submit);
    view! {
        <form class="pause" aria-label="Input needed" novalidate on:submit=on_submit>
            <fieldset disabled=move || is_sending.get() || !session.get().can_send()>
                <p>
                    <span class="tag input">
                        <Icon icon=LuHand />
                        "Input needed"
                    </span>
                </p>
                {lost}
                {entries.get_value().into_iter().map(|entry| ask::view(entry, on_verdict)).collect_view()}
                {move || failure.get().map(|failure| view! { <Notice tone=Tone::Error>{failure}</Notice> })}
                {(!is_alone)
                    .then(|| {
                        view! {
                            <div class="row">
                                <button class="main end">"Submit"</button>
                            </div>
                        }
                    })}
            </fieldset>
        </form>
    }
}
