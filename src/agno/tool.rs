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
    /// Its result is the run's answer, as for a team in route mode.
    pub ends_run: bool,
    /// The server's own work for a run, which no model asked for.
    pub is_chore: bool,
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
            ends_run: fields.get("stop_after_tool_call").is_true(),
            is_chore: false,
        }
    }

    /// The server flags neither a failed MCP call nor a delegation to a member that does not exist.
    pub fn has_failed(&self) -> bool {
        let starts = |prefix| self.result.as_ref().is_some_and(|result| result.json().raw().starts_with(prefix));
        self.failed
            || self.result.as_ref().is_some_and(is_mcp_error)
            || (self.delegation().is_some() && starts("\"Member with ID "))
    }

    /// Whether a call that started no member was turned down, as for a task that is blocked or unknown.
    pub fn was_turned_down(&self) -> bool {
        let is_done = |result: &JsonBuf| result.json().start(200).contains("] completed");
        let is_for_task = self.delegation().is_some_and(|delegation| delegation.task_id.is_some());
        self.has_failed() || (is_for_task && !self.result.as_ref().is_some_and(is_done))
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

/// How far a running tool says that it is, in percent and in words.
pub fn read_progress(report: &JsonBuf) -> (Option<f64>, Option<String>) {
    let report = report.json().fields();
    let data = report.get("data").fields();
    let share =
        || Some(100.0 * data.get("progress").number()? / data.get("total").number().filter(|total| *total > 0.0)?);
    let percent = report.get("percent").number().or_else(share);
    (percent.map(|percent| percent.clamp(0.0, 100.0)), report.first_text(&["message", "status", "content"]))
}
