"""What each agent, team and workflow needs in order to run, through its members and their pinned versions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agno.agent import Agent
from agno.db.base import BaseDb
from agno.os import AgentOS
from agno.team import Team
from agno.tools import Toolkit

CODE_PARTS = ("members", "steps", "else_steps", "choices", "agent", "team", "workflow")
STORED_PARTS = ("members", "steps", "else_steps", "choices")
MEMBER_KEYS = ("agent_id", "team_id", "workflow_id")


@dataclass(frozen=True)
class Need:
    kind: Literal["server", "member"]
    # A toolkit's name, or a member's id.
    name: str
    tool: str | None = None
    # The members by way of which it is needed, outermost first.
    through: tuple[str, ...] = ()
    # What is defined in code runs without a server's tools. What is stored is refused.
    is_vital: bool = True


@dataclass
class User:
    id: str
    name: str
    needs: list[Need] = field(default_factory=list)

    def described(self, needs: list[Need]) -> dict[str, Any]:
        vital = [need for need in needs if need.is_vital]
        return {"id": self.id, "name": self.name, "through": members_between(vital or needs), "stops": bool(vital)}


def members_between(needs: list[Need]) -> list[str]:
    """Empty if one of the needs is the user's own."""
    if not all(need.through for need in needs):
        return []
    return list(dict.fromkeys(member for need in needs for member in need.through))


def users_of(users: list[User], is_meant: Callable[[Need], bool]) -> list[dict[str, Any]]:
    found = []
    for user in sorted(users, key=lambda user: user.name):
        if needs := list(filter(is_meant, user.needs)):
            found.append(user.described(needs))
    return found


class Usage:
    """Reads the database, so it belongs on a thread."""

    def __init__(self, agent_os: AgentOS) -> None:
        served = [*(agent_os.agents or []), *(agent_os.teams or []), *(agent_os.workflows or [])]
        self._in_code = {str(entity.id): entity for entity in served}
        self._db = agent_os.db if isinstance(agent_os.db, BaseDb) else None
        self._stored = {row["component_id"]: row for row in stored_components(self._db)}
        self._known: dict[tuple[str, int | None], tuple[str, list[Need]]] = {}

    def users(self) -> list[User]:
        return [user for entity_id in {**self._stored, **self._in_code} if (user := self.user(entity_id))]

    def user(self, entity_id: str) -> User | None:
        if entity := self._in_code.get(entity_id):
            return User(entity_id, entity.name or entity_id, list(needs_in_code(entity)))
        if entity_id in self._stored:
            return User(entity_id, *self._read(entity_id, None))
        return None

    def is_stored(self, entity_id: str) -> bool:
        return entity_id in self._stored

    def _read(self, entity_id: str, version: int | None) -> tuple[str, list[Need]]:
        """A stored one's name and needs, in its current version if none is given."""
        assert self._db
        if (entity_id, version) in self._known:
            return self._known[entity_id, version]
        row = self._db.get_config(entity_id, version=version) or {}
        config = row.get("config") or {}
        name = str(config.get("name") or self._stored[entity_id].get("name") or entity_id)
        # Entered before its members are read, in case that they lead back to it.
        needs: list[Need] = []
        self._known[entity_id, version] = name, needs
        for tool in objects_in(config.get("tools")):
            if isinstance(tool.get("toolkit"), str):
                needs.append(Need("server", tool["toolkit"], str(tool.get("name"))))
        links = self._db.get_links(entity_id, row["version"]) if row else []
        pins = {link["child_component_id"]: link["child_version"] for link in links}
        for member_id in member_ids(config):
            needs += self._member_needs(member_id, pins.get(member_id))
        return name, needs

    def _member_needs(self, member_id: str, pinned: int | None) -> list[Need]:
        label, needs = member_id, list[Need]()
        if member_id in self._stored:
            label, needs = self._read(member_id, pinned)
            if pinned not in {None, self._stored[member_id].get("current_version")}:
                label = f"version {pinned} of {label}"
        elif user := self.user(member_id):
            label, needs = user.name, user.needs
        return [Need("member", member_id), *(replace(need, through=(label, *need.through)) for need in needs)]


def needs_in_code(node: object, through: tuple[str, ...] = ()) -> Iterator[Need]:
    if isinstance(node, Agent | Team):
        for tool in node.tools if isinstance(node.tools, list) else []:
            if isinstance(tool, Toolkit):
                yield Need("server", tool.name, through=through, is_vital=False)
    for child in node if isinstance(node, list) else [getattr(node, part, None) for part in CODE_PARTS]:
        if isinstance(child, Agent | Team):
            yield from needs_in_code(child, (*through, child.name or child.id or "a member"))
        elif child is not None:
            yield from needs_in_code(child, through)


def stored_components(db: BaseDb | None) -> Iterator[dict[str, Any]]:
    offset = 0
    while db and (components := db.list_components(limit=100, offset=offset)[0]):
        offset += len(components)
        yield from components


def member_ids(config: dict[str, Any]) -> Iterator[str]:
    for part in STORED_PARTS:
        for entry in objects_in(config.get(part)):
            yield from (entry[key] for key in MEMBER_KEYS if isinstance(entry.get(key), str))
            yield from member_ids(entry)


def objects_in(entries: object) -> list[dict[str, Any]]:
    """AgentOS stores a config without checking its shape."""
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
