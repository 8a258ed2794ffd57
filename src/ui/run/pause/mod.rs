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
use crate::agno::pause::{Answer, Pause};
use crate::model::{PartId, PartKind, TurnId};
use crate::state::{App, Chat, PauseDraft, SessionHandle};
use crate::ui::widgets::focus_composer;
use crate::ui::widgets::{Icon, Notice, Tone};
use crate::words::{t, t_view};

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
    move || match (pause.get(), session) {
        (None, _) => ().into_any(),
        (Some(_), None) => note(t!(pause.paused_here).into()),
        (Some(_), Some(session)) if let Some(original) = copied_from.get() => {
            let href = untrack(|| App::get().route_to(Some(session.get().entity()), Some(original)).query());
            let link = move |children: ChildrenFn| view! { <a href=href.clone()>{children()}</a> };
            view! {
                <Notice tone=Tone::Warning>
                    <p>{t_view!(pause.forked_while_waiting, <link> = link)}</p>
                </Notice>
            }
            .into_any()
        }
        (Some(Pause { failed_step: Some(step), .. }), Some(_)) => note(t!(pause.step_failed, step)),
        (Some(_), Some(session)) if !is_agent && !session.get().is_v3 => note(t!(pause.team_needs_agno_3).into()),
        (Some(pause), Some(session)) if pause.asks.is_empty() => view! {
            <Show when=move || session.get().can_send()>
                <Notice tone=Tone::Warning>
                    <p>{t!(pause.question_unknown)}</p>
                    <button type="button" on:click=move |_| session.get().reload()>
                        {t!(common.check_again)}
                    </button>
                </Notice>
            </Show>
        }
        .into_any(),
        (Some(pause), Some(session)) => view! { <Form session turn pause /> }.into_any(),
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
        let what = need.word();
        view! { <Notice tone=Tone::Warning>{t!(pause.option_is_lost, what)}</Notice> }
    });
    let on_verdict = is_alone.then_some(submit);
    view! {
        <form class="pause" aria-label=t!(common.input_needed) novalidate on:submit=on_submit>
            <fieldset disabled=move || is_sending.get() || !session.get().can_send()>
                <p>
                    <span class="tag input">
                        <Icon icon=LuHand />
                        {t!(common.input_needed)}
                    </span>
                </p>
                {lost}
                {entries.get_value().into_iter().map(|entry| ask::view(entry, on_verdict)).collect_view()}
                {move || failure.get().map(|failure| view! { <Notice tone=Tone::Error>{failure}</Notice> })}
                {(!is_alone)
                    .then(|| {
                        view! {
                            <div class="row">
                                <button class="main end">{t!(pause.submit)}</button>
                            </div>
                        }
                    })}
            </fieldset>
        </form>
    }
}
