"""Reaching a remote A2A agent: its token, its card and its endpoint."""

import json
import os
import re
import uuid
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

import httpx
from a2a.client.card_resolver import parse_agent_card
from a2a.utils.constants import VERSION_HEADER, TransportProtocol
from google.protobuf.json_format import ParseError
from pydantic import BaseModel

from runlane.manage.addresses import check_request, parse_address
from runlane.manage.failures import CONTACT_SECONDS, Failure, explain, status_sentence
from runlane.manage.records import RemoteRecord

CARD_PATHS = ("/.well-known/agent-card.json", "/.well-known/agent.json")
LARGEST_REPLY_BYTES = 1_000_000
LONGEST_SILENCE_SECONDS = 300
# JSON-RPC's codes for a bad request, an unknown method and bad parameters, and A2A's for an unknown version.
NOT_UNDERSTOOD = re.compile(rb'"code":\s*-32(600|601|602|009)')


class Card(BaseModel):
    name: str
    description: str
    endpoint: str
    card_url: str
    tags: list[str]
    streams: bool


class NoCard(Failure):
    """The server answers, but has no card."""


@asynccontextmanager
async def open_client(auth_env: str, allowed_env: Collection[str]) -> AsyncIterator[httpx.AsyncClient]:
    """What goes wrong inside comes out as a `Failure`."""
    # Checked at each use, since the operator may have shortened the list after the record was saved.
    if auth_env and auth_env not in allowed_env:
        raise Failure(f"The variable {auth_env} is not among those that the operator listed in auth_env.")
    token = os.environ.get(auth_env, "").strip() if auth_env else ""
    if auth_env and not token:
        raise Failure(f"The variable {auth_env} is not set on the server.")
    try:
        # httpx drops this header when a redirect leaves the origin.
        async with httpx.AsyncClient(
            headers={"authorization": f"Bearer {token}"} if token else {},
            timeout=httpx.Timeout(CONTACT_SECONDS, read=LONGEST_SILENCE_SECONDS),
            follow_redirects=True,
            event_hooks={"request": [check_request]},
        ) as client:
            yield client
    except Exception as error:
        raise Failure(explain(error, [token])) from None


async def read_card(client: httpx.AsyncClient, remote: RemoteRecord) -> Card:
    base = httpx.URL(remote.base_url)
    usual = [str(base.copy_with(path=base.path.rstrip("/") + path)) for path in CARD_PATHS]
    given = remote.card_url or (base.path.endswith(".json") and remote.base_url)
    for url in [given] if given else usual:
        async with client.stream("GET", url) as response:
            if response.status_code not in {404, 405}:
                return parse_card(await read_body(response.raise_for_status()), url)
    raise NoCard("There is no agent card at that address. For an agent of an AgentOS, it ends in /a2a/agents/<id>.")


async def read_body(response: httpx.Response) -> bytes:
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > LARGEST_REPLY_BYTES:
            raise Failure("The server's answer is too large.")
    return body


def parse_card(body: bytes, url: str) -> Card:
    try:
        card = parse_agent_card(json.loads(body))
    except (ValueError, ParseError):
        card = None
    if card is None or not card.name or not card.supported_interfaces:
        raise NoCard("The server answered, but not with an agent card.")
    interfaces = [one for one in card.supported_interfaces if one.protocol_binding == TransportProtocol.JSONRPC]
    if not interfaces:
        raise Failure("This agent does not offer A2A over JSON-RPC.")
    # An agent may offer each version at an address of its own.
    interface = next((one for one in interfaces if one.protocol_version.startswith("1.")), interfaces[0])
    try:
        endpoint = parse_address(str(httpx.URL(url).join(interface.url)))
    except Failure as failure:
        raise Failure(f"The card names an endpoint that cannot be used. {failure}") from None
    return Card(
        name=card.name,
        description=card.description,
        endpoint=endpoint,
        card_url=url,
        tags=list(dict.fromkeys(tag for skill in card.skills for tag in skill.tags)),
        streams=bool(card.capabilities.streaming),
    )


async def complete(client: httpx.AsyncClient, remote: RemoteRecord) -> RemoteRecord:
    """`remote` with its blanks filled from its card. One that has an endpoint can do without a card."""
    try:
        card = await read_card(client, remote)
    except NoCard:
        if remote.card_url or not remote.endpoint:
            raise
    else:
        # Tags that the user removed later stay removed.
        fields = {"name", "description", "endpoint", "card_url"} | (set() if remote.endpoint else {"tags"})
        blanks = card.model_dump(include={field for field in fields if not getattr(remote, field)})
        remote = remote.model_copy(update={**blanks, "streams": card.streams})
    if takes_only_messages(remote):
        return remote.model_copy(update={"streams": remote.endpoint.endswith("stream")})
    return remote


def takes_only_messages(remote: RemoteRecord) -> bool:
    """Agno 3.1 has one endpoint that always streams and one that never does, and neither knows of tasks."""
    return remote.endpoint.endswith(("/message:stream", "/message:send"))


async def try_endpoint(client: httpx.AsyncClient, remote: RemoteRecord) -> RemoteRecord:
    """`remote` with the version that its endpoint speaks.

    A card is often public, so it proves nothing about the token. Asking for an unknown task starts no work.
    """
    question = {"jsonrpc": "2.0", "id": "test", "method": "GetTask", "params": {"id": str(uuid.uuid4())}}
    async with client.stream("POST", remote.endpoint, json=question, headers={VERSION_HEADER: "1.0"}) as response:
        status, body = response.status_code, await read_body(response)
    is_rpc = b'"jsonrpc"' in body
    # Agno 3.1 answers 400, since its endpoint takes only messages.
    if status in {401, 403} or not (is_rpc or status in {400, 422}):
        reason = "The server answered, but not as an A2A agent." if response.is_success else status_sentence(status)
        raise Failure(f"The endpoint failed. {reason}")
    is_understood = is_rpc and not NOT_UNDERSTOOD.search(body) and not takes_only_messages(remote)
    return remote.model_copy(update={"protocol_version": "1.0" if is_understood else "0.3"})
