//! The arenas of a conversation. Every route to a `&mut` records what it changed.

use std::collections::BTreeSet;
use std::ops::Index;

use super::nodes::*;
use crate::agno::entity::EntityRef;
use crate::agno::media::Media;
use crate::agno::options::Need;
use crate::phrase::Phrase;

/// Runs nested deeper than this are shown beside their parent.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Change {
    /// The list of turns.
    Turns,
    Turn(TurnId),
    Run(RunId),
    Part(PartId),
    /// Anything in a turn but its text growing. For views of a whole turn.
    Outline(TurnId),
    /// The same for a run and all that it started.
    Branch(RunId),
}

#[derive(Debug, Default)]
pub struct Conversation {
    order: Vec<TurnId>,
    turns: Vec<Turn>,
    runs: Vec<Run>,
    parts: Vec<Part>,
    changes: BTreeSet<Change>,
}

impl Conversation {
    pub fn turns(&self) -> &[TurnId] {
        &self.order
    }

    pub fn root(&self, turn: TurnId) -> &Run {
        &self[self[turn].root]
    }

    pub fn find_turn(&self, run_id: &str) -> Option<TurnId> {
        self.order.iter().rev().copied().find(|turn| self.root(*turn).wire_id == run_id)
    }

    pub fn parts(&self, run: RunId) -> impl DoubleEndedIterator<Item = (PartId, &Part)> {
        self[run].parts.iter().map(|id| (*id, &self[*id]))
    }

    /// A run and all that it started, parents first.
    pub fn subtree(&self, run: RunId) -> Vec<RunId> {
        let mut found = Vec::new();
        let mut pending = vec![run];
        while let Some(run) = pending.pop() {
            found.push(run);
            pending.extend(self[run].children.iter().rev());
        }
        found
    }

    /// A run, its parent, and so on up to the root.
    pub fn lineage(&self, run: RunId) -> impl Iterator<Item = RunId> {
        std::iter::successors(Some(run), |run| self[*run].parent)
    }

    /// All that a run wrote, as markdown.
    pub fn answer(&self, run: RunId) -> String {
        let written = self.parts(run).filter_map(|(_, part)| match &part.kind {
            PartKind::Text(text) => Some(text.as_str()),
            PartKind::Structured(value) => Some(value.json().raw()),
            _ => None,
        });
        written.collect::<Vec<_>>().join("\n\n")
    }

    pub fn take_changes(&mut self) -> BTreeSet<Change> {
        std::mem::take(&mut self.changes)
    }

    pub fn begin_turn(&mut self, entity: EntityRef, prompt: String, attachments: Vec<Media>, now: f64) -> TurnId {
        let turn = TurnId(self.turns.len());
        let root = self.add_run(turn, None, Source::Entity(entity), now);
        self.turns.push(Turn {
            prompt,
            attachments,
            root,
            link: Link::Normal,
            coarse: false,
            replaces: None,
            needs: Vec::new(),
            is_forgotten: false,
            copied_from: None,
            afterword: String::new(),
            runs: Default::default(),
            steps: Default::default(),
        });
        self.order.push(turn);
        self.changes.insert(Change::Turns);
        turn
    }

    pub fn remove_turn(&mut self, turn: TurnId) {
        self.order.retain(|other| *other != turn);
        self.changes.insert(Change::Turns);
    }

    pub(super) fn arrange(&mut self, order: Vec<TurnId>) {
        if self.order != order {
            self.order = order;
            self.changes.insert(Change::Turns);
        }
    }

    pub fn replace_turn(&mut self, old: TurnId, new: TurnId) {
        let others = self.order.iter().copied().filter(|turn| *turn != new);
        self.arrange(others.map(|turn| if turn == old { new } else { turn }).collect());
        self.turn_mut(new).replaces = Some(old);
    }

    /// A regeneration that did not finish gives the old answer its place back.
    pub fn keep_replaced(&mut self, new: TurnId) {
        let place = self.order.iter().position(|turn| *turn == new).filter(|_| self.root(new).status.is_cut_short());
        if let (Some(place), Some(old)) = (place, self[new].replaces) {
            self.turn_mut(new).replaces = None;
            self.order.insert(place, old);
            self.changes.insert(Change::Turns);
        }
    }

    /// Empties a turn, so that its run can be told again from the start.
    pub fn restart_turn(&mut self, turn: TurnId) {
        let old = self.root(turn);
        let root = self.add_run(turn, None, old.source.clone(), old.span.start);
        let turn = self.turn_mut(turn);
        turn.root = root;
        turn.runs.clear();
        turn.steps.clear();
    }

    pub fn set_link(&mut self, turn: TurnId, link: Link) {
        if self[turn].link != link {
            self.turn_mut(turn).link = link;
        }
    }

    pub fn set_needs(&mut self, turn: TurnId, needs: Vec<Need>) {
        self.turn_mut(turn).needs = needs;
    }

    pub fn mark_coarse(&mut self, turn: TurnId) {
        if !self[turn].coarse {
            self.turn_mut(turn).coarse = true;
        }
    }

    pub fn warn(&mut self, turn: TurnId, warning: Phrase, now: f64) {
        let warning = warning.text();
        let root = self[turn].root;
        if !self.parts(root).any(|(_, part)| matches!(&part.kind, PartKind::Warning(known) if *known == warning)) {
            self.add_part(root, PartKind::Warning(warning), now);
        }
    }

    fn add_run(&mut self, turn: TurnId, parent: Option<RunId>, source: Source, now: f64) -> RunId {
        self.runs.push(Run {
            turn,
            parent,
            wire_id: String::new(),
            name: if let Source::Entity(entity) = &source { entity.id.clone() } else { String::new() },
            source,
            task: None,
            model: None,
            status: Status::Running,
            span: Span::from(now),
            metrics: Default::default(),
            waits: Vec::new(),
            parts: Vec::new(),
            model_calls: Vec::new(),
            tasks: Vec::new(),
            references: Vec::new(),
            followups: Vec::new(),
            retrievals: Vec::new(),
            reports: Vec::new(),
            course: Default::default(),
            is_relayed: false,
            has_post_hook: false,
            evidence: Vec::new(),
            voice: None,
            transcript_bytes: 0,
            call_starts: Vec::new(),
            begun_before: self.next_part(),
            depth: parent.map_or(0, |parent| self[parent].depth + 1),
            children: Vec::new(),
            calls: Default::default(),
            delegations: Vec::new(),
            said: Default::default(),
            preamble: Default::default(),
            leg_from: self.next_part(),
            call_from: self.next_part(),
            think_tags: Default::default(),
        });
        RunId(self.runs.len() - 1)
    }

    /// The child joins the parent's last lane if a run there is still going on.
    pub(super) fn add_child(&mut self, parent: RunId, source: Source, now: f64) -> RunId {
        let parent = self[parent].parent.filter(|_| self[parent].depth >= MAX_DEPTH).unwrap_or(parent);
        let child = self.add_run(self[parent].turn, Some(parent), source, now);
        self.run_mut(parent).children.push(child);
        let is_busy = |lane: &[RunId]| lane.iter().rev().any(|run| self[*run].status.is_active());
        let last_lane = self.parts(parent).rev().find_map(|(id, part)| match &part.kind {
            PartKind::Lane(lane) => Some((id, is_busy(lane))),
            _ => None,
        });
        let lane = match last_lane {
            Some((lane, true)) => lane,
            _ => self.add_part(parent, PartKind::Lane(Vec::new()), now),
        };
        if let PartKind::Lane(lane) = &mut self.part_mut(lane).kind {
            lane.push(child);
        }
        child
    }

    pub(super) fn next_part(&self) -> PartId {
        PartId(self.parts.len())
    }

    pub(super) fn add_part(&mut self, run: RunId, kind: PartKind, now: f64) -> PartId {
        self.close_text(run, now);
        let id = self.next_part();
        self.parts.push(Part { run, span: Span::from(now), kind });
        self.run_mut(run).parts.push(id);
        id
    }

    /// Appends to the run's last part if that is open text of the same kind.
    pub(super) fn add_text(&mut self, run: RunId, is_reasoning: bool, delta: &str, now: f64) {
        let open = self[run].parts.last().copied().filter(|last| self[*last].span.end.is_none());
        match open.map(|id| (id, is_reasoning, &mut self.parts[id.0].kind)) {
            _ if delta.is_empty() => {}
            Some((id, true, PartKind::Reasoning(text)) | (id, false, PartKind::Text(text))) => {
                text.push_str(delta);
                self.changes.insert(Change::Part(id));
            }
            _ => {
                let kind = if is_reasoning { PartKind::Reasoning } else { PartKind::Text };
                self.add_part(run, kind(delta.to_owned()), now);
            }
        }
    }

    pub(super) fn close_text(&mut self, run: RunId, now: f64) {
        let open = self.parts(run).next_back().filter(|(_, part)| part.text().is_some() && part.span.end.is_none());
        if let Some((id, _)) = open {
            self.part_mut(id).span.close(now);
        }
    }

    fn note_outline(&mut self, run: RunId) {
        self.changes.insert(Change::Outline(self[run].turn));
        let mut next = Some(run);
        // If a run is noted, so are those around it.
        while let Some(run) = next.filter(|run| self.changes.insert(Change::Branch(*run))) {
            next = self[run].parent;
        }
    }

    pub(super) fn turn_mut(&mut self, id: TurnId) -> &mut Turn {
        self.changes.extend([Change::Turn(id), Change::Outline(id)]);
        &mut self.turns[id.0]
    }

    pub(super) fn run_mut(&mut self, id: RunId) -> &mut Run {
        self.changes.insert(Change::Run(id));
        self.note_outline(id);
        &mut self.runs[id.0]
    }

    pub(super) fn part_mut(&mut self, id: PartId) -> &mut Part {
        self.changes.insert(Change::Part(id));
        self.note_outline(self[id].run);
        &mut self.parts[id.0]
    }

    /// For the reducer's own notes on a run, which no view reads.
    pub(super) fn run_notes(&mut self, id: RunId) -> &mut Run {
        &mut self.runs[id.0]
    }
}

impl Index<TurnId> for Conversation {
    type Output = Turn;

    fn index(&self, id: TurnId) -> &Turn {
        &self.turns[id.0]
    }
}

impl Index<RunId> for Conversation {
    type Output = Run;

    fn index(&self, id: RunId) -> &Run {
        &self.runs[id.0]
    }
}

impl Index<PartId> for Conversation {
    type Output = Part;

    fn index(&self, id: PartId) -> &Part {
        &self.parts[id.0]
    }
}
