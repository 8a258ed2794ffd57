"""Connections to added MCP servers."""

import asyncio
import contextlib
import logging
from contextvars import ContextVar
from typing import Any

import httpx2
from fastmcp import Client
from fastmcp.client.transports import StreamableHttpTransport
from mcp.types import CallToolResult

from runlane.manage.addresses import check_request
from runlane.manage.failures import CONTACT_SECONDS, Failure, explain, in_time, status_sentence
from runlane.manage.masking import query_values
from runlane.manage.records import ServerRecord, Tool

# These log whole addresses and malformed replies, and a reply may quote the headers that were sent.
# They are silenced only in the tasks of our own clients.
in_own_client = ContextVar("in_own_client", default=False)
for talkative in ("mcp.client.streamable_http", "httpx2"):
    logging.getLogger(talkative).addFilter(lambda _: not in_own_client.get())


def secrets_of(server: ServerRecord) -> list[str]:
    return [*server.headers.values(), *query_values(server.url)]


async def connect(server: ServerRecord) -> Client[StreamableHttpTransport]:
    replies: list[httpx2.Response] = []

    async def keep_last_reply(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            replies[:] = [response]

    def http_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        in_own_client.set(True)
        # The headers on offer are ignored, so that none can come from the request that is being served.
        return httpx2.AsyncClient(
            headers=server.headers,
            timeout=httpx2.Timeout(CONTACT_SECONDS, read=None),
            event_hooks={"request": [check_request], "response": [keep_last_reply]},
        )

    client = Client(StreamableHttpTransport(server.url, httpx_client_factory=http_client), mode="legacy")
    try:
        await client.__aenter__()  # type: ignore[no-untyped-call]
    except Exception as error:
        # The MCP client does not pass the HTTP status on.
        if replies and not replies[0].is_success:
            raise Failure(status_sentence(replies[0].status_code)) from None
        if replies:
            raise Failure("The server answered, but not as an MCP server over Streamable HTTP.") from None
        raise Failure(explain(error, secrets_of(server))) from None
    return client


async def release(client: Client[StreamableHttpTransport]) -> None:
    """The client counts its users, so calls under way finish first."""
    with contextlib.suppress(Exception):
        await in_time(client.__aexit__(None, None, None), 2)  # type: ignore[no-untyped-call]


async def list_tools(server: ServerRecord) -> list[Tool]:
    client = await connect(server)
    try:
        tools = await client.list_tools()
    finally:
        await release(client)
    return [Tool(name=tool.name, description=tool.description or "", parameters=tool.input_schema) for tool in tools]


class Connection:
    """One session that all runs share, since a server may keep state between calls."""

    def __init__(self, server: ServerRecord) -> None:
        self.server = server
        self._client: Client[StreamableHttpTransport] | None = None
        self._opening = asyncio.Lock()

    async def open(self) -> Client[StreamableHttpTransport]:
        # A ping finds a lost session first, because a call cannot safely be sent twice.
        async with self._opening:
            if self._client:
                with contextlib.suppress(Exception):
                    await in_time(self._client.ping(), CONTACT_SECONDS / 2)
                    return self._client
                await self.close()
            self._client = await connect(self.server)
            return self._client

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await release(client)


async def call_tool(client: Client[StreamableHttpTransport], name: str, arguments: dict[str, Any]) -> CallToolResult:
    async with client:
        return await client.call_tool_mcp(name, arguments)
