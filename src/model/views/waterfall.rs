//! Where a turn's time went: a bar for each model call, tool call, function and wait.

use super::ServerOf;
use crate::agno::pause::{Pause, Subject};
use crate::agno::step::StepKind;
use crate::model::{Conversation, PartId, PartKind, RunId, Source, Span, Status, TurnId};
use crate::rows::ticks;

/// One thing follows another although it starts this much before the other's end.
const OVERLAP_MS: f64 = 30.0;
/// The same where starts are known only to the second.
const COARSE_OVERLAP_MS: f64 = 1_000.0;
/// A wait may last days. It is drawn no longer than this share of the work.
const WAIT_SHARE: f64 = 0.12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waterfall {
    pub start: f64,
    /// In the order of their starts.
    pub bars: Vec<Bar>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub of: Work,
    pub kind: BarKind,
    pub run: RunId,
    /// Where it shows in the transcript.
    pub part: Option<PartId>,
    pub span: Span,
    /// The run would have ended sooner if this had.
    pub is_critical: bool,
}

/// It also identifies the bar. A number is a place among the run's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// From sending the message to the first of the others.
    Start,
    ModelCall(RunId, usize),
    Retrieval(RunId, usize),
    Tool(PartId),
    /// A step that is a function, or a run that tells nothing of its inside.
    Whole(RunId),
    Wait(PartId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarKind {
    Start,
    Model,
    Tool,
    Mcp,
    Failed,
    Waiting,
}

/// Places times on a line on which the waits are short.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    start: f64,
    waits: Vec<Span>,
    /// How long a wait is drawn.
    gap: f64,
    /// Round amounts of work, in milliseconds. The line ends with the last.
    pub ticks: Vec<f64>,
}

impl Bar {
    fn end(&self) -> f64 {
        self.span.end.unwrap_or(f64::INFINITY)
    }
}

impl Waterfall {
    fn waits(&self) -> Vec<Span> {
        self.bars.iter().filter(|bar| bar.kind == BarKind::Waiting).map(|bar| bar.span).collect()
    }

    /// The milliseconds of work, and of waiting, up to `now` or else to the last end.
    pub fn totals(&self, now: Option<f64>) -> (f64, f64) {
        let last = self.bars.iter().map(|bar| bar.span.end.unwrap_or(bar.span.start)).fold(self.start, f64::max);
        let end = now.map_or(last, |now| now.max(last));
        let waited = waited_until(&self.waits(), end);
        (end - self.start - waited, waited)
    }

    pub fn axis(&self, now: Option<f64>, steps: usize) -> Axis {
        let ticks = ticks(0.0, self.totals(now).0.max(steps as f64), steps);
        Axis { start: self.start, waits: self.waits(), gap: ticks.last().unwrap_or(&1.0) * WAIT_SHARE, ticks }
    }

    /// At most `most`: those on the critical path before the others, and of each the longest.
    pub fn weightiest(&self, most: usize) -> Vec<Work> {
        let mut places: Vec<_> = (0..self.bars.len()).collect();
        let weight = |bar: &Bar| (bar.end() - bar.span.start) * if bar.is_critical { 4.0 } else { 1.0 };
        places.sort_by(|one, other| weight(&self.bars[*other]).total_cmp(&weight(&self.bars[*one])));
        places.truncate(most);
        places.sort_unstable();
        places.into_iter().map(|at| self.bars[at].of).collect()
    }

    /// Goes back from the last end, each time to what ended last before.
    fn mark_critical_path(&mut self, overlap: f64) {
        let mut by_end: Vec<_> =
            self.bars.iter_mut().enumerate().filter(|(_, bar)| bar.end() - bar.span.start >= 1.0).collect();
        by_end.sort_by(|(_, one), (_, other)| one.end().total_cmp(&other.end()));
        let mut next = None::<(usize, f64)>;
        for (place, bar) in by_end.into_iter().rev() {
            let follows = |(next, start): (usize, f64)| {
                place < next && bar.end() <= start + overlap.min((bar.end() - bar.span.start) / 2.0)
            };
            if next.is_none_or(follows) {
                bar.is_critical = true;
                next = Some((place, bar.span.start));
            }
        }
    }
}

fn waited_until(waits: &[Span], time: f64) -> f64 {
    waits.iter().map(|wait| (wait.end.unwrap_or(time).min(time) - wait.start).max(0.0)).sum()
}

impl Axis {
    /// From 0 to 1. A wait with no end reaches to infinity.
    pub fn share(&self, time: f64) -> f64 {
        let time = self
            .waits
            .iter()
            .find(|wait| wait.end.is_none() && time > wait.start)
            .map_or(time, |open| open.start + 1.0);
        let passed = self.waits.iter().filter(|wait| time > wait.start).count();
        self.share_of(time - self.start - waited_until(&self.waits, time), passed)
    }

    pub fn share_of_tick(&self, work: f64) -> f64 {
        let is_passed = |wait: &&Span| wait.start - self.start - waited_until(&self.waits, wait.start) < work;
        self.share_of(work, self.waits.iter().filter(is_passed).count())
    }

    fn share_of(&self, work: f64, waits: usize) -> f64 {
        let whole = self.ticks.last().unwrap_or(&1.0) + self.gap * self.waits.len() as f64;
        ((work + self.gap * waits as f64) / whole).clamp(0.0, 1.0)
    }
}

impl Conversation {
    pub fn waterfall(&self, turn: TurnId, server_of: ServerOf) -> Waterfall {
        let runs = self.subtree(self[turn].root).into_iter().filter(|run| self[*run].status != Status::Queued);
        let mut bars: Vec<_> = runs.flat_map(|run| self.bars(run, server_of)).collect();
        bars.sort_by(|one, other| one.span.start.total_cmp(&other.span.start));
        let start = self.root(turn).span.start;
        // History rounds both ends, so it cannot tell.
        if let Some(first) = bars.first().filter(|first| first.span.start > start + OVERLAP_MS && !self[turn].coarse) {
            let span = Span { start, end: Some(first.span.start) };
            bars.insert(
                0,
                Bar { of: Work::Start, kind: BarKind::Start, run: self[turn].root, part: None, span, ..*first },
            );
        }
        let mut waterfall = Waterfall { start, bars };
        waterfall.mark_critical_path(if self[turn].coarse { COARSE_OVERLAP_MS } else { OVERLAP_MS });
        waterfall
    }

    /// In the order in which they happened.
    fn bars(&self, id: RunId, server_of: ServerOf) -> Vec<Bar> {
        let run = &self[id];
        let has_failed = matches!(run.status, Status::Failed(_));
        let bar = |of, kind, part, span| Bar { of, kind, run: id, part, span, is_critical: false };
        let lasting = |start: f64, seconds: f64| Span { start, end: Some(start + seconds * 1000.0) };
        let mut bars = Vec::new();
        for at in self.retrievals_at_start(id) {
            // The server says how long it took, and makes it just before the first call.
            let seconds = run.retrievals[at].seconds.unwrap_or(0.0);
            let start = run.model_calls.first().map_or(0.0, |first| first.start - seconds * 1000.0);
            let span = lasting(start.max(run.span.start), seconds);
            bars.push(bar(Work::Retrieval(id, at), BarKind::Tool, None, span));
        }
        let model_call = |(at, (span, from)): (usize, (&Span, &PartId))| {
            let is_the_failure = has_failed && at + 1 == run.model_calls.len() && span.end == run.span.end;
            let first_part = run.parts.get(run.parts.partition_point(|part| part < from)).copied();
            (
                *from,
                bar(
                    Work::ModelCall(id, at),
                    if is_the_failure { BarKind::Failed } else { BarKind::Model },
                    first_part,
                    *span,
                ),
            )
        };
        let mut calls = run.model_calls.iter().zip(&run.call_starts).enumerate().map(model_call).peekable();
        for (part_id, part) in self.parts(id) {
            bars.extend(std::iter::from_fn(|| calls.next_if(|(from, _)| *from <= part_id)).map(|(_, bar)| bar));
            match &part.kind {
                PartKind::Pause(pause) => {
                    // A call gets its card when it is asked about, but works only after the wait.
                    let asked = bars.iter().rev().take_while(|bar| self.is_asked_about(bar.of, pause)).count();
                    bars.insert(
                        bars.len() - asked,
                        bar(Work::Wait(part_id), BarKind::Waiting, Some(part_id), part.span),
                    );
                }
                // A call that the user answered did no work.
                PartKind::Tool(tool) if tool.has_started => {
                    let kind = match self.part_status(part_id) {
                        Status::Failed(_) => BarKind::Failed,
                        _ if self.mcp_server(part_id, server_of).is_some() => BarKind::Mcp,
                        _ => BarKind::Tool,
                    };
                    // The calls of a batch are all reported when the slowest ends, so only a call's own duration is true.
                    let span = tool.seconds.map_or(part.span, |seconds| lasting(part.span.start, seconds));
                    bars.push(bar(Work::Tool(part_id), kind, Some(part_id), span));
                }
                _ => {}
            }
        }
        bars.extend(calls.map(|(_, bar)| bar));
        let can_work = run.entity().is_some() || run.source == Source::Step(StepKind::Step);
        if bars.is_empty() && can_work && run.children().is_empty() && run.parent.is_some() {
            bars.push(bar(Work::Whole(id), if has_failed { BarKind::Failed } else { BarKind::Tool }, None, run.span));
        }
        if self[run.turn].coarse {
            put_in_sequence(&mut bars);
        }
        bars
    }

    fn is_asked_about(&self, work: Work, pause: &Pause) -> bool {
        let Work::Tool(part) = work else { return false };
        let is_named = |name: &str| self[part].tool().is_some_and(|tool| tool.name == name);
        pause.asks.iter().any(|ask| matches!(&ask.subject, Subject::Tool { call, .. } if is_named(&call.name)))
    }
}

/// History rounds starts down to the second. But tools start after their model call or their approval,
/// and a call or a wait starts after all that came before it.
fn put_in_sequence(bars: &mut [Bar]) {
    let mut tools_from = f64::MIN;
    let mut last_end = f64::MIN;
    for bar in bars {
        let is_wait = bar.kind == BarKind::Waiting;
        let is_alone = is_wait || matches!(bar.of, Work::ModelCall(..));
        let delay = (if is_alone { last_end } else { tools_from } - bar.span.start).clamp(0.0, COARSE_OVERLAP_MS);
        let start = bar.span.start + delay;
        // Work has a measured length. A wait has only the time of its end.
        let end = bar.span.end.map(|end| if is_wait { end.max(start) } else { end + delay });
        bar.span = Span { start, end };
        last_end = last_end.max(end.unwrap_or(start));
        if is_alone {
            tools_from = end.unwrap_or(start);
        }
    }
}
