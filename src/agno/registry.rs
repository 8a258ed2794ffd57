//! What a server's code has registered: models, tools and MCP servers, and agents that a stored team may use.

use super::schema;
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registry {
    pub models: Vec<Model>,
    pub toolkits: Vec<Toolkit>,
    /// The ids of agents and teams.
    pub members: Vec<String>,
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
    /// Whether it pauses its run, which a stored agent's config must repeat.
    pub(super) pausing: Vec<(&'static str, JsonBuf)>,
}

impl ToolSpec {
    pub(super) fn read(function: Json) -> Self {
        let fields = function.fields();
        let flags = ["requires_confirmation", "external_execution", "requires_user_input", "user_input_fields"];
        Self {
            name: function.some_text().unwrap_or_else(|| fields.text("name")),
            description: fields.text("description"),
            parameters: fields.get("parameters").into(),
            pausing: flags.into_iter().filter_map(|key| Some((key, fields.get(key).present()?.into()))).collect(),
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
            let (fields, metadata) = (entry.fields(), entry.get("metadata"));
            match fields.text("type").as_str() {
                "model" => self.models.push(Model {
                    id: metadata.get("model_id").some_text().unwrap_or_else(|| fields.text("name")),
                    provider: metadata.get("provider").text(),
                }),
                "agent" | "team" => self.members.push(fields.text("id")),
                "tool" if metadata.get("is_toolkit").is_true() => self.toolkits.push(Toolkit {
                    name: fields.text("name"),
                    is_mcp: metadata.get("class_path").text().ends_with("MCPTools"),
                    tools: metadata.get("functions").items().into_iter().map(ToolSpec::read).collect(),
                }),
                "tool" => {
                    let (name, description) = (fields.text("name"), fields.text("description"));
                    let tools = vec![ToolSpec { name, description, ..ToolSpec::read(metadata) }];
                    self.toolkits.push(Toolkit { name: String::new(), is_mcp: false, tools });
                }
                _ => {}
            }
        }
        page.get("meta").get("total_pages").count()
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
