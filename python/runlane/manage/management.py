"""Keeps one AgentOS process in step with the records."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from agno.os import AgentOS

from runlane.manage.added_servers import AddedServers
from runlane.manage.code_servers import CodeServers
from runlane.manage.remotes import Remotes
from runlane.manage.store import Store, StoreError

POLL_SECONDS = 5
log = logging.getLogger("runlane")


class Management:
    def __init__(self, agent_os: AgentOS, auth_env: Collection[str]) -> None:
        assert agent_os.registry is not None, "AgentOS makes one if it is given none"
        self.agent_os = agent_os
        self._store = Store(agent_os.db)
        self.code_servers = CodeServers(self._store, agent_os)
        self.added_servers = AddedServers(self._store, agent_os.registry)
        self.remotes = Remotes(self._store, agent_os, agent_os.registry, auth_env)
        self._published = self._store.revisions

    async def catch_up(self) -> None:
        await self._store.refresh()
        if self._published != self._store.revisions:
            self._published = self._store.revisions
            self.code_servers.publish()
            self.added_servers.publish()
            self.remotes.publish()

    async def try_to_catch_up(self) -> None:
        """Trouble with the records must not stop AgentOS, which goes on with those it has."""
        try:
            async with asyncio.timeout(POLL_SECONDS):
                await self.catch_up()
        except (StoreError, TimeoutError) as error:
            log.warning("Runlane could not read its records. %s", str(error) or "The database is slow.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.try_to_catch_up()
        chores = [asyncio.create_task(self._test_all()), asyncio.create_task(self._poll())]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.gather(*chores, return_exceptions=True)
            await self.added_servers.close()

    async def _test_all(self) -> None:
        await asyncio.gather(
            *(self.code_servers.test(name) for name in self.code_servers.toolkits),
            *(self.added_servers.test(name) for name, server in self.added_servers.all().items() if server.enabled),
            *(self.remotes.test(agent_id) for agent_id, remote in self.remotes.all().items() if remote.enabled),
            return_exceptions=True,
        )

    async def _poll(self) -> None:
        """A run from the queue or an open WebSocket starts without a request."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.try_to_catch_up()
            await self.added_servers.close_unused()
