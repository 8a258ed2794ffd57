//! What happened in a run, one row for each thing, in order.

use crate::agno::source::{Retrieval, knowledge_query};
use crate::model::{Conversation, PartId, PartKind, RunId, Status, ToolState};

/// The tools of Agno's `ReasoningTools`, which do nothing but think.
pub(super) const THINKING_TOOLS: [&str; 2] = ["think", "analyze"];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub kind: RowKind,
    /// Who did it. For a handoff, who got the work.
    pub run: RunId,
    pub at: f64,
    pub status: Status,
    /// How many thoughts in a row this stands for.
    pub repeats: usize,
}

/// It also identifies the row, which keeps it while the run goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowKind {
    Started,
    Thinking(PartId),
    Handoff(RunId),
    Tool(PartId),
    /// A search that the server made before the model's first call, by its place among the run's.
    Retrieval(RunId, usize),
    Message(PartId),
    Pause(PartId),
    Ended,
}

impl RowKind {
    pub fn part(self) -> Option<PartId> {
        match self {
            Self::Thinking(part) | Self::Tool(part) | Self::Message(part) | Self::Pause(part) => Some(part),
            Self::Started | Self::Handoff(_) | Self::Retrieval(..) | Self::Ended => None,
        }
    }
}

impl Conversation {
    pub fn timeline(&self, top: RunId) -> Vec<Row> {
        let row = |kind, run, at, status| Row { kind, run, at, status, repeats: 1 };
        let handoff = |run: RunId| row(RowKind::Handoff(run), run, self[run].span.start, self[run].status.clone());
        let mut children = self.subtree(top).split_off(1);
        children.sort();
        let mut children = children.into_iter().peekable();
        let mut rows = vec![row(RowKind::Started, top, self[top].span.start, Status::Completed)];
        for id in self.all_parts(top) {
            rows.extend(std::iter::from_fn(|| children.next_if(|run| self[*run].begun_before <= id)).map(handoff));
            let part = &self[id];
            let kind = match &part.kind {
                PartKind::Reasoning(_) => RowKind::Thinking(id),
                PartKind::Tool(tool) if THINKING_TOOLS.contains(&tool.name.as_str()) => RowKind::Thinking(id),
                PartKind::Tool(_) => RowKind::Tool(id),
                PartKind::Text(text) if part.span.end.is_some() && text.trim().is_empty() => continue,
                PartKind::Text(_) | PartKind::Structured(_) => RowKind::Message(id),
                PartKind::Pause(_) => RowKind::Pause(id),
                _ => continue,
            };
            // Members think at the same time, so what counts is this agent's own previous row.
            let previous =
                rows.iter_mut().rev().find(|row| row.run == part.run || self[row.run].parent == Some(part.run));
            match (previous, kind) {
                (Some(previous @ Row { kind: RowKind::Thinking(_), .. }), RowKind::Thinking(_))
                    if previous.run == part.run =>
                {
                    previous.repeats += 1;
                    previous.status = self.part_status(id);
                }
                _ => rows.push(row(kind, part.run, part.span.start, self.part_status(id))),
            }
        }
        rows.extend(children.map(handoff));
        let mut rows: Vec<_> = rows.into_iter().flat_map(|row| self.with_retrievals(row)).collect();
        // A call that waited for approval starts later than it was asked for.
        rows[1..].sort_by(|one, other| one.at.total_cmp(&other.at));
        rows.extend(self[top].span.end.map(|end| row(RowKind::Ended, top, end, self[top].status.clone())));
        rows
    }

    fn with_retrievals(&self, row: Row) -> Vec<Row> {
        let is_start = matches!(row.kind, RowKind::Started | RowKind::Handoff(_));
        let places = if is_start { self.retrievals_at_start(row.run) } else { Vec::new() };
        let retrieval = |at| Row { kind: RowKind::Retrieval(row.run, at), status: Status::Completed, ..row };
        [row.clone()].into_iter().chain(places.into_iter().map(retrieval)).collect()
    }

    /// The searches that no tool call made, as with `add_knowledge_to_context`.
    pub(super) fn retrievals_at_start(&self, run: RunId) -> Vec<usize> {
        let is_by_tool =
            |at: &usize| self.parts(run).any(|(id, _)| self.retrieval_of(id) == Some(&self[run].retrievals[*at]));
        (0..self[run].retrievals.len()).filter(|at| !is_by_tool(at)).collect()
    }

    /// The search that a tool call made.
    pub fn retrieval_of(&self, part: PartId) -> Option<&Retrieval> {
        let retrievals = Some(&self[self[part].run].retrievals).filter(|all| !all.is_empty())?;
        let query = self[part].tool().and_then(|tool| knowledge_query(&tool.name, &tool.args))?;
        retrievals.iter().rfind(|retrieval| retrieval.query == query)
    }

    /// What was still going on when its run stopped shares the run's fate.
    pub fn part_status(&self, id: PartId) -> Status {
        let part = &self[id];
        let run = &self[self[id].run];
        let fate = || match &run.status {
            Status::Failed(_) => Status::Failed(String::new()),
            Status::Cancelled => Status::Cancelled,
            _ => Status::Interrupted,
        };
        match &part.kind {
            PartKind::Tool(tool) => match tool.state {
                ToolState::Running => Status::Running,
                ToolState::AwaitingInput => Status::Paused,
                ToolState::Approved => Status::Queued,
                ToolState::Done { .. } => Status::Completed,
                ToolState::Failed { .. } => Status::Failed(String::new()),
                ToolState::Rejected { .. } => Status::Cancelled,
                ToolState::Interrupted | ToolState::NotRun => fate(),
            },
            PartKind::Pause(_) if part.span.end.is_none() => Status::Paused,
            PartKind::Text(_) | PartKind::Reasoning(_) if part.span.end.is_none() => Status::Running,
            PartKind::Text(_) | PartKind::Reasoning(_)
                if run.parts.last() == Some(&id) && run.status.is_cut_short() =>
            {
                fate()
            }
            _ => Status::Completed,
        }
    }
}
