"""Why an agent, team or workflow cannot run, or runs without some of its tools."""

from typing import Any

from agno.tools import Toolkit

from runlane.manage.management import Management
from runlane.manage.usage import Need, Usage, User


def outage_of(management: Management, usage: Usage, user: User) -> dict[str, Any] | None:
    unmet = [(need, cause) for need in user.needs if (cause := cause_of(management, usage, need))]
    if not unmet:
        return None
    stops = any(need.is_vital for need, _ in unmet)
    sentences = (sentence(cause, need) for need, cause in unmet if need.is_vital == stops)
    return {"id": user.id, "stops": stops, "reason": " ".join(dict.fromkeys(sentences))}


def sentence(cause: str, need: Need) -> str:
    return f"{cause} (used through {', '.join(need.through)})." if need.through else f"{cause}."


def cause_of(management: Management, usage: Usage, need: Need) -> str | None:
    registry = management.registry
    if need.kind == "member":
        if usage.is_stored(need.name) or need.name in registry.get_all_component_ids():
            return None
        if remote := management.remotes.all().get(need.name):
            return f"The remote agent {remote.name or need.name} is disabled"
        return f"The member {need.name} has been deleted"

    added = management.added_servers.all().get(need.name)
    if (added and not added.enabled) or not (added or management.code_servers.is_enabled(need.name)):
        return f"The MCP server {need.name} is disabled"
    if not need.is_vital:
        return None
    toolkits = [tool for tool in registry.tools if isinstance(tool, Toolkit) and tool.name == need.name]
    if not toolkits:
        return f"The MCP server or toolkit {need.name} has been removed"
    for toolkit in toolkits:
        if need.tool in toolkit.functions or need.tool in getattr(toolkit, "renamed_tools", {}):
            return None
    return f"{need.name} does not offer the tool {need.tool}"
