"""What the replies about servers and remote agents have in common."""

import asyncio
from typing import Any

from runlane.manage.management import Management
from runlane.manage.usage import Usage, User, users_of

Json = dict[str, Any]


def as_listed(described: Json) -> Json:
    """Only a test tells how a disabled server or agent is doing."""
    return described if described["enabled"] else described | {"status": "disconnected", "error": None}


async def read_users(management: Management) -> list[User]:
    return await asyncio.to_thread(lambda: Usage(management.agent_os).users())


def with_users(described: Json, users: list[User], kind: str, name: str) -> Json:
    found = users_of(users, lambda need: (need.kind, need.name) == (kind, name))
    return described | {"users": found, "used_by": [user["name"] for user in found]}
