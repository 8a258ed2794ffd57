"""Why an agent, team or workflow cannot run, or runs without some of its tools."""

from dataclasses import replace
from typing import Any

from agno.tools import Toolkit

from runlane.manage.management import Management
from runlane.manage.usage import Need, Usage, User, members_between


def outage_of(management: Management, usage: Usage, user: User) -> dict[str, Any] | None:
    unmet = [(need, cause) for need in user.needs if (cause := cause_of(management, usage, need))]
    if not unmet:
        # Its tools are still on offer, so whatever has them runs.
        unmet = [
            (replace(need, is_vital=False), cause) for need in user.needs if (cause := failure_of(management, need))
        ]
    if not unmet:
        return None
    stops = any(need.is_vital for need, _ in unmet)
    needs_by_cause: dict[str, list[Need]] = {}
    for need, cause in unmet:
        if need.is_vital == stops:
            needs_by_cause.setdefault(cause, []).append(need)
    sentences = [sentence(cause, members_between(needs)) for cause, needs in needs_by_cause.items()]
    return {"id": user.id, "stops": stops, "reason": " ".join(sentences)}


def sentence(cause: str, through: list[str]) -> str:
    return f"{cause} (used through {', '.join(through)})." if through else f"{cause}."


def failure_of(management: Management, need: Need) -> str | None:
    added = management.added_servers.all().get(need.name) if need.kind == "server" else None
    return f"The MCP server {need.name} failed when it was last tried" if added and added.status == "error" else None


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
