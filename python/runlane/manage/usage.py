"""Which agents and teams use a server or a remote agent."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from agno.agent import Agent
from agno.db.base import BaseDb
from agno.os import AgentOS
from agno.team import Team
from agno.tools import Toolkit

WORKFLOW_PARTS = ("members", "steps", "else_steps", "choices", "agent", "team", "workflow")


@dataclass
class Usage:
    """Display names, by the name of a toolkit and by the id of a member."""

    of_toolkit: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    of_member: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def read_usage(agent_os: AgentOS) -> Usage:
    usage = Usage()
    for entity in entities_in([agent_os.agents, agent_os.teams, agent_os.workflows]):
        for tool in entity.tools if isinstance(entity.tools, list) else []:
            if isinstance(tool, Toolkit):
                usage.of_toolkit[tool.name].add(entity.name or entity.id or "")
    if isinstance(agent_os.db, BaseDb):
        for name, config in stored_configs(agent_os.db):
            for toolkit in texts_under("toolkit", config.get("tools")):
                usage.of_toolkit[toolkit].add(name)
            for member in texts_under("agent_id", config.get("members")):
                usage.of_member[member].add(name)
    return usage


def entities_in(node: object) -> Iterator[Agent | Team]:
    if isinstance(node, Agent | Team):
        yield node
    children = node if isinstance(node, list) else [getattr(node, part, None) for part in WORKFLOW_PARTS]
    for child in children:
        if child is not None:
            yield from entities_in(child)


def stored_configs(db: BaseDb) -> Iterator[tuple[str, dict[str, Any]]]:
    offset = 0
    while components := db.list_components(limit=100, offset=offset)[0]:
        offset += len(components)
        for component in components:
            config = (db.get_config(component["component_id"]) or {}).get("config") or {}
            yield str(config.get("name") or component.get("name") or component["component_id"]), config


def texts_under(key: str, entries: object) -> list[str]:
    """AgentOS stores a config without checking its shape."""
    listed = entries if isinstance(entries, list) else []
    return [entry[key] for entry in listed if isinstance(entry, dict) and isinstance(entry.get(key), str)]
