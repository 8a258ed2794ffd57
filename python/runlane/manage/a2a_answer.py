"""Turns the events of an A2A reply into the pieces of a model's response."""

import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from a2a.types import Artifact, Message, Part, Role, StreamResponse, TaskState, TaskStatus
from agno.models.response import ModelResponse, ModelResponseEvent
from google.protobuf.json_format import MessageToDict

UNDER_WAY = {TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING}
FAILED = {
    TaskState.TASK_STATE_FAILED: "The agent failed.",
    TaskState.TASK_STATE_REJECTED: "The agent rejected the task.",
    TaskState.TASK_STATE_CANCELED: "The agent cancelled the task.",
    TaskState.TASK_STATE_AUTH_REQUIRED: "The agent asks for more credentials.",
}
# The one event at which an Agno run forgets the text that it has so far.
START_OVER = ModelResponseEvent.fallback_model_activated.value
# For whoever only joins the pieces of a stream, as a team's leader does.
REPLACEMENT_NOTICE = "\n\n(The agent replaced the text above with this:)\n\n"


class Answer:
    """Agents answer in messages, artifacts or a last status, and often repeat it all in the finished task."""

    def __init__(self) -> None:
        self.context_id: str | None = None
        self.task_id: str | None = None
        self._state: TaskState | None = None
        # The answer's paragraphs, each by the artifact or message that it comes from.
        self._texts: dict[str, str] = {}
        self._thoughts: dict[str, str] = {}
        self._files: dict[str, list[Part]] = {}
        self._progress = ""
        self._last_words = ""

    @property
    def is_under_way(self) -> bool:
        return self._state in UNDER_WAY

    @property
    def waiting_task_id(self) -> str | None:
        return self.task_id if self._state == TaskState.TASK_STATE_INPUT_REQUIRED else None

    @property
    def text(self) -> str:
        return "\n\n".join(self._texts.values())

    @property
    def files(self) -> list[Part]:
        return [part for parts in self._files.values() for part in parts]

    def read(self, response: StreamResponse) -> Iterator[ModelResponse]:
        kind = response.WhichOneof("payload")
        if kind is None:
            return
        event = getattr(response, kind)
        self.context_id = event.context_id or self.context_id
        self.task_id = (event.id if kind == "task" else event.task_id) or self.task_id
        match kind:
            case "message" if is_reasoning(event):
                yield ModelResponse(reasoning_content=text_of(event.parts))
            case "message":
                yield from self._take("messages", event.parts, append=True)
            case "artifact_update":
                yield from self._read_artifact(event.artifact, event.append)
            case "status_update":
                yield from self._read_status(event.status)
            case "task":
                for message in event.history[-1:]:
                    if message.role == Role.ROLE_AGENT:
                        self._last_words = text_of(message.parts)
                for artifact in event.artifacts:
                    yield from self._read_artifact(artifact, append=False)
                yield from self._read_status(event.status)

    def finish(self) -> Iterator[ModelResponse]:
        if not self.problem() and not self._texts:
            yield from self._set_text("status", self._last_words or self._progress)

    def problem(self) -> str | None:
        if self._state in FAILED:
            return f"{FAILED[self._state]} {self._last_words}".strip()
        if self.is_under_way:
            return "The agent's answer ended before its task did."
        return None if self._texts or self.files or self._last_words or self._progress else "The agent sent no answer."

    def _take(self, source: str, parts: Sequence[Part], append: bool) -> Iterator[ModelResponse]:
        inline = [part for part in parts if part.WhichOneof("content") == "raw"]
        self._files[source] = [*self._files.get(source, []), *inline] if append else inline
        text = text_of(parts)
        if append and source == next(reversed(self._texts), None):
            # The usual case, which must not cost more as the answer grows.
            self._texts[source] += text
            yield ModelResponse(content=text)
        else:
            yield from self._set_text(source, self._texts.get(source, "") + text if append else text)

    def _set_text(self, source: str, text: str) -> Iterator[ModelResponse]:
        before = self.text
        if text:
            self._texts[source] = text
        else:
            self._texts.pop(source, None)
        after = self.text
        if not after.startswith(before):
            yield ModelResponse(content=REPLACEMENT_NOTICE)
            yield ModelResponse(content="", event=START_OVER)
            yield ModelResponse(content=after, provider_data={"replaces_text": True})
        elif after != before:
            yield ModelResponse(content=after.removeprefix(before))

    def _read_artifact(self, artifact: Artifact, append: bool) -> Iterator[ModelResponse]:
        if not is_reasoning(artifact):
            yield from self._take(f"artifact {artifact.artifact_id}", artifact.parts, append)
            return
        known, text = self._thoughts.get(artifact.artifact_id, ""), text_of(artifact.parts)
        self._thoughts[artifact.artifact_id] = known + text if append else text
        if news := text if append else text.removeprefix(known):
            yield ModelResponse(reasoning_content=news)

    def _read_status(self, status: TaskStatus) -> Iterator[ModelResponse]:
        self._state = status.state
        parts = status.message.parts if status.message.role == Role.ROLE_AGENT else []
        text = text_of(parts)
        if status.state in UNDER_WAY:
            # A task that is asked for again repeats its status.
            if text and status.message.message_id + text not in self._thoughts:
                self._thoughts[status.message.message_id + text] = text
                self._progress += text
                yield ModelResponse(reasoning_content=text)
        elif parts:
            self._last_words = text
            if status.state not in FAILED:
                news = [part for part in parts if not part.text or part.text not in self.text]
                yield from self._take("status", news, append=False)


def is_reasoning(piece: Message | Artifact) -> bool:
    return MessageToDict(piece.metadata).get("agno_content_category") == "reasoning"


def text_of(parts: Sequence[Part]) -> str:
    return "".join(markdown(part) for part in parts)


def markdown(part: Part) -> str:
    match part.WhichOneof("content"):
        case "data":
            return f"\n```json\n{json.dumps(MessageToDict(part.data), indent=2, ensure_ascii=False)}\n```\n"
        case "url":
            name = re.sub(r"[\\\[\]<>*_`$&~]", r"\\\g<0>", " ".join(part.filename.split()))
            url = re.sub(r"[<>\s]", lambda found: quote(found[0]), part.url)
            return f"\n[{name or 'File'}](<{url}>)\n"
        case _:
            return part.text
