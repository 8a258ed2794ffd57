"""MCP servers that the operator declared in Python. AgentOS owns their connections."""

import asyncio
from collections import defaultdict
from typing import Any, NoReturn

from agno.os import AgentOS
from agno.tools import Function
from agno.tools.mcp import MCPTools
from mcp import StdioServerParameters

from runlane.manage.failures import BadField, Failure, explain, in_time
from runlane.manage.forms import ServerForm
from runlane.manage.masking import mask_command, mask_url, query_of
from runlane.manage.records import SwitchRecord, Tool, outcome
from runlane.manage.store import Store


def refuse(*_: object, **__: object) -> NoReturn:
    raise Failure("This MCP server is disabled.")


async def stay_closed(*_: object, **__: object) -> bool:
    return False


# Agno has no switch for a toolkit, and reconnects one that is closed. Set on an instance, these hide its methods:
# new runs start no process and get no tools, and runs under way get no session.
SWITCHED_OFF = {
    "connect": stay_closed,
    "get_functions": dict,
    "get_async_functions": dict,
    "get_session_for_run": refuse,
    "get_temporary_session_for_run": refuse,
}


class CodeServers:
    def __init__(self, store: Store, agent_os: AgentOS) -> None:
        self._store = store
        # Several agents may each have their own toolkit for one server.
        self.toolkits: dict[str, list[MCPTools]] = {}
        for toolkit in agent_os.mcp_tools:
            self.toolkits.setdefault(toolkit.name, []).append(toolkit)
        # Not stored, since each replica has connections and processes of its own.
        self._errors: dict[str, str | None] = {}
        self._connecting: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._switched_off: set[str] = set()

    def describe(self, name: str) -> dict[str, Any]:
        first, error = self.toolkits[name][0], self._errors.get(name)
        was_reached = first.initialized or (name in self._errors and not self.is_enabled(name))
        return {
            "name": name,
            "source": "code",
            "transport": "stdio" if isinstance(first.server_params, StdioServerParameters) else "http",
            "address": address_of(first),
            "enabled": self.is_enabled(name),
            "timeout_seconds": first.timeout_seconds,
            "header_names": list(headers_of(first)),
            "tools": [
                Tool(name=function.name, description=function.description or "", parameters=function.parameters)
                for function in self._functions(name).values()
            ],
            **(outcome(error) if error or was_reached else {"status": "disconnected", "error": None}),
        }

    def function(self, name: str, tool: str) -> Function | None:
        return self._functions(name).get(tool)

    def publish(self) -> set[str]:
        """Makes the toolkits match the records. Returns those that were switched, for `settle`."""
        off = {name for name in self.toolkits if not self.is_enabled(name)}
        switched, self._switched_off = off ^ self._switched_off, off
        for name in switched:
            for toolkit in self.toolkits[name]:
                if name in off:
                    vars(toolkit).update(SWITCHED_OFF)
                else:
                    for method in SWITCHED_OFF:
                        vars(toolkit).pop(method, None)
        return switched

    async def edit(self, name: str, form: ServerForm) -> None:
        for field in form.model_dump(exclude={"name", "enabled"}, exclude_none=True):
            raise BadField(field, "This server is declared in Python, so it can only be tested, enabled and disabled.")
        if form.enabled is None:
            return
        switch = SwitchRecord(enabled=form.enabled)
        if not await self._store.add(name, switch):
            await self._store.change(SwitchRecord, name, lambda _: switch)

    async def settle(self, name: str) -> None:
        """Starts a server that is enabled, and stops one that is not."""
        if self.is_enabled(name):
            await self.test(name)
        else:
            await self._stop_if_disabled(name)

    async def test(self, name: str) -> None:
        async def revive_all() -> None:
            async with self._connecting[name]:
                await asyncio.gather(*map(revive, self.toolkits[name]))

        try:
            await in_time(revive_all())
            self._errors[name] = None
        except Exception as error:
            secrets = [secret for toolkit in self.toolkits[name] for secret in secrets_of(toolkit)]
            self._errors[name] = explain(error, secrets)
        await self._stop_if_disabled(name)

    def is_enabled(self, name: str) -> bool:
        return self._store.all(SwitchRecord).get(name, SwitchRecord()).enabled

    async def _stop_if_disabled(self, name: str) -> None:
        async with self._connecting[name]:
            if not self.is_enabled(name):
                await asyncio.gather(*(toolkit.close() for toolkit in self.toolkits[name]))

    def _functions(self, name: str) -> dict[str, Function]:
        return {function.name: function for toolkit in self.toolkits[name] for function in toolkit.functions.values()}


async def revive(toolkit: MCPTools) -> None:
    """Lists the tools over the connection that runs use, and opens it again if it is lost."""
    if toolkit.initialized and await toolkit.is_alive():
        await toolkit.build_tools()
        return
    await toolkit.close()
    # `connect` would only log the reason for a failure.
    await toolkit.__aenter__()
    if not toolkit.initialized:
        raise Failure("The server did not list its tools.")


def url_of(toolkit: MCPTools) -> str:
    return str(getattr(toolkit.server_params, "url", None) or toolkit.url or "")


def address_of(toolkit: MCPTools) -> str:
    if isinstance(toolkit.server_params, StdioServerParameters):
        return mask_command(toolkit.server_params.command, toolkit.server_params.args)
    return mask_url(url_of(toolkit))


def headers_of(toolkit: MCPTools) -> dict[str, Any]:
    return {**(getattr(toolkit.server_params, "headers", None) or {}), **(toolkit._mcp_headers or {})}


def secrets_of(toolkit: MCPTools) -> list[str]:
    return [*map(str, headers_of(toolkit).values()), *query_of(url_of(toolkit)).values()]
