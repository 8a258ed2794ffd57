"""A model that follows a script. Agno treats it like any other, so everything around it is real."""

import asyncio
import json
import re
import time
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agno.exceptions import ModelProviderError
from agno.metrics import MessageMetrics
from agno.models.base import Model
from agno.models.message import Message
from agno.models.response import ModelResponse


@dataclass
class Reply:
    """What one model call says."""

    text: str = ""
    reasoning: str = ""
    calls: Sequence[tuple[str, Mapping[str, Any]]] = ()
    seconds_per_word: float = 0.018
    error: str | None = None


@dataclass
class Scene:
    """The run so far, without earlier turns."""

    prompt: str
    replies_given: int
    tool_results: list[str]


Line = Reply | Callable[[Scene], Reply]


def by_keyword(scripts: Mapping[str, Sequence[Line]], otherwise: Reply) -> Callable[[Scene], Reply]:
    """Plays the first script whose keyword is in the prompt, one line for each model call."""

    def next_reply(scene: Scene) -> Reply:
        lines = next((lines for keyword, lines in scripts.items() if keyword in scene.prompt.lower()), [otherwise])
        line = lines[min(scene.replies_given, len(lines) - 1)]
        return line if isinstance(line, Reply) else line(scene)

    return next_reply


@dataclass
class ScriptedModel(Model):
    id: str = "scripted"
    name: str = "Scripted"
    provider: str = "Runlane"
    script: Callable[[Scene], Reply] = field(default=lambda _: Reply())

    def _pieces(self, messages: list[Message], assistant_message: Message) -> Iterator[tuple[float, ModelResponse]]:
        """Each piece of the reply, with the seconds to wait before it."""
        assistant_message.metrics.start_timer()  # type: ignore[no-untyped-call]
        current = [message for message in messages if not message.from_history]
        said = {
            role: [m.get_content_string() for m in current if m.role == role] for role in ("user", "assistant", "tool")
        }
        reply = self.script(Scene(next(iter(said["user"]), ""), len(said["assistant"]), said["tool"]))
        thoughts, words = (re.findall(r"\s*\S+\s*", text) for text in (reply.reasoning, reply.text))
        for thought in thoughts:
            yield reply.seconds_per_word, ModelResponse(reasoning_content=thought)
        for word in words:
            yield reply.seconds_per_word, ModelResponse(content=word)
        if reply.error:
            raise ModelProviderError(reply.error, model_name=self.name, model_id=self.id)
        functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in reply.calls]
        calls = [{"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": one} for one in functions]
        # A word stands for a token.
        read, written = sum(len(m.get_content_string().split()) for m in messages), len(thoughts) + len(words)
        usage = MessageMetrics(input_tokens=read, output_tokens=written, total_tokens=read + written)
        yield 0, ModelResponse(role="assistant", tool_calls=calls, response_usage=usage)
        assistant_message.metrics.stop_timer()

    def invoke_stream(self, messages: list[Message], assistant_message: Message, **_: Any) -> Iterator[ModelResponse]:
        for seconds, piece in self._pieces(messages, assistant_message):
            time.sleep(seconds)
            yield piece

    async def ainvoke_stream(
        self, messages: list[Message], assistant_message: Message, **_: Any
    ) -> AsyncIterator[ModelResponse]:
        for seconds, piece in self._pieces(messages, assistant_message):
            await asyncio.sleep(seconds)
            yield piece

    def invoke(self, messages: list[Message], assistant_message: Message, **_: Any) -> ModelResponse:
        *pieces, whole = (piece for _, piece in self._pieces(messages, assistant_message))
        whole.content = "".join(piece.content or "" for piece in pieces)
        whole.reasoning_content = "".join(piece.reasoning_content or "" for piece in pieces)
        return whole

    async def ainvoke(self, messages: list[Message], assistant_message: Message, **_: Any) -> ModelResponse:
        return self.invoke(messages, assistant_message)

    def _parse_provider_response(self, response: ModelResponse, **_: Any) -> ModelResponse:
        return response

    def _parse_provider_response_delta(self, response: ModelResponse) -> ModelResponse:
        return response
