//! MCP servers as other clients write them in their settings.

use crate::json::{Fields, Json, JsonBuf};

const WRAPPERS: [&str; 4] = ["mcpServers", "mcp", "servers", "context_servers"];
const ADDRESS_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
const LONGEST_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Pasted {
    /// Made to fit the rules for a server's name. Empty for an entry that was pasted without it.
    pub name: String,
    pub entry: PastedEntry,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PastedEntry {
    /// A value that refers to a variable of the other client is left empty.
    Http { url: String, headers: Vec<(String, String)> },
    /// It cannot be added over the API, for the reason given. The Python declares it.
    Refused { why: PasteRefusal, python: String },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PasteRefusal {
    NotJson,
    NoEntry,
    UsesSse,
    RunsCommand,
}

impl Pasted {
    /// Takes a whole settings file or a part of one, with comments and trailing commas.
    pub fn parse_all(typed: &str) -> Result<Vec<Self>, PasteRefusal> {
        let text = typed.trim().trim_start_matches('\u{feff}').trim_start_matches("```json").trim_matches('`').trim();
        // An entry that is copied out of a file lacks the braces around it.
        let mut text =
            if text.starts_with('"') { format!("{{{text}\n}}") } else { text.trim_end_matches(',').to_owned() };
        json_strip_comments::strip(&mut text).map_err(|_| PasteRefusal::NotJson)?;
        let mut servers = Json::parse(&text).ok_or(PasteRefusal::NotJson)?;
        for wrapper in WRAPPERS {
            let inner = servers.get(wrapper).present();
            // A server may itself be called `mcp`.
            servers = inner.filter(|inner| Self::read("", &inner.fields()).is_none()).unwrap_or(servers);
        }
        let servers = servers.fields();
        let found: Vec<_> = match Self::read(&servers.text("name"), &servers) {
            Some(only) => vec![only],
            None => servers.iter().filter_map(|(name, entry)| Self::read(name, &entry.fields())).collect(),
        };
        if found.is_empty() { Err(PasteRefusal::NoEntry) } else { Ok(found) }
    }

    fn read(name: &str, entry: &Fields) -> Option<Self> {
        let fits = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let words: Vec<_> = name.split(|c| !fits(c)).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").trim_start_matches(['-', '_']).chars().take(LONGEST_NAME).collect();
        let is_sse = entry.first_text(&["type", "transport"]).is_some_and(|transport| transport == "sse");
        let entry = match entry.first_text(&ADDRESS_KEYS) {
            Some(url) if is_sse => PastedEntry::Refused {
                why: PasteRefusal::UsesSse,
                python: declaration(&name, "", &format!("url={}, transport=\"sse\"", literal(&url))),
            },
            Some(url) => {
                let value = |value: Json| Some(value.display()).filter(|text| !text.contains("${")).unwrap_or_default();
                let headers =
                    entry.get("headers").fields().iter().map(|(key, text)| (key.into(), value(text))).collect();
                PastedEntry::Http { url, headers }
            }
            None => PastedEntry::Refused { why: PasteRefusal::RunsCommand, python: command_in_python(&name, entry)? },
        };
        Some(Self { name, entry })
    }
}

/// A JSON string is a Python one too.
fn literal(text: &str) -> String {
    JsonBuf::of(text).json().raw().to_owned()
}

fn command_in_python(name: &str, entry: &Fields) -> Option<String> {
    let listed = entry.get("command").some_text().map_or_else(|| entry.get("command").texts(), |one| vec![one]);
    let (command, first_arguments) = listed.split_first()?;
    let more_arguments = entry.get("args").items().into_iter().map(Json::display);
    let arguments: Vec<_> = first_arguments.iter().cloned().chain(more_arguments).map(|text| literal(&text)).collect();
    let mut lines = vec![format!("command={}", literal(command)), format!("args=[{}]", arguments.join(", "))];
    // Secrets stay out of the code.
    let from_environment = |(key, _)| format!("{0}: os.environ[{0}]", literal(key));
    let variables: Vec<_> = entry.get("env").fields().iter().map(from_environment).collect();
    if !variables.is_empty() {
        lines.push(format!("env={{{}}}", variables.join(", ")));
    }
    lines.extend(entry.get("cwd").some_text().map(|folder| format!("cwd={}", literal(&folder))));
    let parameters = format!("server_params=StdioServerParameters(\n        {},\n    )", lines.join(",\n        "));
    let python = declaration(name, "from mcp import StdioServerParameters\n", &parameters);
    Some(if variables.is_empty() { python } else { format!("import os\n\n{python}") })
}

fn declaration(name: &str, more_imports: &str, connection: &str) -> String {
    format!(
        "from agno.registry import Registry\nfrom agno.tools.mcp import MCPTools\n{more_imports}\n\
        server = MCPTools(\n    name={},\n    {connection},\n)\n\
        registry = Registry(tools=[server])  # For AgentOS(registry=registry)",
        literal(if name.is_empty() { "server" } else { name })
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_read_however_much_of_its_file_comes_with_it() {
        let entry =
            r#"{"url": "https://a.test/mcp", "headers": {"X-Key": "k", "Authorization": "Bearer ${input:token}"},}"#;
        let headers = vec![("X-Key".into(), "k".into()), ("Authorization".into(), String::new())];
        let http = PastedEntry::Http { url: "https://a.test/mcp".into(), headers };
        for (pasted, name) in [
            (format!(r#"{{"mcpServers": {{"My docs": {entry}}}}}"#), "My-docs"),
            (
                format!("\u{feff}{{ // VS Code\r\n \"mcp\": {{\"inputs\": [], \"servers\": {{\"docs\": {entry}}}}}}}"),
                "docs",
            ),
            (format!("```json\n{{\"mcp\": {entry}}}\n```"), "mcp"),
            (format!(r#" "docs": {entry}, "#), "docs"),
            (format!("{entry},"), ""),
        ] {
            assert_eq!(
                Pasted::parse_all(&pasted),
                Ok(vec![Pasted { name: name.into(), entry: http.clone() }]),
                "{pasted}"
            );
        }
        assert!(Pasted::parse_all("{").is_err() && Pasted::parse_all(r#"{"mcpServers": {}}"#).is_err());
    }

    #[test]
    fn a_command_becomes_python_that_holds_no_secret() {
        let pasted = r#"{"files": {"command": "npx", "args": ["-y", "a\"b\\"], "env": {"KEY": "hush"}}}"#;
        let PastedEntry::Refused { python, .. } = Pasted::parse_all(pasted).unwrap().remove(0).entry else { panic!() };
        assert!(python.contains(r#"args=["-y", "a\"b\\"]"#) && python.contains(r#"env={"KEY": os.environ["KEY"]}"#));
        assert!(!python.contains("hush"));
    }
}
