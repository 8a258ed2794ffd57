"""Sessions with added MCP servers."""

import asyncio
import contextlib
import time
from typing import Any

import httpx2
from fastmcp import Client
from fastmcp.client.transports import StreamableHttpTransport
from mcp.types import CallToolResult

from runlane.manage.failures import CONTACT_SECONDS, Failure, explain, in_time, status_sentence
from runlane.manage.mcp_http import http_client, secrets_of
from runlane.manage.records import ServerRecord, Tool

HttpClient = Client[StreamableHttpTransport]


class WantsSignIn(Failure):
    """The server refuses a caller that has no credentials, or whose sign-in has run out."""


async def connect(server: ServerRecord, auth: httpx2.Auth | None) -> HttpClient:
    statuses: list[int] = []

    async def note_status(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            statuses[:] = [response.status_code]

    def watched_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        # The headers on offer are ignored, so that none can come from the request that is being served.
        http = http_client(server, auth)
        http.event_hooks["response"].append(note_status)
        return http

    client = Client(StreamableHttpTransport(server.url, httpx_client_factory=watched_client), mode="legacy")
    try:
        await client.__aenter__()  # type: ignore[no-untyped-call]
    except Exception as error:
        # The MCP client does not pass the HTTP status on.
        if statuses:
            raise refusal(server, statuses[0]) from None
        raise Failure(explain(error, secrets_of(server).values())) from None
    return client


def refusal(server: ServerRecord, status: int) -> Failure:
    if status == 401 and server.grant:
        return WantsSignIn("The sign-in has run out (HTTP 401). Sign in again on the MCP page.")
    if status == 401 and "authorization" not in map(str.lower, server.headers):
        return WantsSignIn("The server wants credentials (HTTP 401). Sign in, or give it a key as a header.")
    if status >= 300:
        return Failure(status_sentence(status))
    return Failure("The server answered, but not as an MCP server over Streamable HTTP.")


async def release(client: HttpClient) -> None:
    """The client counts its users, so calls under way finish first."""
    with contextlib.suppress(Exception):
        await in_time(client.__aexit__(None, None, None), 2)  # type: ignore[no-untyped-call]


class Session:
    """A server may keep state from one call of a session to the next."""

    def __init__(self, server: ServerRecord, auth: httpx2.Auth | None) -> None:
        self.server = server
        self.used_at = time.monotonic()
        self._auth = auth
        self._client: HttpClient | None = None
        self._opening = asyncio.Lock()

    async def open(self) -> HttpClient:
        self.used_at = time.monotonic()
        # A ping finds a lost session first, because a call cannot safely be sent twice.
        async with self._opening:
            if self._client:
                with contextlib.suppress(Exception):
                    await in_time(self._client.ping(), CONTACT_SECONDS / 2)
                    return self._client
                await self.close()
            self._client = await connect(self.server, self._auth)
            return self._client

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await release(client)


async def list_tools(server: ServerRecord, auth: httpx2.Auth | None) -> list[Tool]:
    client = await connect(server, auth)
    try:
        tools = await client.list_tools()
    finally:
        await release(client)
    return [Tool(name=tool.name, description=tool.description or "", parameters=tool.input_schema) for tool in tools]


async def call_tool(client: HttpClient, name: str, arguments: dict[str, Any]) -> CallToolResult:
    async with client:
        return await client.call_tool_mcp(name, arguments)
