"""A model that asks a remote A2A agent, so that AgentOS can treat that agent as one of its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from agno.exceptions import ModelProviderError
from agno.models.base import MessageData, Model
from agno.models.message import Message
from agno.models.response import ModelResponse
from agno.run.agent import RunOutput
from agno.run.cancel import araise_if_cancelled

from runlane.manage.a2a_answer import START_OVER, Answer
from runlane.manage.a2a_client import complete, open_client, try_endpoint
from runlane.manage.a2a_exchange import cancel, exchange
from runlane.manage.a2a_messages import attach, outgoing
from runlane.manage.failures import Failure, in_time
from runlane.manage.records import RemoteRecord
from runlane.manage.threads import Chat, Thread, Threads

STOP_CHECK_SECONDS = 0.25
log = logging.getLogger("runlane")
# The loop keeps only weak references to its tasks.
conversing: set[asyncio.Task[None]] = set()


@dataclass(kw_only=True)
class A2AModel(Model):
    provider: str = "A2A"
    remote: RemoteRecord = field(repr=False)
    threads: Threads = field(repr=False)
    allowed_env: Collection[str]
    # Told after each exchange why the agent could not be reached, or None.
    report: Callable[[str | None], Awaitable[None]]

    def __deepcopy__(self, _: Any) -> Self:
        """It keeps nothing of a run, and its connection to the database cannot be copied."""
        return self

    async def ainvoke_stream(
        self, messages: list[Message], assistant_message: Message, *_: Any, **options: Any
    ) -> AsyncIterator[ModelResponse]:
        run: RunOutput = options["run_response"]
        assistant_message.metrics.start_timer()  # type: ignore[no-untyped-call]
        answer = Answer()
        pieces: asyncio.Queue[ModelResponse | None] = asyncio.Queue()
        # In a task of its own, since Agno looks for a Stop only between pieces, and an agent may be silent for long.
        conversation = asyncio.create_task(self._converse(run, messages, answer, pieces.put_nowait))
        conversing.add(conversation)
        conversation.add_done_callback(conversing.discard)
        conversation.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while piece := await next_piece(pieces, run):
                yield piece
            await conversation
        except Failure as failure:
            await self.report(str(failure))
            raise self._error(str(failure)) from None
        finally:
            conversation.cancel()
        await self.report(None)
        if problem := answer.problem():
            raise self._error(problem)
        for piece in answer.finish():
            yield piece
        for file in answer.files:
            attach(run, file)
        assistant_message.metrics.stop_timer()

    async def _converse(
        self, run: RunOutput, messages: list[Message], answer: Answer, say: Callable[[ModelResponse], None]
    ) -> None:
        chat = Chat(run.session_id or "", run.user_id or "", self.id)
        # The remote agent cannot take a turn back, so a regeneration starts a context of its own.
        is_regeneration = bool(run.regenerated_from or run.forked_from_run_id)
        thread = None if is_regeneration else await self.threads.get(chat)
        if thread and thread.base_url != self.remote.base_url:
            thread = None
        remote = self.remote
        try:
            async with open_client(remote.auth_env, self.allowed_env) as client:
                # An agent that was down when it was saved has not shown its card yet.
                if not (remote.endpoint and remote.status == "connected"):
                    remote = await in_time(complete(client, remote))
                    remote = await in_time(try_endpoint(client, remote))
                async for event in exchange(remote, client, outgoing(messages, thread), answer):
                    for piece in answer.read(event):
                        say(piece)
        except asyncio.CancelledError:
            await self._cancel(remote, answer)
            raise
        finally:
            if answer.context_id and not (is_regeneration and answer.problem()):
                await self.threads.put(chat, Thread(remote.base_url, answer.context_id, answer.waiting_task_id))

    async def _cancel(self, remote: RemoteRecord, answer: Answer) -> None:
        if answer.task_id and answer.is_under_way:
            try:
                async with open_client(remote.auth_env, self.allowed_env) as client:
                    await cancel(remote, client, answer.task_id)
            except Failure as failure:
                log.warning("The remote agent %s did not cancel its task. %s", self.id, failure)

    def _error(self, reason: str) -> ModelProviderError:
        return ModelProviderError(f"Remote agent {self.name}: {reason}", model_name=self.name, model_id=self.id)

    def _populate_stream_data(
        self, stream_data: MessageData, model_response_delta: ModelResponse
    ) -> Iterator[ModelResponse]:
        if model_response_delta.event == START_OVER:
            stream_data.response_content = ""
        yield from super()._populate_stream_data(stream_data, model_response_delta)

    async def ainvoke(
        self, messages: list[Message], assistant_message: Message, *_: Any, **options: Any
    ) -> ModelResponse:
        text = reasoning = ""
        async for piece in self.ainvoke_stream(messages, assistant_message, **options):
            text = "" if piece.event == START_OVER else text + (piece.content or "")
            reasoning += piece.reasoning_content or ""
        return ModelResponse(content=text, reasoning_content=reasoning or None)

    def invoke(self, messages: list[Message], assistant_message: Message, *_: Any, **options: Any) -> ModelResponse:
        return asyncio.run(self.ainvoke(messages, assistant_message, **options))

    def invoke_stream(
        self, messages: list[Message], assistant_message: Message, *_: Any, **options: Any
    ) -> Iterator[ModelResponse]:
        yield self.invoke(messages, assistant_message, **options)

    def _parse_provider_response(self, response: ModelResponse, **_: Any) -> ModelResponse:
        return response

    def _parse_provider_response_delta(self, response: ModelResponse) -> ModelResponse:
        return response


async def next_piece(pieces: asyncio.Queue[ModelResponse | None], run: RunOutput) -> ModelResponse | None:
    while True:
        try:
            return await asyncio.wait_for(pieces.get(), STOP_CHECK_SECONDS)
        except TimeoutError:
            await araise_if_cancelled(run.run_id or "")
