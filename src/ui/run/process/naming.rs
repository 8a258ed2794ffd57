//! What the server's catalog adds to a conversation: display names, plans, and which tools are MCP's.

use icondata_lu::{LuGitBranch, LuListOrdered, LuRepeat, LuRows3, LuSignpost, LuSquareChevronRight};
use leptos::prelude::*;

use crate::agno::entity::{EntityRef, Kind};
use crate::agno::routes;
use crate::agno::step::StepKind;
use crate::agno::workflow::{Plan, WorkflowDetail};
use crate::model::{Run, RunFile, RunId, Source};
use crate::state::{App, Chat, Read, SessionHandle};
use crate::ui::widgets::{Face, Icon};
use crate::words::t;

/// A recording may be of any server, so it has only what its file says.
#[derive(Clone, Copy, Default)]
pub struct Directory {
    app: Option<App>,
    /// Each MCP tool and its server.
    mcp_tools: StoredValue<Vec<(String, String)>>,
    plans: StoredValue<Vec<(EntityRef, Plan)>>,
    /// Of the session's workflow.
    pub detail: Option<Read<WorkflowDetail>>,
}

impl Directory {
    pub fn provide_for_session(app: App, session: SessionHandle) {
        let workflow = move || {
            session.get().load.track();
            Some(session.get().entity()).filter(|entity| entity.kind == Kind::Workflow)
        };
        let detail = untrack(workflow)
            .map(|_| app.read(workflow, |client, key| async move { client.get(&routes::entity(&key)).await }));
        provide_context(Self { app: Some(app), detail, ..Self::default() });
    }

    pub fn provide_for_file(file: &RunFile) {
        let mcp_tools = StoredValue::new(file.mcp_tools.clone());
        provide_context(Self { mcp_tools, plans: StoredValue::new(file.plans.clone()), ..Self::default() });
    }

    pub fn get() -> Self {
        use_context().unwrap_or_default()
    }

    pub fn plan(self, key: &EntityRef) -> Option<Plan> {
        match (self.app, key.kind) {
            (None, _) => self.plans.with_value(|plans| Some(plans.iter().find(|(own, _)| own == key)?.1.clone())),
            (_, Kind::Agent) => None,
            (Some(app), Kind::Team) => app.catalog()?.entity(key).map(Plan::of_team),
            (_, Kind::Workflow) => Some(self.detail?.value()?.plan()),
        }
    }

    /// History knows a run without events only by its id.
    pub fn name(self, run: &Run) -> String {
        let unnamed = run.entity().filter(|entity| entity.id == run.name);
        let listed = || Some(self.app?.catalog()?.find(unnamed?)?.name.clone());
        listed().unwrap_or_else(|| run.name.clone())
    }

    pub fn mode(self, run: &Run) -> Option<String> {
        self.app?.catalog()?.find(run.entity()?)?.mode.clone()
    }

    pub fn is_a2a(self, run: &Run) -> bool {
        let listed = || Some(self.app?.catalog()?.find(run.entity()?)?.is_a2a);
        listed().unwrap_or(false)
    }

    pub fn server_of(self) -> impl Fn(&Run, &str) -> Option<String> {
        let known = self.app.and_then(|app| Some((app.catalog()?, app.connection.registry.get())));
        move |run, tool| {
            let Some((catalog, servers)) = known.as_ref() else {
                return self.mcp_tools.with_value(|tools| Some(tools.iter().find(|(name, _)| name == tool)?.1.clone()));
            };
            // Most tools are no server's, and finding the caller costs more.
            servers.servers_of(tool, None).first()?;
            let caller = run.entity().and_then(|key| catalog.find(key));
            let tools = caller.map(|entity| entity.tools.as_slice()).filter(|tools| tools.iter().any(|it| it == tool));
            let names = servers.servers_of(tool, tools).into_iter().map(String::from);
            names.reduce(|one, other| t!(process.either_server, one, other))
        }
    }
}

#[component]
pub fn RunName(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let directory = Directory::get();
    Memo::new(move |_| chat.run(run, |run| directory.name(run)))
}

#[component]
pub fn RunFace(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let directory = Directory::get();
    let identity =
        Memo::new(move |_| chat.run(run, |run| (run.source.clone(), directory.name(run), run.parent.is_some())));
    move || match identity.get() {
        // Every member is teal, a nested team too.
        (Source::Entity(entity), name, is_member) => {
            view! { <Face kind=if is_member { Kind::Agent } else { entity.kind } name /> }.into_any()
        }
        (Source::Step(kind), ..) => view! {
            <span class="face idle">
                <Icon icon=step_icon(kind) />
            </span>
        }
        .into_any(),
    }
}

fn step_icon(kind: StepKind) -> icondata_core::Icon {
    match kind {
        StepKind::Step => LuSquareChevronRight,
        StepKind::Sequence => LuListOrdered,
        StepKind::Parallel => LuRows3,
        StepKind::Loop | StepKind::Iteration => LuRepeat,
        StepKind::Condition => LuGitBranch,
        StepKind::Router => LuSignpost,
    }
}
