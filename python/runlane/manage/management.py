"""Keeps one AgentOS process in step with the records."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from agno.os import AgentOS

from runlane.manage.added_servers import AddedServers
from runlane.manage.code_servers import CodeServers
from runlane.manage.database import Database, StoreError
from runlane.manage.remotes import Remotes
from runlane.manage.store import Store
from runlane.manage.threads import Threads
from runlane.manage.vault import open_vault

POLL_SECONDS = 5
log = logging.getLogger("runlane")


class Management:
    def __init__(self, agent_os: AgentOS, auth_env: Collection[str]) -> None:
        assert agent_os.registry is not None, "AgentOS makes one if it is given none"
        database = Database(agent_os.db)
        vault = open_vault(database.engine)
        self.agent_os = agent_os
        self.registry = agent_os.registry
        self.token = vault.token
        self._store = Store(database, vault)
        self.code_servers = CodeServers(self._store, agent_os)
        self.added_servers = AddedServers(self._store, self.registry)
        self.remotes = Remotes(self._store, Threads(database), agent_os, self.registry, auth_env)
        self._published = self._store.revisions
        self._settling: set[asyncio.Task[None]] = set()

    async def catch_up(self) -> None:
        await self._store.refresh()
        if self._published != self._store.revisions:
            self._published = self._store.revisions
            for name in self.code_servers.publish():
                settling = asyncio.create_task(self.code_servers.settle(name))
                settling.add_done_callback(self._settling.discard)
                self._settling.add(settling)
            self.added_servers.publish()
            self.remotes.publish()
        # A run must not start before the server that was just enabled has.
        if self._settling:
            await asyncio.wait(self._settling)

    async def try_to_catch_up(self) -> None:
        """Trouble with the records must not stop AgentOS, which goes on with those it has."""
        try:
            async with asyncio.timeout(POLL_SECONDS):
                await self.catch_up()
        except (StoreError, TimeoutError) as error:
            log.warning("Runlane could not catch up with its records. %s", str(error) or "It takes too long.")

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
            *(self.code_servers.settle(name) for name in self.code_servers.toolkits),
            *(self.added_servers.test(name) for name in self.added_servers.enabled()),
            *(self.remotes.test(agent_id) for agent_id, remote in self.remotes.all().items() if remote.enabled),
            return_exceptions=True,
        )

    async def _poll(self) -> None:
        """A run from the queue or an open WebSocket starts without a request."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.try_to_catch_up()
            await self.added_servers.close_unused()
