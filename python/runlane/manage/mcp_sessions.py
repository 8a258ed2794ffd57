"""The open MCP sessions: one for each server and caller, so that no caller meets another's state."""

import asyncio
import time
from collections.abc import Callable, Mapping

import httpx2

from runlane.manage.mcp_client import Session
from runlane.manage.records import ServerRecord

IDLE_SECONDS = 30 * 60
# Each holds a socket or two.
MOST_SESSIONS = 200


class Sessions:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str], Session] = {}

    async def of(self, name: str, caller: str, server: ServerRecord, auth: httpx2.Auth | None) -> Session:
        old = self._open.get((name, caller))
        if old and old.server.connects_like(server):
            return old
        new = self._open[name, caller] = Session(server, auth)
        if old:
            await old.close()
        if len(self._open) > MOST_SESSIONS:
            stalest = min(self._open.values(), key=lambda session: session.used_at)
            await self._close(lambda _, session: session is stalest)
        return new

    async def close_unused(self, enabled: Mapping[str, ServerRecord]) -> None:
        def is_unused(name: str, session: Session) -> bool:
            is_idle = time.monotonic() - session.used_at > IDLE_SECONDS + session.server.timeout_seconds
            return is_idle or name not in enabled or not session.server.connects_like(enabled[name])

        await self._close(is_unused)

    async def _close(self, is_done: Callable[[str, Session], bool]) -> None:
        done = [key for key, session in self._open.items() if is_done(key[0], session)]
        await asyncio.gather(*(self._open.pop(key).close() for key in done))
