"""Makes AgentOS's own routes heed the records."""

import asyncio
import re
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send

from runlane.manage.management import Management
from runlane.manage.outages import outage_of
from runlane.manage.routes import PREFIX
from runlane.manage.usage import Usage
from runlane.replies import amending, own_path

ENTITY_PATH = re.compile(r"/(?:agents|teams|workflows)/([^/]+)")
LIST_PATHS = {"/agents", "/teams", "/workflows"}


class InStep:
    def __init__(self, app: ASGIApp, management: Management) -> None:
        self.app = app
        self.management = management

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = own_path(scope)
        if path and path != "/health" and not path.startswith(f"{PREFIX}/"):
            # Another replica may have changed the records just before this request.
            await self.management.try_to_catch_up()
        if scope["type"] == "http" and (entity := ENTITY_PATH.match(path)):
            send = amending(send, 422, lambda refusal: asyncio.to_thread(self.explained, entity[1], refusal))
        if scope["type"] == "http" and path in LIST_PATHS:
            send = amending(send, 200, lambda entities: asyncio.to_thread(self.with_outages, entities))
        await self.app(scope, receive, send)

    def with_outages(self, entities: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """For whoever may chat with them, who need not be allowed to use the management API."""
        usage = Usage(self.management.agent_os)
        for entity in entities:
            user = usage.user(str(entity.get("id")))
            if user and (outage := outage_of(self.management, usage, user)):
                entity["runlane_outage"] = outage
        return entities

    def explained(self, entity_id: str, refusal: dict[str, Any]) -> dict[str, Any]:
        """AgentOS names the tools that it cannot find, and advises a change to the code."""
        # A request that is malformed gets a list.
        if isinstance(refusal.get("detail"), str):
            usage = Usage(self.management.agent_os)
            user = usage.user(entity_id)
            outage = user and outage_of(self.management, usage, user)
            if user and outage and outage["stops"]:
                return {**refusal, "detail": f"{user.name} cannot run. {outage['reason']}"}
        return refusal
