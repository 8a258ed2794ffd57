"""MCP servers that are added through the API."""

from functools import partial
from typing import Any

from agno.registry import Registry
from mcp.types import CallToolResult

from runlane.manage import mcp_client
from runlane.manage.addresses import origin
from runlane.manage.failures import BadField, Failure, explain, in_time
from runlane.manage.forms import NewServerForm, ServerForm
from runlane.manage.masking import mask_url, unmask_url
from runlane.manage.mcp_client import Connection, secrets_of
from runlane.manage.records import ServerRecord, outcome
from runlane.manage.store import Store
from runlane.manage.toolkit import AddedMCPTools, prefixed

DEFAULT_TIMEOUT_SECONDS = 30


class AddedServers:
    def __init__(self, store: Store, registry: Registry) -> None:
        self._store, self._registry = store, registry
        self._connections: dict[str, Connection] = {}

    def all(self) -> dict[str, ServerRecord]:
        """A name that the operator's code has since taken belongs to the code."""
        taken = self._names_in_code()
        return {name: server for name, server in self._store.all(ServerRecord).items() if name not in taken}

    def describe(self, name: str, server: ServerRecord) -> dict[str, Any]:
        return {
            "name": name,
            "source": "added",
            "transport": "http",
            "address": mask_url(server.url),
            "header_names": list(server.headers),
            "tools": prefixed(name, server.tools),
            **server.model_dump(include={"enabled", "status", "error", "timeout_seconds"}),
        }

    def publish(self) -> None:
        """Makes the registry match the records."""
        added = [
            AddedMCPTools(name, server.tools, partial(self._call, name))
            for name, server in self.all().items()
            if server.enabled
        ]
        # The last of two tools with one name wins, and that must be the operator's.
        self._registry.tools = [*added, *self._tools_in_code()]

    async def add(self, form: NewServerForm) -> str:
        if not form.name:
            raise BadField("name", "Enter a name.")
        if not form.url:
            raise BadField("url", "Enter an address.")
        server = edited(ServerRecord(url=form.url, timeout_seconds=DEFAULT_TIMEOUT_SECONDS), form)
        if form.name in self._names_in_code() or not await self._store.add(form.name, server):
            raise BadField("name", f"There is already a server or tool named {form.name}.")
        if server.enabled:
            await self.test(form.name)
        return form.name

    async def edit(self, name: str, form: ServerForm) -> None:
        server = await self._store.change(ServerRecord, name, lambda old: edited(old, form))
        if server and server.enabled:
            await self.test(name)

    async def remove(self, name: str) -> None:
        await self._store.remove(ServerRecord, name)

    async def test(self, name: str) -> None:
        if server := self.all().get(name):
            try:
                found = {"tools": await in_time(mcp_client.list_tools(server)), **outcome(None)}
            except Exception as error:
                found = outcome(explain(error, secrets_of(server)))
            await self._store.note(name, server, found)

    async def close_unused(self) -> None:
        for name, connection in list(self._connections.items()):
            server = self.all().get(name)
            if not (server and server.enabled):
                self._connections.pop(name, None)
                await connection.close()

    async def close(self) -> None:
        while self._connections:
            await self._connections.popitem()[1].close()

    async def _call(self, name: str, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        # The run may have begun before the server was disabled, and on another replica.
        await self._store.refresh()
        server = self.all().get(name)
        if not (server and server.enabled):
            raise Failure(f"The MCP server {name} is disabled or deleted.")
        try:
            client = await in_time((await self._connection(name, server)).open())
            result = await in_time(mcp_client.call_tool(client, tool, arguments), server.timeout_seconds)
        except Exception as error:
            reason = explain(error, secrets_of(server))
        else:
            await self._store.note(name, server, outcome(None))
            return result
        # Raised out here, so that the logged traceback does not quote the server's own words.
        await self._store.note(name, server, outcome(reason))
        raise Failure(f"MCP server {name}: {reason}")

    async def _connection(self, name: str, server: ServerRecord) -> Connection:
        old = self._connections.get(name)
        if old and old.server.connects_like(server):
            return old
        new = self._connections[name] = Connection(server)
        if old:
            await old.close()
        return new

    def _tools_in_code(self) -> list[Any]:
        return [tool for tool in self._registry.tools if not isinstance(tool, AddedMCPTools)]

    def _names_in_code(self) -> set[str]:
        return {getattr(tool, "name", None) or getattr(tool, "__name__", "") for tool in self._tools_in_code()}


def edited(server: ServerRecord, form: ServerForm) -> ServerRecord:
    if form.url == "":
        raise BadField("url", "Enter an address.")
    url = form.url or server.url
    # Secrets that were entered for one server never follow the record to another.
    stays = origin(url) == origin(server.url)
    kept = {name.lower(): value for name, value in server.headers.items()} if stays else {}
    wanted = dict.fromkeys(server.headers) if form.headers is None else form.headers
    headers = {name: kept.get(name.lower()) if value is None else value for name, value in wanted.items()}
    return server.model_copy(
        update={
            **form.model_dump(include={"timeout_seconds", "enabled"}, exclude_none=True),
            "url": unmask_url(url, server.url if stays else ""),
            "headers": {name: value for name, value in headers.items() if value is not None},
        }
    )
