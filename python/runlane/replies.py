"""Changing a JSON reply of AgentOS on its way out."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Message, Scope, Send

Amend = Callable[[Any], Awaitable[Any]]


def own_path(scope: Scope) -> str:
    """Without the prefix under which the AgentOS is mounted."""
    return str(scope.get("path", "")).removeprefix(scope.get("root_path", ""))


def is_plain_json(start: Message) -> bool:
    headers = Headers(scope=start)
    return headers.get("content-type", "").startswith("application/json") and "content-encoding" not in headers


def amending(send: Send, status: int, amend: Amend) -> Send:
    """Any other reply passes as it is."""
    start: Message | None = None
    body = b""

    async def send_amended(message: Message) -> None:
        nonlocal start, body
        if message["type"] == "http.response.start" and message["status"] == status and is_plain_json(message):
            start = message
        elif start is None:
            await send(message)
        else:
            body += message.get("body", b"")
            if not message.get("more_body"):
                amended = json.dumps(await amend(json.loads(body))).encode()
                MutableHeaders(scope=start)["content-length"] = str(len(amended))
                await send(start)
                await send({**message, "body": amended})

    return send_amended
