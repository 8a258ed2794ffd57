//! What an answer rests on, under it.

use leptos::prelude::*;

use crate::agno::source::Reference;
use crate::markdown::host_of;
use crate::model::RunId;
use crate::state::Chat;
use crate::ui::run::content::PlainText;
use crate::ui::widgets::{Chevron, button, link_if_safe};
use crate::words::t;

/// The numbered ones all show, since the text leads to them.
const SHOWN_AT_FIRST: usize = 5;

#[component]
pub fn Sources(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let sources = Memo::new(move |_| chat.branch(run, |all| all.sources(run)));
    let shows_all = RwSignal::new(false);
    move || {
        let mut sources = Some(sources.get()).filter(|sources| !sources.is_empty())?;
        let numbered = sources.iter().filter(|(_, source)| source.number.is_some()).count();
        let total = sources.len();
        sources.truncate(if shows_all.get() { total } else { numbered.max(SHOWN_AT_FIRST) });
        let rest = total - sources.len();
        let more = (rest > 0)
            .then(|| button("quiet more-sources", t!(widgets.show_more_counted, rest), move || shows_all.set(true)));
        Some(view! {
            <section class="sources" aria-label=t!(sources.title)>
                <small>{t!(sources.title)}</small>
                {sources.into_iter().map(source).collect_view()}
                {more}
            </section>
        })
    }
}

fn source((run, reference): (RunId, Reference)) -> AnyView {
    let Reference { title, url, page, excerpt, number, .. } = reference.clone();
    let place = page
        .map(|page| t!(sources.page, page))
        .or_else(|| url.filter(|url| *url != title).map(|url| host_of(&url).to_owned()));
    view! {
        <details data-source=number.map(|number| format!("{}-{number}", run.number()))>
            <summary class="row">
                {number.map(|number| view! { <span class="tag team">{number}</span> })} <b class="cut" dir="auto">
                    {title}
                </b> <small class="place">{place}</small> <small class="cut opening" dir="auto">
                    {excerpt.map(|text| text.chars().take(160).collect::<String>())}
                </small> <span class="end">
                    <Chevron />
                </span>
            </summary>
            {source_details(reference)}
        </details>
    }
    .into_any()
}

pub fn source_details(Reference { url, excerpt, metadata, query, .. }: Reference) -> AnyView {
    let facts = query.map(|query| (t!(sources.query).to_owned(), query)).into_iter().chain(metadata);
    let fact = |(name, value): (String, String)| {
        view! {
            <dt>{name}</dt>
            <dd dir="auto">{value}</dd>
        }
    };
    view! {
        <div class="source-details">
            {url.map(|url| view! { <p class="markdown">{link_if_safe(url)}</p> })}
            {excerpt
                .map(|text| {
                    view! {
                        <blockquote>
                            <PlainText text />
                        </blockquote>
                    }
                })} <dl class="facts">{facts.map(fact).collect_view()}</dl>
        </div>
    }
    .into_any()
}
