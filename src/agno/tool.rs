//! Tool calls, and the ones among them that hand work to a member of a team.

use crate::json::{Fields, JsonBuf, from_python};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub args: JsonBuf,
    /// Nearly always a string, and left undecoded until someone opens it.
    pub result: Option<JsonBuf>,
    pub failed: bool,
    pub seconds: Option<f64>,
}

/// What a team's leader asks of its members.
#[derive(Debug, PartialEq)]
pub struct Delegation {
    /// `None` where several members get the work.
    pub member_id: Option<String>,
    pub task: Option<String>,
    /// In tasks mode, the task on the team's list.
    pub task_id: Option<String>,
}

impl ToolCall {
    pub(super) fn read(fields: &Fields) -> Self {
        Self {
            id: fields.first_text(&["tool_call_id", "tool_name"]).unwrap_or_default(),
            name: fields.text("tool_name"),
            args: fields.get("tool_args").into(),
            result: fields.get("result").present().map(JsonBuf::from),
            failed: fields.get("tool_call_error").is_true(),
            seconds: fields.get("metrics").get("duration").number(),
        }
    }

    /// The server flags neither a failed MCP call nor a delegation to a member that does not exist.
    pub fn has_failed(&self) -> bool {
        let starts = |prefix| self.result.as_ref().is_some_and(|result| result.json().raw().starts_with(prefix));
        self.failed
            || self.result.as_ref().is_some_and(is_mcp_error)
            || (self.delegation().is_some() && starts("\"Member with ID "))
    }

    pub fn delegation(&self) -> Option<Delegation> {
        let names = ["delegate_task_to_member", "delegate_task_to_members", "execute_task", "execute_tasks_parallel"];
        names.contains(&self.name.as_str()).then(|| {
            let args = self.args.json().fields();
            Delegation {
                member_id: args.get("member_id").some_text(),
                task: args.first_text(&["task", "task_description"]),
                task_id: args.get("task_id").some_text(),
            }
        })
    }
}

pub fn is_mcp_error(result: &JsonBuf) -> bool {
    result.json().raw().starts_with("\"Error from MCP tool '")
}

/// The start of an error. An MCP server's message comes wrapped in the `repr` of Python objects.
pub fn error_words(error: &JsonBuf) -> String {
    let text = error.json().start(800);
    let wrapped = text.split_once(", text=").filter(|_| is_mcp_error(error));
    let message = wrapped.and_then(|(_, rest)| from_python(rest.split_once(", annotations=")?.0));
    message.map_or(text, |message| message.json().text())
}

/// Agno's own toolkits catch their errors and return them as results, which the server takes for successes.
pub fn reported_error(result: &JsonBuf) -> Option<String> {
    let text = result.json().start(800);
    let in_object = || Fields::parse(&text)?.get("error").some_text();
    if text.starts_with("Error ") || text.starts_with("Error:") { Some(text) } else { in_object() }
}
