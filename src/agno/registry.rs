//! Which MCP server a tool comes from. Events do not say, so this joins the registry on the tool's name.

use crate::json::{Fields, Json};

#[derive(Clone, Debug, PartialEq)]
struct McpServer {
    name: String,
    tools: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct McpServers(Vec<McpServer>);

impl McpServers {
    /// Adds one page of the registry's tools. Returns how many pages there are.
    pub fn add_page(&mut self, body: &str) -> Option<u64> {
        let page = Fields::parse(body)?;
        for entry in page.get("data").objects() {
            let metadata = entry.get("metadata").fields();
            if metadata.text("class_path").ends_with("MCPTools") {
                let name_of = |function: Json| function.some_text().unwrap_or_else(|| function.get("name").text());
                let tools = metadata.get("functions").items().into_iter().map(name_of).collect();
                self.0.push(McpServer { name: entry.text("name"), tools });
            }
        }
        page.get("meta").get("total_pages").count()
    }

    /// `callers_tools` tells apart servers, and local tools, that use the same name. Where it cannot, all are named.
    pub fn serving(&self, tool: &str, callers_tools: Option<&[String]>) -> Option<String> {
        let offering = self.0.iter().filter(|server| server.tools.iter().any(|name| name == tool));
        let shared = |server: &McpServer| match callers_tools {
            Some(own) => server.tools.iter().filter(|name| own.contains(name)).count(),
            None => server.tools.len(),
        };
        let whole: Vec<_> = offering.clone().filter(|server| shared(server) == server.tools.len()).collect();
        // One name in common is no evidence: the caller may have a function of its own by that name.
        let likely = if whole.is_empty() { offering.filter(|server| shared(server) > 1).collect() } else { whole };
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
        let server =
            |name: &str, tools: [&str; 2]| McpServer { name: name.into(), tools: tools.map(Into::into).into() };
        let servers = McpServers(vec![server("web", ["search", "fetch"]), server("docs", ["search", "read"])]);
        let serving =
            |own: &[&str]| servers.serving("search", Some(&own.iter().map(|&name| name.into()).collect::<Vec<_>>()));
        assert_eq!(serving(&["search", "read"]).unwrap(), "docs");
        assert_eq!(serving(&["search", "read", "fetch"]).unwrap(), "web or docs");
        assert_eq!(serving(&["search"]), None);
        assert_eq!(servers.serving("read", None).unwrap(), "docs");
    }
}
