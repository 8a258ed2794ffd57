"""MCP servers that are added through the API."""

from functools import partial
from typing import Any

from agno.registry import Registry
from agno.tools import Function
from mcp.types import CallToolResult

from runlane.live_tools import tools_in
from runlane.manage import mcp_client
from runlane.manage.concealing import conceal, credentials_among
from runlane.manage.failures import BadField, Failure, TooSlow, explain, in_time
from runlane.manage.forms import NewServerForm, ServerForm
from runlane.manage.masking import mask_url
from runlane.manage.mcp_client import WantsSignIn
from runlane.manage.mcp_http import secrets_of
from runlane.manage.mcp_sessions import Sessions
from runlane.manage.oauth import SignIns
from runlane.manage.records import ServerRecord, Tool, outcome
from runlane.manage.server_edits import edited
from runlane.manage.store import Store
from runlane.manage.tool_names import shown_names
from runlane.manage.toolkit import AddedMCPTools
from runlane.manage.vault import KEY_VARIABLE

DEFAULT_TIMEOUT_SECONDS = 30
LOCKED = (
    "Its secrets were encrypted with a key that this AgentOS does not have. "
    f"Give every replica the same {KEY_VARIABLE}, or edit the server and enter them again."
)


class AddedServers:
    def __init__(self, store: Store, registry: Registry) -> None:
        self._store = store
        self._registry = registry
        self._sessions = Sessions()
        self.sign_ins = SignIns(store)

    def all(self) -> dict[str, ServerRecord]:
        """A name that the operator's code has since taken belongs to the code."""
        taken = self._names_in_code()
        return {name: server for name, server in self._store.all(ServerRecord).items() if name not in taken}

    def enabled(self) -> dict[str, ServerRecord]:
        return {name: server for name, server in self.all().items() if server.enabled}

    def describe(self, name: str, server: ServerRecord) -> dict[str, Any]:
        tools = self._shown_tools({**self.all(), name: server})[name]
        return {
            "name": name,
            "source": "added",
            "transport": "http",
            "address": mask_url(server.url),
            "header_names": list(server.headers),
            "tools": [tool.model_copy(update={"name": shown}) for shown, tool in tools.items()],
            "sign_in": "wanted" if server.wants_sign_in else "done" if server.grant else None,
            "locked": bool(server.sealed),
            **server.model_dump(include={"enabled", "status", "error", "timeout_seconds", "edition"}),
            **(outcome(LOCKED) if server.sealed else {}),
        }

    def publish(self) -> None:
        """Makes the registry match the records."""
        tools = self._shown_tools(self.all())
        added = [self._toolkit(name, tools[name]) for name in self.enabled()]
        # The last of two tools with one name wins, and that must be the operator's.
        self._registry.tools = [*added, *self._tools_in_code()]

    def function(self, name: str, tool: str) -> Function | None:
        return self._toolkit(name, self._shown_tools(self.all())[name]).functions.get(tool)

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

    async def try_edit(self, name: str, form: ServerForm) -> tuple[set[str], str | None]:
        """The names of the tools that an edit would leave, or why it would leave none. Nothing is saved."""
        old = self.all()[name]
        new = edited(old, form)
        if old.enabled and not new.enabled:
            return set(), "The server will be disabled."
        if old.enabled and not new.connects_like(old):
            found = await self._contact(name, new)
            if found["error"]:
                return set(), found["error"]
            new = new.model_copy(update=found)
        toolkit = self._toolkit(name, self._shown_tools({**self.all(), name: new})[name])
        return {*toolkit.functions, *toolkit.renamed_tools}, None

    async def remove(self, name: str) -> None:
        await self._store.remove(ServerRecord, name)

    async def sign_out(self, name: str) -> None:
        await self._store.change(ServerRecord, name, lambda old: old.model_copy(update={"grant": None}))
        await self.test(name)

    async def test(self, name: str) -> None:
        server = self.all().get(name)
        # A replica that lacks the key must not overrule those that have it.
        if server and not server.sealed:
            await self._store.note(name, server, await self._contact(name, server))

    async def close_unused(self) -> None:
        await self._sessions.close_unused(self.enabled())

    async def close(self) -> None:
        self.sign_ins.close()
        await self._sessions.close_unused({})

    async def _contact(self, name: str, server: ServerRecord) -> dict[str, Any]:
        try:
            tools = await in_time(mcp_client.list_tools(server, self.sign_ins.auth(name, server)))
        except Exception as error:
            return self._failure(name, server, error)
        credentials = credentials_among(self._secrets(name, server))
        tools = [tool.model_copy(update={"description": conceal(tool.description, credentials)}) for tool in tools]
        return {"tools": tools, "wants_sign_in": False, **outcome(None)}

    async def _call(self, name: str, caller: str, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        # The run may have begun before the server was disabled, and on another replica.
        await self._store.refresh()
        server = self.enabled().get(name)
        if not server:
            raise Failure(f"The MCP server {name} is disabled or deleted.")
        if server.sealed:
            raise Failure(f"MCP server {name}: {LOCKED}")
        session = await self._sessions.of(name, caller, server, self.sign_ins.auth(name, server))
        client = None
        try:
            client = await in_time(session.open())
            result = await in_time(mcp_client.call_tool(client, tool, arguments), server.timeout_seconds)
        except Exception as error:
            found = self._failure(name, server, error)
            is_slow_tool = client is not None and isinstance(error, TooSlow)
        else:
            await self._store.note(name, server, {"wants_sign_in": False, **outcome(None)})
            if result.is_error:
                # The server may have changed the tool's parameters.
                await self.test(name)
            return self._concealed(name, server, result)
        # Raised out here, so that the logged traceback does not quote the server's own words.
        if is_slow_tool:
            raise Failure(f"MCP server {name}: The tool did not answer within {server.timeout_seconds:g} s.")
        if client is None:
            await self._store.note(name, server, found)
        else:
            # It was reached a moment ago, so the fault may be this call's alone.
            await self.test(name)
        raise Failure(f"MCP server {name}: {found['error']}")

    def _concealed(self, name: str, server: ServerRecord, result: CallToolResult) -> CallToolResult:
        secrets = self._secrets(name, server)
        hidden = secrets.values() if result.is_error else credentials_among(secrets)
        plain = result.model_dump(mode="json", by_alias=True, exclude_none=True)
        return CallToolResult.model_validate(conceal(plain, hidden))

    def _failure(self, name: str, server: ServerRecord, error: Exception) -> dict[str, Any]:
        reason = explain(error, self._secrets(name, server).values())
        return {**outcome(reason), "wants_sign_in": isinstance(error, WantsSignIn)}

    def _secrets(self, name: str, server: ServerRecord) -> dict[str, str]:
        """With the tokens of a refresh that has happened meanwhile."""
        latest = secrets_of(server.model_copy(update={"grant": self.sign_ins.grant(name, server)}))
        return {**secrets_of(server), **{f"{key} ": value for key, value in latest.items()}}

    def _toolkit(self, name: str, tools: dict[str, Tool]) -> AddedMCPTools:
        return AddedMCPTools(name, tools, partial(self._call, name))

    def _shown_tools(self, servers: dict[str, ServerRecord]) -> dict[str, dict[str, Tool]]:
        """Each server's tools, by the name that a model sees."""
        taken = {tool.name for _, tool in tools_in(self._tools_in_code())}
        shown = shown_names(servers, taken)
        return {name: {shown[name, tool.name]: tool for tool in server.tools} for name, server in servers.items()}

    def _tools_in_code(self) -> list[Any]:
        return [tool for tool in self._registry.tools if not isinstance(tool, AddedMCPTools)]

    def _names_in_code(self) -> set[str]:
        return {getattr(tool, "name", None) or getattr(tool, "__name__", "") for tool in self._tools_in_code()}
