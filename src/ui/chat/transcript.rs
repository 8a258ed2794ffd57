//! The turns of a conversation. Only the last few are mounted, and earlier ones as the user goes there.

use std::rc::Rc;

use icondata_lu::LuArrowDown;
use leptos::html;
use leptos::prelude::*;
use web_sys::Element;

use super::scroller::Scroller;
use crate::browser::observers::Sizes;
use crate::state::Chat;
use crate::ui::turn::TurnView;
use crate::ui::widgets::Icon;

const FIRST_TURNS: usize = 3;
const MORE_TURNS: usize = 12;

#[component]
pub fn Transcript(children: Children) -> impl IntoView {
    let chat = Chat::get();
    let (viewport, content) = (NodeRef::<html::Section>::new(), NodeRef::<html::Div>::new());
    let following = RwSignal::new(true);
    let scroller = StoredValue::new_local(None::<(Rc<Scroller>, Option<Sizes>)>);
    let with_scroller = move || scroller.try_with_value(|kept| Some(Rc::clone(&kept.as_ref()?.0))).flatten();

    let total = Memo::new(move |_| chat.turns(<[_]>::len));
    // The first mounted turn, once the user has moved it.
    let chosen_start = RwSignal::new(None::<usize>);
    let start = Memo::new(move |before: Option<&(usize, usize)>| {
        let latest = total.get().saturating_sub(FIRST_TURNS);
        let kept = before.filter(|(_, total)| *total > 0).map(|(start, _)| *start);
        (chosen_start.get().or(kept).unwrap_or(latest).min(latest), total.get())
    });
    let load_earlier = move |turns: usize| {
        let first = content.get_untracked().and_then(|content| content.query_selector(".turn").ok()?);
        if let (Some(scroller), Some(first), (start @ 1.., _)) = (with_scroller(), first, start.get_untracked()) {
            scroller.hold(first);
            chosen_start.set(Some(start.saturating_sub(turns)));
        }
    };

    Effect::new(move |_| {
        let (viewport, content): (Element, Element) = (viewport.get()?.into(), content.get()?.into());
        let own = Rc::new(Scroller::new(viewport.clone(), following));
        let observed = Rc::clone(&own);
        let sizes = Sizes::watch(&[&viewport, &content], move || {
            if observed.on_resize() {
                request_animation_frame(move || _ = start.try_get_untracked().map(|_| load_earlier(FIRST_TURNS)));
            }
        });
        scroller.set_value(Some((own, sizes)));
        Some(())
    });
    // A new turn is the user's own, so go to it, and let the oldest ones go.
    let on_new_turn = move |total: &usize, before: Option<&usize>, _| {
        if before.is_some_and(|before| total > before) {
            following.set(true);
            chosen_start.set(Some(start.get_untracked().0.max(total.saturating_sub(MORE_TURNS))));
        }
    };
    Effect::watch(move || total.get(), on_new_turn, false);

    let on_scroll = move |_| {
        if with_scroller().is_some_and(|scroller| scroller.on_scroll()) {
            load_earlier(MORE_TURNS);
        }
    };
    let on_click = move |event: web_sys::MouseEvent| {
        let fold = event_target::<Element>(&event).closest("[aria-expanded]").ok().flatten();
        if let (Some(scroller), Some(_)) = (with_scroller(), fold) {
            scroller.stay();
        }
    };
    let mounted = move || chat.turns(|turns| turns.get(start.get().0..).unwrap_or_default().to_vec());
    view! {
        <div class="transcript-frame">
            <section node_ref=viewport class="transcript" aria-label="Transcript" tabindex="0" on:scroll=on_scroll on:click:capture=on_click>
                <div node_ref=content class="column">
                    <Show when=move || start.get().0 != 0>
                        <button type="button" class="quiet more" on:click=move |_| load_earlier(2 * MORE_TURNS)>"Load earlier"</button>
                    </Show>
                    <For each=mounted key=|turn| *turn let:turn>
                        <TurnView turn />
                    </For>
                    {children()}
                </div>
            </section>
            <Show when=move || !following.get()>
                <button type="button" class="jump" on:click=move |_| _ = with_scroller().map(|scroller| scroller.jump_to_bottom())>
                    <Icon icon=LuArrowDown />
                    "Jump to latest"
                </button>
            </Show>
        </div>
    }
}
