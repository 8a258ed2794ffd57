//! Where a turn's time went: a lane for each agent, with its model calls, tools and waits.

use super::ServerOf;
use crate::agno::step::StepKind;
use crate::model::{Conversation, PartKind, RunId, Source, Span, Status, TurnId};

/// A lane's width in steps. Bars of one kind that would touch become one.
pub const STEPS: u16 = 400;
/// In pixels, as in `style/panel.css`.
pub const LANE_HEIGHT: usize = 21;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waterfall {
    pub start: f64,
    /// The latest time in it. Bars with no end reach further, to the present.
    pub end: f64,
    /// The agent's first run, and the bars of all its runs.
    pub lanes: Vec<(RunId, Vec<Bar>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub kind: BarKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarKind {
    /// The whole of a run, behind its other bars.
    Run,
    Model,
    Tool,
    Mcp,
    Failed,
    Waiting,
}

impl Waterfall {
    /// All the bars of a kind as one SVG path, which costs the browser far less than an element for each.
    pub fn path(&self, kind: BarKind, (start, end): (f64, f64)) -> String {
        let step = |time: f64| (((time - start) / (end - start).max(1.0) * f64::from(STEPS)) as u16).min(STEPS);
        let height = if kind == BarKind::Run { 0 } else { 4 };
        let mut path = String::new();
        for (lane, (_, bars)) in self.lanes.iter().enumerate() {
            let mut placed: Vec<(u16, u16)> = Vec::new();
            for bar in bars.iter().filter(|bar| bar.kind == kind) {
                let from = step(bar.span.start);
                let to = step(bar.span.end.unwrap_or(end));
                match placed.last_mut() {
                    Some((first, last)) if (*first..=*last + 1).contains(&from) => *last = to.max(*last),
                    _ => placed.push((from, to)),
                }
            }
            let top = lane * LANE_HEIGHT + (LANE_HEIGHT - height) / 2;
            path.extend(placed.into_iter().map(|(from, to)| format!("M{from} {top}H{to}v{height}H{from}z")));
        }
        path
    }
}

impl Conversation {
    pub fn waterfall(&self, turn: TurnId, server_of: ServerOf) -> Waterfall {
        let mut lanes: Vec<(RunId, Vec<Bar>)> = Vec::new();
        for id in self.subtree(self[turn].root) {
            let run = &self[id];
            let is_function = run.source == Source::Step(StepKind::Step) && run.children().is_empty();
            if (run.entity().is_none() && !is_function) || run.status == Status::Queued {
                continue;
            }
            let bars = self.bars(id, is_function, server_of);
            match lanes.iter_mut().find(|(other, _)| self.is_same_agent(*other, id)) {
                Some((_, known)) => known.extend(bars),
                None => lanes.push((id, bars)),
            }
        }
        let start = self.root(turn).span.start;
        let ends = lanes.iter().flat_map(|(_, bars)| bars).map(|bar| bar.span.end.unwrap_or(bar.span.start));
        Waterfall { start, end: ends.fold(start, f64::max), lanes }
    }

    fn bars(&self, id: RunId, is_function: bool, server_of: ServerOf) -> Vec<Bar> {
        let run = &self[id];
        let has_failed = matches!(run.status, Status::Failed(_));
        let whole = match is_function {
            true if has_failed => BarKind::Failed,
            true => BarKind::Tool,
            false => BarKind::Run,
        };
        let mut bars = vec![Bar { kind: whole, span: run.span }];
        bars.extend(run.model_calls.iter().enumerate().map(|(at, span)| {
            let is_the_failure = has_failed && at + 1 == run.model_calls.len() && span.end == run.span.end;
            Bar { kind: if is_the_failure { BarKind::Failed } else { BarKind::Model }, span: *span }
        }));
        bars.extend(self.parts(id).filter_map(|(part_id, part)| match &part.kind {
            PartKind::Pause(_) => Some(Bar { kind: BarKind::Waiting, span: part.span }),
            PartKind::Tool(tool) => {
                let kind = match self.part_status(part_id) {
                    Status::Failed(_) => BarKind::Failed,
                    // The wait has its own bar, and a call that the user answered did no work.
                    _ if !tool.has_started => return None,
                    _ if self.mcp_server(part_id, server_of).is_some() => BarKind::Mcp,
                    _ => BarKind::Tool,
                };
                // The calls of a batch are all reported when the slowest ends, so only a call's own duration is true.
                let end = tool.seconds.map(|seconds| part.span.start + seconds * 1000.0).or(part.span.end);
                Some(Bar { kind, span: Span { end, ..part.span } })
            }
            _ => None,
        }));
        bars
    }
}
