"""One message to a remote agent, and the events that answer it."""

import asyncio
import uuid
from collections.abc import AsyncIterator

import httpx
from a2a import types as a2a
from a2a.client.transports.base import ClientTransport
from a2a.client.transports.jsonrpc import JsonRpcTransport
from a2a.compat.v0_3.jsonrpc_transport import CompatJsonRpcTransport
from a2a.utils.constants import VERSION_HEADER
from a2a.utils.errors import InvalidParamsError, InvalidRequestError, TaskNotFoundError, UnsupportedOperationError

from runlane.manage.a2a_answer import Answer
from runlane.manage.a2a_client import takes_only_messages
from runlane.manage.failures import in_time
from runlane.manage.records import RemoteRecord

POLL_SECONDS = 0.5
# How agents refuse a message for a task that has ended, or that they have forgotten.
TASK_IS_GONE = (TaskNotFoundError, InvalidParamsError, InvalidRequestError, UnsupportedOperationError)


def transport_to(remote: RemoteRecord, client: httpx.AsyncClient) -> ClientTransport:
    """The SDK's Client, which wraps these, refuses the messages in which Agno 3.1 streams its text."""
    if remote.protocol_version == "0.3":
        return CompatJsonRpcTransport(client, None, remote.endpoint)
    client.headers[VERSION_HEADER] = remote.protocol_version
    return JsonRpcTransport(client, a2a.AgentCard(), remote.endpoint)


async def exchange(
    remote: RemoteRecord, client: httpx.AsyncClient, message: a2a.Message, answer: Answer
) -> AsyncIterator[a2a.StreamResponse]:
    """The caller gives each event to `answer`."""
    transport = transport_to(remote, client)
    # Agno 2 would put all who name no context into one session.
    if takes_only_messages(remote) and not message.context_id:
        message.context_id = str(uuid.uuid4())
    try:
        async for event in send(remote, transport, message):
            yield event
    except TASK_IS_GONE:
        if not message.task_id or answer.context_id:
            raise
        message.ClearField("task_id")
        async for event in send(remote, transport, message):
            yield event
    # The task goes on after a reply that came at once, and after a stream that ended early.
    while answer.is_under_way and answer.task_id and not takes_only_messages(remote):
        await asyncio.sleep(POLL_SECONDS)
        yield a2a.StreamResponse(task=await transport.get_task(a2a.GetTaskRequest(id=answer.task_id)))


async def send(
    remote: RemoteRecord, transport: ClientTransport, message: a2a.Message
) -> AsyncIterator[a2a.StreamResponse]:
    # A reply that comes at once names the task, without which it could not be cancelled.
    at_once = not remote.streams and not takes_only_messages(remote)
    configuration = a2a.SendMessageConfiguration(return_immediately=at_once)
    request = a2a.SendMessageRequest(message=message, configuration=configuration)
    if remote.streams:
        async for event in transport.send_message_streaming(request):
            yield event
        return
    reply = await transport.send_message(request)
    yield a2a.StreamResponse(task=reply.task) if reply.HasField("task") else a2a.StreamResponse(message=reply.message)


async def cancel(remote: RemoteRecord, client: httpx.AsyncClient, task_id: str) -> None:
    if not takes_only_messages(remote):
        await in_time(transport_to(remote, client).cancel_task(a2a.CancelTaskRequest(id=task_id)))
