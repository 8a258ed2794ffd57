//! What a server's code has registered: models, tools and MCP servers, and agents that a stored team may use.

use serde::Deserialize;

use super::reply::filled;
use super::schema;
use crate::json::JsonBuf;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registry {
    pub models: Vec<Model>,
    pub toolkits: Vec<Toolkit>,
    /// The ids of agents and teams.
    pub members: Vec<String>,
    /// The names of knowledge bases.
    pub knowledge: Vec<String>,
    /// The id and the name of each.
    pub memory_managers: Vec<(String, String)>,
    /// The names of input and output schemas.
    pub schemas: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Model {
    pub id: String,
    pub provider: String,
}

/// A plain function is a toolkit of one, with no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Toolkit {
    pub name: String,
    pub is_mcp: bool,
    pub tools: Vec<ToolSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "JsonBuf")]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// Its JSON Schema.
    pub parameters: JsonBuf,
    /// It is a bare Python function, of which the registry guesses the parameters and knows no safeguard.
    pub(super) is_bare: bool,
    pub(super) safeguards: Safeguards,
    /// Only `runlane.mount` says whether a tool has `@approval`.
    pub(super) states_all_safeguards: bool,
}

/// What makes a tool pause its run. A stored agent's config must repeat it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Safeguards {
    #[serde(rename = "requires_confirmation")]
    pub needs_confirmation: bool,
    #[serde(rename = "external_execution")]
    pub runs_externally: bool,
    /// `required` or `audit`.
    #[serde(rename = "approval_type")]
    pub approval: Option<String>,
}

/// A row of `/registry`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resource {
    r#type: String,
    id: String,
    name: String,
    description: String,
    /// For a plain function, this is its `ToolSpec` as well.
    metadata: JsonBuf,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    model_id: String,
    provider: String,
    class_path: String,
    is_toolkit: bool,
    functions: Vec<ToolSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: String,
    description: String,
    parameters: JsonBuf,
    safeguards: Option<Safeguards>,
}

impl Safeguards {
    pub fn and(self, other: Self) -> Self {
        Self {
            needs_confirmation: self.needs_confirmation || other.needs_confirmation,
            runs_externally: self.runs_externally || other.runs_externally,
            // `required` is the stricter, and sorts last.
            approval: self.approval.max(other.approval),
        }
    }
}

/// Older servers list a function by its name alone.
impl From<JsonBuf> for ToolSpec {
    fn from(listed: JsonBuf) -> Self {
        let listed = listed.json();
        let function: Function = listed.read().unwrap_or_default();
        Self {
            name: listed.some_text().unwrap_or(function.name),
            description: function.description,
            parameters: function.parameters,
            is_bare: false,
            states_all_safeguards: function.safeguards.is_some(),
            safeguards: function.safeguards.or_else(|| listed.read()).unwrap_or_default(),
        }
    }
}

impl ToolSpec {
    pub fn signature(&self) -> String {
        schema::signature(self.parameters.json())
    }
}

impl Registry {
    pub fn of(resources: Vec<Resource>) -> Self {
        let mut registry = Self::default();
        resources.into_iter().for_each(|resource| registry.add(resource));
        registry
    }

    fn add(&mut self, resource: Resource) {
        let Resource { id, name, description, .. } = resource;
        let metadata: Metadata = resource.metadata.json().read().unwrap_or_default();
        match resource.r#type.as_str() {
            "model" => {
                self.models.push(Model { id: filled([metadata.model_id]).unwrap_or(name), provider: metadata.provider })
            }
            "agent" | "team" => self.members.push(id),
            "knowledge" => self.knowledge.push(name),
            "memory_manager" => self.memory_managers.push((id, name)),
            "schema" => self.schemas.push(name),
            "tool" if metadata.is_toolkit => {
                let is_mcp = metadata.class_path.ends_with("MCPTools");
                self.toolkits.push(Toolkit { name, is_mcp, tools: metadata.functions });
            }
            "tool" => {
                let is_bare = !metadata.class_path.ends_with(".Function");
                let tools = vec![ToolSpec { name, description, is_bare, ..resource.metadata.into() }];
                self.toolkits.push(Toolkit { name: String::new(), is_mcp: false, tools });
            }
            _ => {}
        }
    }

    #[cfg(test)]
    pub(super) fn of_json(resources: &str) -> Self {
        Self::of(crate::json::parse_as(resources).unwrap())
    }

    /// `toolkit` is empty for a tool that is in none.
    pub(super) fn tool(&self, toolkit: &str, name: &str) -> Option<(&Toolkit, &ToolSpec)> {
        let mut named = self.toolkits.iter().filter(|candidate| candidate.name == toolkit);
        named.find_map(|toolkit| Some((toolkit, toolkit.tools.iter().find(|tool| tool.name == name)?)))
    }

    pub fn mcp_servers(&self) -> impl Iterator<Item = &Toolkit> + Clone {
        self.toolkits.iter().filter(|toolkit| toolkit.is_mcp)
    }

    /// The MCP server behind a tool. Events do not say, so this joins on the tool's name.
    ///
    /// `callers_tools` tells apart servers, and local tools, that use the same name. Where it cannot, all are named.
    pub fn servers_of(&self, tool: &str, callers_tools: Option<&[String]>) -> Vec<&str> {
        let offers = |toolkit: &&Toolkit| toolkit.tools.iter().any(|spec| spec.name == tool);
        let offering = self.mcp_servers().filter(offers);
        let shared = |server: &Toolkit| match callers_tools {
            Some(own) => server.tools.iter().filter(|spec| own.contains(&spec.name)).count(),
            None => server.tools.len(),
        };
        let whole: Vec<_> = offering.clone().filter(|server| shared(server) == server.tools.len()).collect();
        // One name in common is no evidence if the caller may have a function of its own by that name.
        let least = if self.toolkits.iter().filter(offers).all(|toolkit| toolkit.is_mcp) { 1 } else { 2 };
        let likely = if whole.is_empty() { offering.filter(|server| shared(server) >= least).collect() } else { whole };
        let mut names: Vec<&str> = likely.iter().map(|server| server.name.as_str()).collect();
        names.dedup();
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_callers_tools_decide_between_servers_and_local_functions() {
        let toolkit = |name: &str, tools: &[&str]| Toolkit {
            name: name.into(),
            is_mcp: !name.is_empty(),
            tools: tools.iter().map(|&name| ToolSpec { name: name.into(), ..ToolSpec::default() }).collect(),
        };
        let toolkits =
            vec![toolkit("web", &["search", "fetch"]), toolkit("docs", &["search", "read"]), toolkit("", &["search"])];
        let registry = Registry { toolkits, ..Registry::default() };
        let servers =
            |own: &[&str]| registry.servers_of(own[0], Some(&own.iter().map(|&name| name.into()).collect::<Vec<_>>()));
        assert_eq!(servers(&["search", "read"]), ["docs"]);
        assert_eq!(servers(&["search", "read", "fetch"]), ["web", "docs"]);
        assert!(servers(&["search"]).is_empty());
        assert_eq!(servers(&["read"]), ["docs"]);
    }
}
