//! What a server's code has registered: models, tools and MCP servers, and agents that a stored team may use.

use super::schema;
use crate::json::{Fields, Json, JsonBuf};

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

#[derive(Clone, Debug, Default, PartialEq)]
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

#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Safeguards {
    pub needs_confirmation: bool,
    pub runs_externally: bool,
    /// `required` or `audit`.
    pub approval: Option<String>,
}

impl Safeguards {
    pub fn read(fields: &Fields) -> Self {
        Self {
            needs_confirmation: fields.get("requires_confirmation").is_true(),
            runs_externally: fields.get("external_execution").is_true(),
            approval: fields.get("approval_type").some_text(),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            needs_confirmation: self.needs_confirmation || other.needs_confirmation,
            runs_externally: self.runs_externally || other.runs_externally,
            // `required` is the stricter, and sorts last.
            approval: self.approval.max(other.approval),
        }
    }
}

impl ToolSpec {
    pub(super) fn read(function: Json) -> Self {
        let fields = function.fields();
        let stated = fields.get("safeguards").present();
        Self {
            name: function.some_text().unwrap_or_else(|| fields.text("name")),
            description: fields.text("description"),
            parameters: fields.get("parameters").into(),
            is_bare: false,
            safeguards: Safeguards::read(&stated.unwrap_or(function).fields()),
            states_all_safeguards: stated.is_some(),
        }
    }

    pub fn signature(&self) -> String {
        schema::signature(self.parameters.json())
    }
}

impl Registry {
    /// Adds one page. Returns how many pages there are.
    pub fn add_page(&mut self, body: &str) -> Option<u64> {
        let page = Fields::parse(body)?;
        for entry in page.get("data").items() {
            let fields = entry.fields();
            let metadata = entry.get("metadata");
            match fields.text("type").as_str() {
                "model" => self.models.push(Model {
                    id: metadata.get("model_id").some_text().unwrap_or_else(|| fields.text("name")),
                    provider: metadata.get("provider").text(),
                }),
                "agent" | "team" => self.members.push(fields.text("id")),
                "knowledge" => self.knowledge.push(fields.text("name")),
                "memory_manager" => self.memory_managers.push((fields.text("id"), fields.text("name"))),
                "schema" => self.schemas.push(fields.text("name")),
                "tool" if metadata.get("is_toolkit").is_true() => self.toolkits.push(Toolkit {
                    name: fields.text("name"),
                    is_mcp: metadata.get("class_path").text().ends_with("MCPTools"),
                    tools: metadata.get("functions").items().into_iter().map(ToolSpec::read).collect(),
                }),
                "tool" => {
                    let name = fields.text("name");
                    let description = fields.text("description");
                    let is_bare = !metadata.get("class_path").text().ends_with(".Function");
                    let tools = vec![ToolSpec { name, description, is_bare, ..ToolSpec::read(metadata) }];
                    self.toolkits.push(Toolkit { name: String::new(), is_mcp: false, tools });
                }
                _ => {}
            }
        }
        page.get("meta").get("total_pages").count()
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
    pub fn serving(&self, tool: &str, callers_tools: Option<&[String]>) -> Option<String> {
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
        Some(names.join(" or ")).filter(|names| !names.is_empty())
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
        let serving =
            |own: &[&str]| registry.serving(own[0], Some(&own.iter().map(|&name| name.into()).collect::<Vec<_>>()));
        assert_eq!(serving(&["search", "read"]).unwrap(), "docs");
        assert_eq!(serving(&["search", "read", "fetch"]).unwrap(), "web or docs");
        assert_eq!(serving(&["search"]), None);
        assert_eq!(serving(&["read"]).unwrap(), "docs");
    }
}
