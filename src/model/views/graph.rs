//! A workflow's or a team's plan, with what has become of each part in one run.
//!
//! Plans have no ids, so runs find their nodes by name and order. A run that finds none gets a node of its own, so the
//! graph is true also without a plan, or with one that has changed since.

use crate::agno::entity::Kind;
use crate::agno::pause::{AskKind, Subject};
use crate::agno::step::StepKind;
use crate::agno::workflow::{Form, Plan};
use crate::model::{Conversation, RunId, Source, Status};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    pub form: Form,
    pub worker: String,
    pub parts: Vec<Node>,
    pub otherwise: Vec<Node>,
    /// Each time that it ran.
    pub runs: Vec<RunId>,
    /// Its run in the latest round of the loops around it.
    pub current: Option<RunId>,
    /// The run has gone past it, or has taken another branch.
    pub is_passed_over: bool,
    /// The run waits for the user here.
    pub is_asking: bool,
}

impl From<&Plan> for Node {
    fn from(Plan { name, form, worker, parts, otherwise }: &Plan) -> Self {
        let nodes = |plans: &[Plan]| plans.iter().map(Self::from).collect();
        Self {
            name: name.clone(),
            form: *form,
            worker: worker.clone(),
            parts: nodes(parts),
            otherwise: nodes(otherwise),
            ..Self::default()
        }
    }
}

impl Node {
    fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.parts.iter_mut().chain(&mut self.otherwise)
    }

    /// `path` counts through `parts` and then through `otherwise`.
    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |node, place| node.parts.iter().chain(&node.otherwise).nth(*place))
    }

    fn begin_round(&mut self) {
        for child in self.children_mut() {
            child.current = None;
            child.begin_round();
        }
    }

    fn find_asking(&mut self, name: &str, has_run: bool) -> Option<&mut Self> {
        let is_it = |node: &Self| node.name == name && node.current.is_some() == has_run && !node.is_passed_over;
        self.children_mut().find_map(|child| if is_it(child) { Some(child) } else { child.find_asking(name, has_run) })
    }
}

impl Conversation {
    pub fn graph(&self, top: RunId, plan: Option<&Plan>) -> Node {
        let mut node = plan.map_or_else(|| self.node_for(top), Node::from);
        self.fill(&mut node, top);
        self.mark_passed_over(&mut node);
        let asks = self.open_pause(self[top].turn).into_iter().flat_map(|(_, pause)| &pause.asks);
        for ask in asks {
            let Subject::Step { name, .. } = &ask.subject else { continue };
            let is_review = matches!(ask.kind, AskKind::Review { .. });
            for has_run in [is_review, !is_review] {
                if let Some(step) = node.find_asking(name, has_run) {
                    step.is_asking = true;
                    break;
                }
            }
        }
        node
    }

    fn node_for(&self, id: RunId) -> Node {
        let run = &self[id];
        let (form, worker) = match &run.source {
            Source::Entity(entity) if entity.kind == Kind::Workflow => (Form::Workflow, String::new()),
            Source::Entity(entity) => (Form::Member, entity.id.clone()),
            Source::Step(kind) => (Form::of_step(*kind), String::new()),
        };
        Node { name: run.name.clone(), form, worker, ..Node::default() }
    }

    fn fill(&self, node: &mut Node, id: RunId) {
        node.runs.push(id);
        node.current = Some(id);
        if self[id].is(Kind::Team) {
            node.form = Form::Team;
        }
        self.fill_parts(node, id, self[id].course.is_condition_met == Some(false));
    }

    fn fill_parts(&self, node: &mut Node, id: RunId, is_otherwise: bool) {
        for &child in self[id].children() {
            let run = &self[child];
            if run.source == Source::Step(StepKind::Iteration) {
                node.begin_round();
                self.fill_parts(node, child, false);
            } else if run.is(Kind::Workflow) {
                node.form = Form::Workflow;
                self.fill_parts(node, child, false);
            } else if run.entity().is_some() && node.form != Form::Team {
                node.worker.clone_from(&run.name);
            } else {
                if node.form == Form::Step {
                    node.form = Form::Workflow;
                }
                let nodes = if is_otherwise { &mut node.otherwise } else { &mut node.parts };
                let place = self.place_among(nodes, child).unwrap_or_else(|| {
                    nodes.push(self.node_for(child));
                    nodes.len() - 1
                });
                self.fill(&mut nodes[place], child);
            }
        }
    }

    fn place_among(&self, nodes: &[Node], id: RunId) -> Option<usize> {
        let own = self.node_for(id);
        let is_same_form = |node: &Node| node.form == own.form || (node.form, own.form) == (Form::Workflow, Form::Step);
        let is_named = |node: &Node| match own.form {
            Form::Member => node.worker == own.worker || node.name == own.name,
            _ => node.name == own.name && is_same_form(node),
        };
        let is_unnamed = |node: &Node| node.name.is_empty() && is_same_form(node);
        let first_free =
            |fits: &dyn Fn(&Node) -> bool| nodes.iter().position(|node| node.current.is_none() && fits(node));
        first_free(&is_named).or_else(|| first_free(&is_unnamed)).or_else(|| nodes.iter().rposition(is_named))
    }

    fn mark_passed_over(&self, node: &mut Node) {
        let run = node.current.map(|run| &self[run]);
        let is_over =
            node.is_passed_over || run.is_some_and(|run| run.status.has_ended() && run.status != Status::Interrupted);
        let is_met = run.and_then(|run| run.course.is_condition_met);
        let form = node.form;
        for (branch, is_taken) in
            [(&mut node.parts, is_met != Some(false)), (&mut node.otherwise, is_met != Some(true))]
        {
            let last_begun = branch.iter().rposition(|child| child.current.is_some());
            for (place, child) in branch.iter_mut().enumerate() {
                let is_behind = match form {
                    Form::Parallel | Form::Team | Form::Router => false,
                    _ => last_begun.is_some_and(|last| place < last),
                };
                let is_unchosen = form == Form::Router && run.is_some_and(|run| run.course.has_left_out(&child.name));
                child.is_passed_over = child.current.is_none() && (is_over || !is_taken || is_behind || is_unchosen);
                self.mark_passed_over(child);
            }
        }
    }
}
