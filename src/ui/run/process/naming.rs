//! What the server's catalog adds to a conversation: display names, and which tools are MCP's.

use icondata_lu::{LuGitBranch, LuListOrdered, LuRepeat, LuRows3, LuSignpost, LuSquareChevronRight};
use leptos::prelude::*;

use crate::agno::entity::Kind;
use crate::agno::step::StepKind;
use crate::model::{Run, RunId, Source};
use crate::state::{App, Chat};
use crate::ui::widgets::{Face, Icon};
use crate::words::t;

/// Empty for a recording, which may be of any server.
#[derive(Clone, Copy)]
pub struct Directory(Option<App>, StoredValue<Vec<(String, String)>>);

impl Directory {
    /// For a recording, `mcp_tools` has each MCP tool and its server.
    pub fn provide(app: Option<App>, mcp_tools: Vec<(String, String)>) {
        provide_context(Self(app, StoredValue::new(mcp_tools)));
    }

    pub fn get() -> Self {
        use_context().unwrap_or_else(|| Self(None, StoredValue::default()))
    }

    /// History knows a run without events only by its id.
    pub fn name(self, run: &Run) -> String {
        let unnamed = run.entity().filter(|entity| entity.id == run.name);
        let listed = || Some(self.0?.catalog()?.find(unnamed?)?.name.clone());
        listed().unwrap_or_else(|| run.name.clone())
    }

    pub fn mode(self, run: &Run) -> Option<String> {
        self.0?.catalog()?.find(run.entity()?)?.mode.clone()
    }

    pub fn is_a2a(self, run: &Run) -> bool {
        let listed = || Some(self.0?.catalog()?.find(run.entity()?)?.is_a2a);
        listed().unwrap_or(false)
    }

    pub fn server_of(self) -> impl Fn(&Run, &str) -> Option<String> {
        let known = self.0.and_then(|app| Some((app.catalog()?, app.connection.registry.get())));
        move |run, tool| {
            let Some((catalog, servers)) = known.as_ref() else {
                return self.1.with_value(|tools| Some(tools.iter().find(|(name, _)| name == tool)?.1.clone()));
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
