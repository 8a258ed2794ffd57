//! A long list that is mounted a part at a time.

use std::hash::Hash;

use leptos::prelude::*;

use crate::words::t;

/// A list that mounts a page of its items at first, and more on request.
#[component]
pub fn Paged<T: Copy + Eq + Hash + Send + Sync + 'static>(
    items: Memo<Vec<T>>,
    page: usize,
    /// The last page comes first, as for a list that grows while it is read.
    #[prop(optional)]
    from_end: bool,
    #[prop(into)] item: Callback<(T,), AnyView>,
) -> impl IntoView {
    let limit = RwSignal::new(page);
    // A growing list lets its first items go many at a time, since each time the rest are moved on the page.
    let step = if from_end { page.div_ceil(2) } else { 1 };
    let hidden = Memo::new(move |_| items.with(Vec::len).saturating_sub(limit.get()) / step * step);
    let shown = move || {
        items
            .with(|items| if from_end { &items[hidden.get()..] } else { &items[..items.len() - hidden.get()] }.to_vec())
    };
    let more = move || {
        view! {
            <Show when=move || hidden.get() != 0>
                <button type="button" class="quiet more" on:click=move |_| limit.update(|limit| *limit += page * 2)>
                    {move || {
                        if from_end {
                            t!(widgets.show_earlier, rest = hidden.get())
                        } else {
                            t!(widgets.show_more_counted, rest = hidden.get())
                        }
                    }}
                </button>
            </Show>
        }
    };
    view! {
        {from_end.then(more)}
        <For each=shown key=|key| *key children=move |key| item.run((key,)) />
        {(!from_end).then(more)}
    }
}
