"""A model that asks a remote A2A agent, so that AgentOS can treat that agent as one of its own."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from a2a import types as a2a
from a2a.compat.v0_3.jsonrpc_transport import CompatJsonRpcTransport
from agno.exceptions import ModelProviderError
from agno.media import Audio, File, Image, Video
from agno.models.base import Model
from agno.models.message import Message
from agno.models.response import ModelResponse

from runlane.manage.a2a_answer import Answer
from runlane.manage.a2a_client import complete, open_client
from runlane.manage.failures import Failure, in_time
from runlane.manage.records import RemoteRecord

Media = Image | Audio | Video | File


@dataclass(kw_only=True)
class A2AModel(Model):
    provider: str = "A2A"
    remote: RemoteRecord = field(repr=False)
    allowed_env: Collection[str]
    # Told after each exchange why the agent could not be reached, or None.
    report: Callable[[str | None], Awaitable[None]]

    async def ainvoke_stream(
        self, messages: list[Message], assistant_message: Message, *_: Any, **__: Any
    ) -> AsyncIterator[ModelResponse]:
        assistant_message.metrics.start_timer()  # type: ignore[no-untyped-call]
        answer = Answer()
        try:
            async for event in self._exchange(outgoing(messages)):
                for piece in answer.read(event):
                    yield piece
        except Failure as failure:
            await self.report(str(failure))
            raise self._error(str(failure)) from None
        await self.report(None)
        if problem := answer.problem():
            raise self._error(problem)
        for piece in answer.finish():
            yield piece
        assistant_message.metrics.stop_timer()

    async def _exchange(self, message: a2a.Message) -> AsyncIterator[a2a.StreamResponse]:
        request = a2a.SendMessageRequest(message=message, configuration=a2a.SendMessageConfiguration())
        async with open_client(self.remote.auth_env, self.allowed_env) as client:
            # An agent that was down when it was saved has not shown its card yet.
            is_known = self.remote.endpoint and self.remote.status == "connected"
            remote = self.remote if is_known else await in_time(complete(client, self.remote))
            # The SDK's Client refuses the messages in which Agno 3.1 streams its text.
            transport = CompatJsonRpcTransport(client, None, remote.endpoint)
            if remote.streams:
                async for event in transport.send_message_streaming(request):
                    yield event
            else:
                reply = await transport.send_message(request)
                if reply.HasField("task"):
                    yield a2a.StreamResponse(task=reply.task)
                else:
                    yield a2a.StreamResponse(message=reply.message)

    def _error(self, reason: str) -> ModelProviderError:
        return ModelProviderError(f"Remote agent {self.name}: {reason}", model_name=self.name, model_id=self.id)

    async def ainvoke(self, messages: list[Message], assistant_message: Message, *_: Any, **__: Any) -> ModelResponse:
        *pieces, whole = [piece async for piece in self.ainvoke_stream(messages, assistant_message)]
        whole.content = "".join(piece.content or "" for piece in pieces)
        whole.reasoning_content = "".join(piece.reasoning_content or "" for piece in pieces) or None
        return whole

    def invoke(self, messages: list[Message], assistant_message: Message, *_: Any, **__: Any) -> ModelResponse:
        return asyncio.run(self.ainvoke(messages, assistant_message))

    def invoke_stream(
        self, messages: list[Message], assistant_message: Message, *_: Any, **__: Any
    ) -> Iterator[ModelResponse]:
        yield self.invoke(messages, assistant_message)

    def _parse_provider_response(self, response: ModelResponse, **_: Any) -> ModelResponse:
        return response

    def _parse_provider_response_delta(self, response: ModelResponse) -> ModelResponse:
        return response


def outgoing(messages: list[Message]) -> a2a.Message:
    """Only the latest prompt: the remote agent keeps the earlier turns, under the context that it named."""
    prompt = next(message for message in reversed(messages) if message.role == "user")
    threads = [thread for message in messages if (thread := (message.provider_data or {}).get("a2a"))]
    attached: list[Media] = [
        *(prompt.images or []),
        *(prompt.audio or []),
        *(prompt.videos or []),
        *(prompt.files or []),
    ]
    return a2a.Message(
        message_id=str(uuid.uuid4()),
        role=a2a.Role.ROLE_USER,
        parts=[a2a.Part(text=prompt.get_content_string()), *filter(None, map(file_part, attached))],
        **(threads[-1] if threads else {}),
    )


def file_part(media: Media) -> a2a.Part | None:
    name, mime_type = getattr(media, "filename", None), media.mime_type
    if media.content:
        content = media.content if isinstance(media.content, bytes) else str(media.content).encode()
        return a2a.Part(raw=content, filename=name, media_type=mime_type)
    if media.url:
        return a2a.Part(url=media.url, filename=name, media_type=mime_type)
    return None
