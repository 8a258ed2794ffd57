//! A tool or a member, as a config lists it.

use crate::agno::entity::EntityRef;
use crate::agno::registry::{Registry, ToolSpec, Toolkit};
use crate::json::{Json, JsonBuf};

/// From exactly this, Agno derives a function's parameters itself. Without any, it takes the entry for a provider's tool.
const DERIVED_PARAMETERS: &str = r#"{"type":"object","properties":{},"required":[]}"#;

#[derive(Clone, Debug)]
pub struct Pick {
    /// A toolkit's name, or a member's kind.
    pub group: String,
    pub id: String,
    pub(super) entry: JsonBuf,
}

/// What to store for a tool of which the server does not state every safeguard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caution {
    /// The user vouches that it has no more than the registry shows.
    Waived,
    /// A recorded approval wherever it pauses, and a pause for a bare function.
    Taken,
    /// A pause for every tool, since Agno 2 also forgets that a tool asks for input.
    TakenForAll,
}

impl PartialEq for Pick {
    fn eq(&self, other: &Self) -> bool {
        (&self.group, &self.id) == (&other.group, &other.id)
    }
}

impl Pick {
    pub fn of_tool(toolkit: &Toolkit, tool: &ToolSpec) -> Self {
        let mut entry = vec![("name", JsonBuf::of(&tool.name))];
        if !toolkit.name.is_empty() {
            entry.push(("toolkit", JsonBuf::of(&toolkit.name)));
        }
        Self { group: toolkit.name.clone(), id: tool.name.clone(), entry: JsonBuf::record(&entry) }
    }

    pub fn of_member(member: &EntityRef) -> Self {
        let entry =
            [("type", JsonBuf::of(member.kind.name())), (member.kind.id_and_name_keys().0, JsonBuf::of(&member.id))];
        Self { group: member.kind.name().into(), id: member.id.clone(), entry: JsonBuf::record(&entry) }
    }

    pub(super) fn all_in(list: Json, group: &str, ids: &[&str]) -> Vec<Self> {
        let read = |entry: Json| {
            let id = entry.fields().first_text(ids).unwrap_or_default();
            Self { group: entry.get(group).text(), id, entry: entry.into() }
        };
        list.items().into_iter().map(read).collect()
    }

    /// This tool may have a safeguard that the registry does not show. An MCP server's cannot.
    pub fn is_in_doubt(&self, registry: &Registry) -> bool {
        registry
            .tool(&self.group, &self.id)
            .is_some_and(|(toolkit, tool)| !toolkit.is_mcp && !tool.states_all_safeguards)
    }

    /// This tool's entry, as the registry describes the tool today.
    pub(super) fn tool_entry(&self, registry: &Registry, caution: Caution) -> JsonBuf {
        let Some((_, tool)) = registry.tool(&self.group, &self.id) else { return self.entry.clone() };
        let stored = self.entry.json().fields();
        let mut safeguards = tool.safeguards.clone();
        let is_in_doubt = self.is_in_doubt(registry);
        if !is_in_doubt || caution != Caution::Waived {
            safeguards = safeguards.and(self.entry.json().read().unwrap_or_default());
        }
        if is_in_doubt && caution != Caution::Waived {
            safeguards.approval = Some("required".into());
            let may_pause = tool.is_bare || caution == Caution::TakenForAll;
            safeguards.needs_confirmation |= may_pause && !safeguards.runs_externally;
        }
        let parameters = tool.parameters.json().present().filter(|_| !tool.is_bare).or(Json::parse(DERIVED_PARAMETERS));
        let description = Some(&tool.description).filter(|text| !text.is_empty() && !tool.is_bare);
        stored.with(&[
            ("description", JsonBuf::of(&description)),
            ("parameters", parameters.map(JsonBuf::from).unwrap_or_default()),
            ("requires_confirmation", JsonBuf::of(&safeguards.needs_confirmation)),
            ("external_execution", JsonBuf::of(&safeguards.runs_externally)),
            ("approval_type", JsonBuf::of(&safeguards.approval)),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agno::registry::Safeguards;

    fn entry(metadata: &str, stored: &str, caution: Caution) -> JsonBuf {
        let registry = Registry::of_json(&format!(r#"[{{"type": "tool", "name": "t", "metadata": {metadata}}}]"#));
        let stored = format!(r#"[{{"name": "t"{stored}}}]"#);
        Pick::all_in(Json::parse(&stored).unwrap(), "toolkit", &["name"])[0].tool_entry(&registry, caution)
    }

    #[test]
    fn a_tool_is_stored_with_every_safeguard_that_it_may_have() {
        let bare = r#"{"class_path": "app.t"}"#;
        let quiet = r#"{"class_path": "agno.tools.function.Function"}"#;
        let pausing = r#"{"class_path": "agno.tools.function.Function", "requires_confirmation": true}"#;
        let free = r#"{"class_path": "app.t", "safeguards": {}}"#;
        let audited =
            r#"{"class_path": "app.t", "safeguards": {"requires_confirmation": true, "approval_type": "audit"}}"#;
        let hardened = r#", "requires_confirmation": true, "approval_type": "required""#;
        for (metadata, stored, caution, pauses, approval) in [
            (bare, "", Caution::Taken, true, "required"),
            (bare, hardened, Caution::Waived, false, ""),
            (quiet, "", Caution::Taken, false, "required"),
            (quiet, "", Caution::TakenForAll, true, "required"),
            (pausing, "", Caution::Waived, true, ""),
            (free, "", Caution::Taken, false, ""),
            (free, hardened, Caution::Waived, true, "required"),
            (audited, "", Caution::Taken, true, "audit"),
        ] {
            let found: Safeguards = entry(metadata, stored, caution).json().read().unwrap();
            let found = (found.needs_confirmation, found.approval.unwrap_or_default());
            assert_eq!(found, (pauses, approval.into()), "{metadata} {stored} {caution:?}");
        }
    }

    #[test]
    fn parameters_are_todays_and_a_bare_functions_are_left_to_agno() {
        let parameters = |class| {
            let metadata = format!(r#"{{"class_path": "{class}", "parameters": {{"new": 1}}}}"#);
            entry(&metadata, r#", "parameters": {"old": 1}"#, Caution::Taken).json().get("parameters").raw().to_owned()
        };
        assert_eq!(parameters("agno.tools.function.Function"), r#"{"new": 1}"#);
        assert_eq!(parameters("app.t"), DERIVED_PARAMETERS);
    }
}
