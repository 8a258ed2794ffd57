//! The links to the pages.

use leptos::prelude::*;

use crate::state::{App, Mark, Route};
use crate::ui::pages::{PAGES, Page};
use crate::ui::widgets::{Icon, mark_tone};
use crate::words::t;

#[component]
pub fn Rail() -> impl IntoView {
    let groups = PAGES.chunk_by(|one, next| one.group == next.group);
    let group = |pages: &'static [Page]| view! { <div>{pages.iter().map(link).collect_view()}</div> };
    view! {
        <nav class="rail" aria-label=t!(shell.pages)>
            {groups.map(group).collect_view()}
        </nav>
    }
}

fn link(page: &'static Page) -> AnyView {
    let app = App::get();
    let is_current = move || app.route.with(|route| route.page == page.address).then_some("page");
    let href = move || app.route.get().on_page(page.address).query();
    view! {
        <a aria-current=is_current href=href on:pointerenter=|_| page.prefetch() on:focus=|_| page.prefetch()>
            <Icon icon=page.icon />
            {(page.label)()}
            {(page.address == Route::CHAT).then(Counts)}
        </a>
    }
    .into_any()
}

/// How many chats are live, wait for input or are unread.
#[component]
pub fn Counts() -> impl IntoView {
    let app = App::get();
    let counts = Memo::new(move |_| app.mark_counts());
    let badge = |(mark, count): (Mark, usize)| {
        let label = format!("{}: {count}", mark.word());
        let class = format!("tag {}", mark_tone(mark));
        (count > 0).then(|| {
            view! {
                <span class=class role="img" aria-label=label.clone() title=label.clone()>
                    {count}
                </span>
            }
        })
    };
    view! { <span class="counts">{move || Mark::ALL.into_iter().zip(counts.get()).map(badge).collect_view()}</span> }
}
