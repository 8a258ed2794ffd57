//! A run's work as bars on a line of time, one row for each.

use leptos::prelude::*;

use crate::model::views::{Axis, Bar, BarKind, Waterfall, Work};
use crate::model::{Status, TurnId};
use crate::state::{Chat, Focus, RunDialog};
use crate::ui::run::content::excerpt::one_line;
use crate::ui::run::process::Directory;
use crate::ui::widgets::{Dialog, Form, Paged, button, elapsed_text, ticking_now};
use crate::words::figures::{duration, offset, plain_number};
use crate::words::t;

/// Beside the chat, only the bars that weigh most are drawn.
const FEW_BARS: usize = 12;
const PAGE: usize = 150;
/// A name that is cut keeps this many characters of its end, where long names mostly differ.
const TAIL_CHARS: usize = 10;

#[derive(Clone, Copy)]
struct Chart {
    turn: TurnId,
    waterfall: Memo<Waterfall>,
    axis: Memo<Axis>,
    /// The present, while work is going on.
    now: Memo<Option<f64>>,
    /// The bar under the pointer, or with the focus.
    pointed: RwSignal<Option<Work>>,
}

impl Chart {
    fn new(turn: TurnId, steps: Signal<usize>) -> Self {
        let chat = Chat::get();
        let directory = Directory::get();
        let waterfall = Memo::new(move |_| chat.outline(turn, |all| all.waterfall(turn, &directory.server_of())));
        let is_running = Memo::new(move |_| chat.outline(turn, |all| all.root(turn).status == Status::Running));
        let now = Memo::new(move |_| is_running.get().then(ticking_now));
        let axis = Memo::new(move |_| waterfall.with(|all| all.axis(now.get(), steps.get())));
        Self { turn, waterfall, axis, now, pointed: RwSignal::default() }
    }

    fn bar(self, work: Work) -> Option<Bar> {
        self.waterfall.with(|all| all.bars.iter().rfind(|bar| bar.of == work).copied())
    }
}

#[component]
pub fn WaterfallView(turn: TurnId) -> impl IntoView {
    let focus = Focus::get();
    let chart = Chart::new(turn, 4.into());
    let shown = Memo::new(move |_| chart.waterfall.with(|all| all.weightiest(FEW_BARS)));
    let total = Memo::new(move |_| chart.waterfall.with(|all| all.bars.len()));
    let left_out =
        move || (total.get() > FEW_BARS).then(|| t!(timeline.longest_of, shown = FEW_BARS, total = total.get()));
    view! {
        <div class="waterfall" role="group" aria-label=t!(panel.waterfall)>
            {axis_view(chart)}
            <For each=move || shown.get() key=|work| *work children=move |work| row(chart, work) />
            {details(chart)}
            <div class="row">
                <small>{left_out}</small>
                <span class="end">
                    {button(
                        "quiet",
                        t!(timeline.full_width),
                        move || focus.dialog.set(Some(RunDialog::Timeline(turn))),
                    )}
                </span>
            </div>
        </div>
    }
}

pub fn timeline_dialog(turn: TurnId, on_close: Callback<()>) -> AnyView {
    let zoom = RwSignal::new(1_usize);
    let chart = Chart::new(turn, Signal::derive(move || 6 * zoom.get()));
    let all = Memo::new(move |_| chart.waterfall.with(|all| all.bars.iter().map(|bar| bar.of).collect()));
    view! {
        <Dialog title=t!(panel.timeline) form=Form::Full on_close>
            <div class="waterfall wide" role="group" aria-label=t!(panel.waterfall)>
                <label class="row zoom">
                    <small>{t!(timeline.zoom)}</small>
                    <input
                        type="range"
                        min="1"
                        max="20"
                        value="1"
                        on:input=move |event| zoom.set(event_target_value(&event).parse().unwrap_or(1))
                    />
                </label>
                <div class="waterfall-scroller">
                    <div style=(
                        "--zoom",
                        move || zoom.get().to_string(),
                    )>{axis_view(chart)} <Paged items=all page=PAGE item=move |work| row(chart, work) /></div>
                </div>
                {details(chart)}
            </div>
        </Dialog>
    }
    .into_any()
}

fn percent(share: f64) -> String {
    format!("{}%", plain_number((share * 100_000.0).round() / 1_000.0))
}

fn axis_view(chart: Chart) -> AnyView {
    let ticks = move || {
        let axis = chart.axis.get();
        let tick = |work: &f64| {
            let label = t!(figures.seconds, value = plain_number(work / 1000.0));
            view! { <small style:left=percent(axis.share_of_tick(*work))>{label}</small> }
        };
        axis.ticks.iter().map(tick).collect_view()
    };
    view! {
        <div class="axis" aria-hidden="true">
            <span class="track">{ticks}</span>
        </div>
    }
    .into_any()
}

fn tone(kind: BarKind) -> &'static str {
    match kind {
        BarKind::Start => "idle",
        BarKind::Model => "unread",
        BarKind::Tool => "agent",
        BarKind::Mcp => "mcp",
        BarKind::Waiting => "input wait",
        BarKind::Failed => "failed",
    }
}

/// Who did it, unless that is the run's own agent, and what.
fn name(chat: Chat, directory: Directory, bar: &Bar) -> String {
    chat.peek(|all| {
        let run = &all[bar.run];
        let what = match bar.of {
            Work::ModelCall(_, at) => t!(timeline.model_call, number = at + 1),
            Work::Start => t!(timeline.starting).into(),
            Work::Retrieval(..) => t!(sources.retrieval).into(),
            Work::Tool(part) => all[part].tool().map(|tool| tool.name.clone()).unwrap_or_default(),
            Work::Wait(_) => t!(panel.waiting_for_you).into(),
            Work::Whole(_) => return directory.name(run),
        };
        if run.parent.is_some() { format!("{} · {what}", directory.name(run)) } else { what }
    })
}

fn length(chart: Chart, bar: &Bar) -> String {
    if let (Work::Whole(run), Some(_)) = (bar.of, bar.span.end) {
        return elapsed_text(Chat::get().peek(|all| all.elapsed(run)));
    }
    let end = bar.span.end.or_else(|| chart.now.get());
    end.map(|end| duration((end - bar.span.start) / 1000.0)).unwrap_or_default()
}

fn row(chart: Chart, work: Work) -> AnyView {
    let chat = Chat::get();
    let focus = Focus::get();
    let directory = Directory::get();
    let Some(first) = untrack(|| chart.bar(work)) else { return ().into_any() };
    let bar = Memo::new(move |_| chart.bar(work).unwrap_or(first));
    let whole_name = untrack(|| name(chat, directory, &first));
    let mut head = whole_name.clone();
    let label = move || {
        let critical = bar.get().is_critical.then_some(t!(timeline.critical_path));
        format!("{whole_name} {} {}", length(chart, &bar.get()), critical.unwrap_or_default())
    };
    let tail = head.split_off(head.char_indices().nth_back(TAIL_CHARS).map_or(0, |(at, _)| at));
    let place = Memo::new(move |_| {
        let span = bar.get().span;
        let end = span.end.or_else(|| chart.now.get()).unwrap_or(f64::INFINITY);
        chart.axis.with(|axis| (percent(axis.share(span.start)), percent(axis.share(end) - axis.share(span.start))))
    });
    let go = move |_| {
        focus.dialog.set(None);
        focus.go_to(first.run, bar.get().part);
    };
    view! {
        <button
            type="button"
            class=move || {
                format!("bar {} {}", tone(bar.get().kind), if bar.get().is_critical { "critical" } else { "" })
            }
            on:click=go
            on:pointerenter=move |_| chart.pointed.set(Some(work))
            on:focus=move |_| chart.pointed.set(Some(work))
        >
            // The name is drawn in two pieces, which a screen reader would read as two words.
            <span class="hidden">{label}</span>
            <span class="bar-name" aria-hidden="true">
                <span class="cut">{head}</span>
                <span>{tail}</span>
            </span>
            <small class="bar-time" aria-hidden="true">
                {move || length(chart, &bar.get())}
            </small>

            <span class="track">
                <i style:left=move || place.get().0 style:width=move || place.get().1></i>
            </span>
        </button>
    }
    .into_any()
}

fn details(chart: Chart) -> AnyView {
    let chat = Chat::get();
    let directory = Directory::get();
    let totals = move || {
        let (work, waited) = chart.waterfall.with(|all| all.totals(chart.now.get()));
        let work = duration(work / 1000.0);
        if waited > 0.0 {
            t!(timeline.work_and_waiting, work, waiting = duration(waited / 1000.0))
        } else {
            t!(timeline.work, work)
        }
    };
    let pointed = move || {
        let Some(bar) = chart.pointed.get().and_then(|work| chart.bar(work)) else {
            return t!(timeline.point_at_a_bar).to_owned();
        };
        let (start, about) = chat.peek(|all| {
            let about = match bar.of {
                Work::ModelCall(run, _) => all[run].model.clone(),
                Work::Retrieval(run, at) => all[run].retrievals.get(at).map(|retrieval| retrieval.query.clone()),
                Work::Tool(part) => all[part].tool().map(|tool| one_line(&tool.args)),
                Work::Start | Work::Whole(_) | Work::Wait(_) => None,
            };
            (all.root(chart.turn).span.start, about)
        });
        let facts = [
            name(chat, directory, &bar),
            length(chart, &bar),
            t!(timeline.started_at, time = offset((bar.span.start - start) / 1000.0)),
            if bar.kind == BarKind::Failed { t!(panel.failed).into() } else { String::new() },
            about.unwrap_or_default(),
        ];
        facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
    };
    view! {
        <div class="bar-details">
            <small class="row wrap">
                <span>{totals}</span>
                <span class="end critical-key">{t!(timeline.critical_path)}</span>
            </small>
            <p class="clamp" role="note">
                {pointed}
            </p>
        </div>
    }
    .into_any()
}
