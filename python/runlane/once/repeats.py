"""Honours `Idempotency-Key` on runs: a repeat gets the reply of the first request, and starts nothing."""

import asyncio
import re
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RUN_PATH = re.compile(r"/(agents|teams|workflows)/[^/]+/runs(/[^/]+/continue)?$")
KEPT_SECONDS = 3600
KEPT_REPLIES = 1000
# A late repeat gets this much of a stream, which names the run. It can resume from there.
KEPT_BYTES = 64 * 1024
END: Message = {"type": "http.response.body", "body": b"", "more_body": False}


class Reply:
    """The reply to one request, for each connection that has asked for it."""

    def __init__(self) -> None:
        self.created_at = time.monotonic()
        self.status: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
        self.kept: list[Message] = []
        self.kept_bytes = 0
        self.is_cut = False
        self.listeners: set[asyncio.Queue[Message]] = set()

    async def write(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status.set_result(message["status"])
        self.is_cut = self.is_cut or self.kept_bytes > KEPT_BYTES
        if not self.is_cut:
            self.kept.append(message)
            self.kept_bytes += len(message.get("body", b""))
        for listener in self.listeners:
            listener.put_nowait(message)

    def listen(self) -> asyncio.Queue[Message]:
        listener: asyncio.Queue[Message] = asyncio.Queue()
        for message in self.kept:
            listener.put_nowait(message)
        if self.is_cut:
            listener.put_nowait(END)
        self.listeners.add(listener)
        return listener


class RequestOnce:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.replies: dict[tuple[str, ...], Reply] = {}
        # The event loop holds its tasks only weakly.
        self.tasks: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        key = key_of(scope)
        if key is None:
            return await self.app(scope, receive, send)
        while earlier := self.replies.get(key):
            if is_accepted(await asyncio.shield(earlier.status)):
                return await self.relay(earlier, earlier.listen(), receive, send)
            if self.replies.get(key) is earlier:
                del self.replies[key]

        reply = self.remember(key)
        listener = reply.listen()
        # In a task of its own, so that the run does not end with the first connection.
        task = asyncio.create_task(self.carry_out(scope, receive, reply))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        status = await asyncio.shield(reply.status)
        if not is_accepted(status) and self.replies.get(key) is reply:
            del self.replies[key]
        if status is None:
            return await task
        await self.relay(reply, listener, receive, send)

    def remember(self, key: tuple[str, ...]) -> Reply:
        for old_key, old in list(self.replies.items()):
            if len(self.replies) < KEPT_REPLIES and time.monotonic() - old.created_at < KEPT_SECONDS:
                break
            del self.replies[old_key]
        self.replies[key] = Reply()
        return self.replies[key]

    async def carry_out(self, scope: Scope, receive: Receive, reply: Reply) -> None:
        has_body = False

        async def receive_only_the_body() -> Message:
            nonlocal has_body
            if has_body:
                await asyncio.Event().wait()
            message = await receive()
            has_body = message["type"] == "http.request" and not message.get("more_body")
            return message

        try:
            await self.app(scope, receive_only_the_body, reply.write)
        finally:
            if reply.status.done():
                await reply.write(END)
            else:
                reply.status.set_result(None)

    async def relay(self, reply: Reply, listener: asyncio.Queue[Message], receive: Receive, send: Send) -> None:
        async def end_on_disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            listener.put_nowait(END)

        watcher = asyncio.create_task(end_on_disconnect())
        try:
            while True:
                message = await listener.get()
                # A middleware further out may change the headers in place.
                await send({**message, "headers": list(message["headers"])} if "headers" in message else message)
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    return
        finally:
            watcher.cancel()
            reply.listeners.discard(listener)


def key_of(scope: Scope) -> tuple[str, ...] | None:
    if scope["type"] != "http" or scope["method"] != "POST" or not RUN_PATH.search(scope["path"]):
        return None
    headers = Headers(scope=scope)
    if not headers.get("idempotency-key"):
        return None
    # With the credentials, so that nobody gets another's reply.
    return (scope["path"], *(headers.get(name, "") for name in ("idempotency-key", "authorization", "cookie")))


def is_accepted(status: int | None) -> bool:
    return status is not None and status < 400
