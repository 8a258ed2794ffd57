//! The turns of a conversation. Only a few are mounted: the last ones, or those where the user has gone.

mod find;
mod reveal;
mod scroller;

use std::ops::Range;
use std::rc::Rc;

use icondata_lu::LuArrowDown;
use leptos::html;
use leptos::prelude::*;
use web_sys::Element;

pub use self::find::FindBar;
use self::reveal::reveal;
use self::scroller::Scroller;
use crate::browser::observers::Sizes;
use crate::state::{Chat, Focus};
use crate::ui::run::panel::Sheet;
use crate::ui::run::turn::TurnView;
use crate::ui::widgets::Icon;
use crate::words::t;

/// More follow at once if these do not fill the screen.
const FIRST_TURNS: usize = 2;
const MORE_TURNS: usize = 12;
const TO_THE_END: usize = usize::MAX;

fn last(turns: usize, of: usize) -> Range<usize> {
    of.saturating_sub(turns)..TO_THE_END
}

#[component]
pub fn Transcript() -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let viewport = NodeRef::<html::Section>::new();
    let content = NodeRef::<html::Div>::new();
    let following = RwSignal::new(true);
    let kept = StoredValue::new_local(None::<(Rc<Scroller>, Option<Sizes>)>);
    let scroller = move || kept.try_with_value(|kept| Some(Rc::clone(&kept.as_ref()?.0))).flatten();

    let total = Memo::new(move |_| chat.turns(<[_]>::len));
    let chosen = RwSignal::new(last(FIRST_TURNS, total.get_untracked()));
    let window = Memo::new(move |_| {
        let chosen = chosen.get();
        let total = total.get();
        chosen.start.min(last(FIRST_TURNS, total).start)..if chosen.end < total { chosen.end } else { TO_THE_END }
    });
    let load_earlier = move |turns: usize| {
        let Range { start, end } = window.try_get_untracked().filter(|window| window.start > 0)?;
        scroller()?.hold(content.get_untracked()?.query_selector(".turn").ok()??);
        chosen.set(start.saturating_sub(turns)..end);
        Some(())
    };
    let load_later = move |_| {
        following.set(false);
        chosen.set(window.get().start..window.get().end.saturating_add(MORE_TURNS));
    };
    let go_to_latest = move |turns: usize| {
        let now = window.get_untracked();
        let latest = last(turns, total.get_untracked());
        chosen.set(if now.end == TO_THE_END {
            now.start.max(latest.start)..TO_THE_END
        } else {
            last(FIRST_TURNS, total.get_untracked())
        });
        scroller().inspect(|scroller| scroller.jump_to_bottom());
    };

    Effect::new(move |_| {
        let viewport = Element::from(viewport.get()?);
        let content = Element::from(content.get()?);
        let own = Rc::new(Scroller::new(viewport.clone(), following));
        let observed = Rc::clone(&own);
        let sizes = Sizes::watch(&[&viewport, &content], move || {
            if observed.on_resize() && window.get_untracked().start > 0 {
                request_animation_frame(move || _ = load_earlier(FIRST_TURNS));
            }
        });
        kept.set_value(Some((own, sizes)));
        Some(())
    });
    // A new turn is the user's own, so go to it, and let the oldest ones go.
    let on_new_turn = move |total: &usize, before: Option<&usize>, _| {
        if before.is_some_and(|before| total > before) {
            go_to_latest(MORE_TURNS);
        }
    };
    Effect::watch(move || total.get(), on_new_turn, false);
    Effect::new(move |_| {
        let place = focus.destination.get()?;
        let at = chat.peek(|all| all.turns().iter().position(|turn| *turn == all[place.run].turn))?;
        scroller()?.stay();
        if !window.get_untracked().contains(&at) {
            chosen.set(at.saturating_sub(1)..at + FIRST_TURNS);
        }
        reveal(content.get_untracked()?.into(), place, focus, scroller()?);
        Some(())
    });

    let on_scroll = move |_| {
        if scroller().is_some_and(|scroller| scroller.on_scroll()) {
            load_earlier(MORE_TURNS);
        }
    };
    let on_click = move |event: web_sys::MouseEvent| {
        if let Ok(Some(_)) = event_target::<Element>(&event).closest("[aria-expanded], [role=tab]") {
            scroller().inspect(|scroller| scroller.stay());
        }
    };
    let mounted = move || {
        chat.turns(|turns| turns.iter().copied().take(window.get().end).skip(window.get().start).collect::<Vec<_>>())
    };
    let has_later = move || window.get().end != TO_THE_END;
    view! {
        <div class="transcript-frame">
            <section
                node_ref=viewport
                class="transcript"
                class:following=following
                aria-label=t!(common.transcript)
                tabindex="0"
                on:scroll=on_scroll
                on:click:capture=on_click
            >
                <div node_ref=content class="column">
                    <Show when=move || window.get().start != 0>
                        <button type="button" class="quiet more" on:click=move |_| _ = load_earlier(2 * MORE_TURNS)>
                            {t!(transcript.load_earlier)}
                        </button>
                    </Show>
                    <For each=mounted key=|turn| *turn let:turn>
                        <TurnView turn />
                    </For>
                    <Show when=has_later>
                        <button type="button" class="quiet more" on:click=load_later>
                            {t!(transcript.load_later)}
                        </button>
                    </Show>

                </div>
            </section>
            <div class="floating">
                <Show when=move || !following.get() || has_later()>
                    <button type="button" class="jump" on:click=move |_| go_to_latest(usize::MAX)>
                        <Icon icon=LuArrowDown />
                        {t!(transcript.jump_to_latest)}
                    </button>
                </Show>
                <Sheet />
            </div>
        </div>
    }
}
