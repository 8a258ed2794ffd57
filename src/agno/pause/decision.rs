//! What was decided about a pause. A reply and a stored run hold the same objects, so one reader serves both.

use super::{is_mid_call, step_message};
use crate::json::{Fields, Json, JsonBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Tool { call_id: String, verdict: Verdict },
    Step { name: String, question: Option<String>, verdict: Verdict },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The work is still to be done.
    Approved,
    Rejected {
        note: Option<String>,
    },
    /// The answer is itself the result.
    Answered(JsonBuf),
}

impl Verdict {
    pub(in crate::agno) fn rejected(note: Json) -> Self {
        // The server writes one of these where the user gave no reason.
        let is_stock =
            |note: &String| note.starts_with("Tool call was rejected") || note.starts_with("Function call was");
        Self::Rejected { note: note.some_text().filter(|note| !is_stock(note)) }
    }
}

impl Decision {
    /// `list` is the value of `field`: `tools`, `requirements` or `step_requirements`.
    pub(in crate::agno) fn all_in(field: &str, list: Json) -> Vec<Self> {
        list.objects().flat_map(|item| Self::of_item(field, &item)).collect()
    }

    pub(super) fn of_item(field: &str, item: &Fields) -> Vec<Self> {
        match field {
            "tools" => Vec::from_iter(Self::of_tool(item)),
            "step_requirements" if item.get("requires_executor_input").is_true() => {
                Self::all_in("requirements", item.get("executor_requirements"))
            }
            "step_requirements" => Vec::from_iter(Self::of_step(item)),
            _ => Vec::from_iter(Self::of_tool(&item.get("tool_execution").fields())),
        }
    }

    fn of_tool(tool: &Fields) -> Option<Self> {
        let pairs = |schema, key, value| {
            let entries: Vec<_> = tool.get(schema).objects().map(|entry| (entry.text(key), entry.get(value))).collect();
            let object = JsonBuf::object(entries.iter().map(|(key, value)| (key.as_str(), *value)));
            (!entries.is_empty()).then_some(Verdict::Answered(object))
        };
        let verdict = if is_mid_call(tool) {
            // Whatever the answer, the tool goes on and has a result.
            Verdict::Approved
        } else if let Some(verdict) = confirmation(tool, "confirmation_note") {
            verdict
        } else if !tool.get("answered").is_true() {
            tool.get("external_execution_required").present()?;
            Verdict::Answered(tool.get("result").present()?.into())
        } else if tool.text("tool_name") == "get_user_input" {
            pairs("user_input_schema", "name", "value")?
        } else {
            pairs("user_feedback_schema", "question", "selected_options").unwrap_or(Verdict::Approved)
        };
        Some(Self::Tool { call_id: tool.text("tool_call_id"), verdict })
    }

    fn of_step(step: &Fields) -> Option<Self> {
        let given = ["selected_choices", "user_input", "edited_output"].iter().find_map(|key| step.get(key).present());
        let verdict =
            given.map(|given| Verdict::Answered(given.into())).or(confirmation(step, "rejection_feedback"))?;
        Some(Self::Step { name: step.text("step_name"), question: step_message(step), verdict })
    }
}

fn confirmation(fields: &Fields, note: &str) -> Option<Verdict> {
    let approved = fields.get("confirmed").flag()?;
    Some(if approved { Verdict::Approved } else { Verdict::rejected(fields.get(note)) })
}
