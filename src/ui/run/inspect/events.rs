//! The raw stream.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::prelude::*;

use crate::json::JsonBuf;
use crate::model::{Entry, EventFilter, EventLog, Recorded, RunId};
use crate::state::{Chat, MAX_LOG_MB};
use crate::ui::run::content::{JsonTree, PlainText};
use crate::ui::widgets::{
    Chevron, CopyButton, FilterBar, FoldHead, Folded, Paged, filter_choice, note, tag, ticking_now,
};
use crate::words::figures::{clip, number};
use crate::words::t;

#[derive(Clone, Copy)]
struct Log {
    log: StoredValue<Rc<RefCell<EventLog>>, LocalStorage>,
    /// How many events it has. It changes twice a second at most.
    length: Memo<usize>,
    start: f64,
}

impl Log {
    fn read<T: Default>(self, read: impl FnOnce(&EventLog) -> Option<T>) -> T {
        self.length.track();
        read(&self.log.get_value().borrow()).unwrap_or_default()
    }
}

pub fn view(run: RunId, recorded: Recorded) -> AnyView {
    let chat = Chat::get();
    let (turn, member) = chat.peek(|all| (all[run].turn, all[run].parent.map(|_| all[run].name.clone())));
    let caveat = (!recorded.is_watched()).then(|| note(t!(inspect.stored_events, limit = MAX_LOG_MB)));
    let log = StoredValue::new_local(if recorded.is_watched() {
        recorded.log
    } else {
        Rc::new(recorded.stored_events().into())
    });
    let length = Memo::new(move |_| {
        if chat.outline(turn, |all| all.root(turn).status.is_active()) {
            ticking_now();
        }
        log.get_value().borrow().entries().len()
    });
    let log = Log { log, length, start: recorded.started_at };
    let words = RwSignal::new(String::new());
    let kind = RwSignal::new(String::new());
    let agent = RwSignal::new(member.unwrap_or_default());
    let groups = Memo::new(move |_| {
        log.read(|log| Some(log.filter(&EventFilter { kind: kind.get(), agent: agent.get(), words: words.get() })))
    });
    let kinds =
        Memo::new(move |_| log.read(|log| Some(distinct(log.groups().iter().map(|group| log.head(group).1.name())))));
    let agents =
        Memo::new(move |_| log.read(|log| Some(distinct(log.speakers().iter().map(|speaker| speaker.name.as_str())))));
    view! {
        {caveat}
        <FilterBar label=t!(inspect.search_events) typed=words>
            {filter_choice(t!(common.kind), t!(inspect.all_kinds), kinds, kind)}
            {filter_choice(t!(inspect.agent), t!(inspect.all_agents), agents, agent)}
            <small>
                {move || {
                    t!(
                        common.part_of_whole, part = t!(counts.rows, count = groups.with(Vec::len)), whole = t!(counts.events, count = length.get())
                    )
                }}
            </small>
        </FilterBar>
        <div class="events">
            <Paged items=groups page=60 item=move |at| group_view(log, at) />
        </div>
    }
    .into_any()
}

/// Each name once, with its label.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = Vec::new();
    for name in names.filter(|name| !name.is_empty()) {
        if found.iter().all(|(known, _)| known != name) {
            found.push((name.into(), label(name)));
        }
    }
    found
}

fn label(name: &str) -> String {
    if name == Entry::ANSWER { t!(inspect.your_answer).into() } else { name.into() }
}

fn group_view(log: Log, at: usize) -> AnyView {
    let entries = Memo::new(move |_| log.read(|log| Some(log.groups().get(at)?.entries.clone())));
    let text = move || log.read(|log| log.groups().get(at)?.text.clone().map(Some));
    let speaker = log.read(|log| Some(log.speakers()[log.groups().get(at)?.speaker].name.clone()));
    let Some(first) = entries.with_untracked(|entries| entries.first().copied()) else { return ().into_any() };
    if text().is_none() {
        return row(log, first, view! { <small class="cut">{speaker}</small> }.into_any(), None);
    }
    let words = move || log.read(|log| Some(clip(log.groups().get(at)?.text.as_ref()?, 160)));
    let about = view! {
        {move || tag("idle", format!("×{}", number(entries.with(Vec::len))))}
        <small class="by">{speaker}</small>
        <span class="cut muted">{words}</span>
    };
    let inside = move |()| {
        let delta = move |entry| row(log, entry, ().into_any(), None);
        view! {
            <PlainText text=untrack(text).unwrap_or_default() />
            <Paged items=entries page=30 item=delta />
        }
        .into_any()
    };
    row(log, first, about.into_any(), Some(Callback::new(inside)))
}

/// Open, it shows `inside`, or else the event's data.
fn row(log: Log, entry: u32, about: AnyView, inside: Option<Callback<(), AnyView>>) -> AnyView {
    let data = move || untrack(|| log.read(|log| Some(log.entries().get(entry as usize)?.1.data().to_owned())));
    let (at, name) =
        untrack(|| log.read(|log| log.entries().get(entry as usize).map(|(at, entry)| (*at, label(entry.name())))));
    let open = RwSignal::new(false);
    let body = move || match inside {
        Some(inside) => inside.run(()),
        None => view! {
            <CopyButton label=t!(inspect.copy_event) text=data />
            <JsonTree value=JsonBuf::parse(&data()).unwrap_or_default() />
        }
        .into_any(),
    };
    view! {
        <div class="event">
            <FoldHead open>
                <Chevron />
                <small class="run-time">{t!(inspect.ms_since_start, value = number((at - log.start) as u64))}</small>
                <code>{name}</code>
                {about}
            </FoldHead>
            <Folded open>{body()}</Folded>
        </div>
    }
    .into_any()
}
