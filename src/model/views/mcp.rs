//! A turn's MCP calls, by server.

use crate::agno::tool::is_mcp_error;
use crate::model::{Conversation, PartId, PartKind, Run, RunId, Status, ToolState, TurnId};

/// The MCP server behind a run's tool of this name, if there is one.
pub type ServerOf<'a> = &'a dyn Fn(&Run, &str) -> Option<String>;

#[derive(Clone, Debug, PartialEq)]
pub struct McpGroup {
    pub server: String,
    /// In the order they were made.
    pub calls: Vec<PartId>,
    /// The part of the root run during which the server was first called.
    pub anchor: PartId,
    pub status: Status,
    pub seconds: Option<f64>,
}

impl Conversation {
    pub fn mcp_server(&self, call: PartId, server_of: ServerOf) -> Option<String> {
        let tool = self[call].tool()?;
        // Agno 2 seldom lists its servers, but a failure says that there is one.
        let is_mcp_error = matches!(&tool.state, ToolState::Failed { error } if is_mcp_error(error));
        server_of(&self[self[call].run], &tool.name).or_else(|| is_mcp_error.then(|| "MCP server".into()))
    }

    pub fn mcp_groups(&self, turn: TurnId, server_of: ServerOf) -> Vec<McpGroup> {
        let mut groups: Vec<McpGroup> = Vec::new();
        for call in self.all_parts(self[turn].root) {
            let (Some(server), Some(tool)) = (self.mcp_server(call, server_of), self[call].tool()) else { continue };
            let at = groups.iter().position(|group| group.server == server).unwrap_or_else(|| {
                let anchor = self.top_part(call);
                groups.push(McpGroup { server, calls: Vec::new(), anchor, status: Status::Completed, seconds: None });
                groups.len() - 1
            });
            let group = &mut groups[at];
            group.calls.push(call);
            group.seconds = [group.seconds, tool.seconds].into_iter().flatten().reduce(|sum, more| sum + more);
            let status = self.part_status(call);
            if urgency(&status) > urgency(&group.status) {
                group.status = status;
            }
        }
        groups
    }

    /// Each MCP tool that these turns called, and its server.
    pub fn mcp_tools(&self, turns: &[TurnId], server_of: ServerOf) -> Vec<(String, String)> {
        let calls = turns.iter().flat_map(|turn| self.all_parts(self[*turn].root));
        let mut tools = Vec::new();
        for tool in calls.filter_map(|call| Some((self[call].tool()?.name.clone(), self.mcp_server(call, server_of)?)))
        {
            tools.extend((!tools.contains(&tool)).then_some(tool));
        }
        tools
    }

    /// The parts of a run and of all that it started, in the order they happened.
    pub fn all_parts(&self, run: RunId) -> Vec<PartId> {
        let mut parts: Vec<PartId> =
            self.subtree(run).into_iter().flat_map(|run| self[run].parts.iter().copied()).collect();
        parts.sort();
        parts
    }

    /// The part of the root run that holds `part`.
    fn top_part(&self, part: PartId) -> PartId {
        let lineage: Vec<RunId> = self.lineage(self[part].run).collect();
        let [.., child, root] = lineage[..] else { return part };
        let mut lanes =
            self.parts(root).filter(|(_, lane)| matches!(&lane.kind, PartKind::Lane(runs) if runs.contains(&child)));
        lanes.next().map_or(part, |(lane, _)| lane)
    }
}

/// Which of a server's calls speaks for its card.
fn urgency(status: &Status) -> u8 {
    match status {
        Status::Running => 5,
        Status::Paused | Status::Queued => 4,
        Status::Failed(_) => 3,
        Status::Cancelled | Status::Interrupted => 2,
        Status::Completed => 1,
    }
}
