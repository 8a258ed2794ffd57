"""Lets an answer to a pause through only if it wins the claim on that pause."""

import asyncio
import contextlib
import json
import re
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runlane.once.claims import ANSWER_FIELDS, LEASE_SECONDS, AlreadyAnswered, Claim, Claims

CONTINUE_PATH = re.compile(r"/(?:agents|teams|workflows)/[^/]+/runs/([^/]+)/continue$")
SOCKET_PATH = "/workflows/ws"
# The run goes on after this reply.
ACCEPTED = 202


class AnswerOnce:
    def __init__(self, app: ASGIApp, claims: Claims) -> None:
        self.app = app
        self.claims = claims

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and scope["path"].endswith(SOCKET_PATH):
            await self.serve_socket(scope, receive, send)
        elif scope["type"] == "http" and scope["method"] == "POST" and (path := CONTINUE_PATH.search(scope["path"])):
            await self.serve_request(path[1], scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def serve_request(self, run_id: str, scope: Scope, receive: Receive, send: Send) -> None:
        received: list[Message] = []
        status = None

        async def receive_and_keep() -> Message:
            received.append(await receive())
            return received[-1]

        async def receive_again() -> Message:
            return received.pop(0) if received else await receive()

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        answer = await read_answer(Request(scope, receive_and_keep))
        try:
            claim = await self.claims.take(run_id, answer)
        except AlreadyAnswered as refusal:
            return await JSONResponse({"detail": str(refusal)}, status_code=409)(scope, receive, send)
        if claim is None:
            return await self.app(scope, receive_again, send)
        renewing = asyncio.create_task(keep_renewed(claim))
        try:
            await self.app(scope, receive_again, send_and_note)
        finally:
            renewing.cancel()
            # If the run is still paused now, the answer was refused.
            if status != ACCEPTED:
                await asyncio.shield(claim.release())

    async def serve_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        claim: Claim | None = None

        async def receive_if_claimed() -> Message:
            nonlocal claim
            while True:
                message = await receive()
                request = read_object(message)
                if request.get("action") != "continue-workflow":
                    return message
                try:
                    claim = await self.claims.take(str(request.get("run_id")), request)
                    return message
                except AlreadyAnswered as refusal:
                    await send(
                        {"type": "websocket.send", "text": json.dumps({"event": "error", "error": str(refusal)})}
                    )

        async def send_and_settle(message: Message) -> None:
            nonlocal claim
            settled, claim = claim, None
            if settled and read_object(message).get("event") in {"error", "auth_required"}:
                await settled.release()
            await send(message)

        await self.app(scope, receive_if_claimed, send_and_settle)


async def keep_renewed(claim: Claim) -> None:
    """A run in the foreground reads as paused until it ends."""
    while True:
        await asyncio.sleep(LEASE_SECONDS / 3)
        if not await claim.renew():
            return


async def read_answer(request: Request) -> dict[str, Any]:
    """Empty for a request that cannot be read, which AgentOS then refuses."""
    with contextlib.suppress(HTTPException, ValueError):
        async with request.form() as form:
            return {name: json.loads(str(form[name])) for name in ANSWER_FIELDS if form.get(name)}
    return {}


def read_object(message: Message) -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if isinstance(value := json.loads(message.get("text") or ""), dict):
            return value
    return {}
