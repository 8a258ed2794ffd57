//! The sources of a run.

use std::mem::discriminant;

use super::{Conversation, RunId};
use crate::agno::source::{Evidence, Reference};

impl Conversation {
    pub(super) fn add_evidence(&mut self, run: RunId, evidence: Evidence) {
        if self[run].evidence.contains(&evidence) {
            return;
        }
        let references = evidence.references();
        let run = self.run_mut(run);
        // A provider that numbers its sources sends the whole list each time.
        if references.iter().any(|new| new.number.is_some()) {
            run.references.retain(|known| known.number.is_none());
        }
        for reference in references {
            if !run.references.contains(&reference) {
                run.references.push(reference);
            }
        }
        for retrieval in evidence.retrievals() {
            if !run.retrievals.contains(&retrieval) {
                run.retrievals.push(retrieval);
            }
        }
        run.evidence.retain(|known| discriminant(known) != discriminant(&evidence));
        run.evidence.push(evidence);
    }

    /// Those of a run and of all that it started, each with its run. The numbered ones come first.
    pub fn sources(&self, top: RunId) -> Vec<(RunId, Reference)> {
        let mut found: Vec<(RunId, Reference)> = Vec::new();
        for run in self.subtree(top) {
            for reference in &self[run].references {
                if reference.number.is_some() || found.iter().all(|(_, known)| known != reference) {
                    found.push((run, reference.clone()));
                }
            }
        }
        found.sort_by_key(|(_, reference)| (reference.number.is_none(), reference.url.is_none()));
        found
    }

    /// The run whose numbers the text of `run` cites, and how many it has.
    pub fn numbered_sources(&self, run: RunId) -> (RunId, usize) {
        let count = |run: RunId| self[run].references.iter().filter(|it| it.number.is_some()).count();
        let mut speakers = std::iter::successors(Some(run), |team| {
            self[*team].children().iter().copied().rfind(|member| self[*member].is_relayed)
        });
        speakers.find(|run| count(*run) > 0).map_or((run, 0), |run| (run, count(run)))
    }
}
