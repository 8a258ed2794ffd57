"""Turns the events of an A2A reply into the pieces of a model's response."""

import json
from collections.abc import Iterator, Sequence

from a2a.types import Artifact, Message, Part, Role, StreamResponse, TaskState, TaskStatus
from agno.models.response import ModelResponse
from google.protobuf.json_format import MessageToDict

UNDER_WAY = {TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING}
FAILED = {
    TaskState.TASK_STATE_FAILED: "The agent failed.",
    TaskState.TASK_STATE_REJECTED: "The agent rejected the task.",
    TaskState.TASK_STATE_CANCELED: "The agent cancelled the task.",
    TaskState.TASK_STATE_AUTH_REQUIRED: "The agent asks for more credentials.",
}


class Answer:
    """Agents answer in messages, artifacts or a last status, and often repeat it all in the finished task."""

    def __init__(self) -> None:
        self._said = ""
        self._progress = ""
        self._last_words = ""
        self._artifacts: dict[str, str] = {}
        self._state: TaskState | None = None
        self._context_id: str | None = None
        self._task_id: str | None = None

    def read(self, response: StreamResponse) -> Iterator[ModelResponse]:
        kind = response.WhichOneof("payload")
        if kind is None:
            return
        event = getattr(response, kind)
        self._context_id = event.context_id or self._context_id
        self._task_id = (event.id if kind == "task" else event.task_id) or self._task_id
        match kind:
            case "message" if is_reasoning(event):
                yield ModelResponse(reasoning_content=text_of(event.parts))
            case "message":
                yield from self._say(text_of(event.parts))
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
        if not self.problem() and not self._said:
            yield from self._say(self._last_words or self._progress)
        # Stored with the message, from which the next turn takes it.
        waiting = self._task_id if self._state == TaskState.TASK_STATE_INPUT_REQUIRED else None
        yield ModelResponse(provider_data={"a2a": {"context_id": self._context_id, "task_id": waiting}})

    def problem(self) -> str | None:
        if self._state in FAILED:
            return f"{FAILED[self._state]} {self._last_words}".strip()
        if self._state in UNDER_WAY:
            return "The agent's answer ended before its task did."
        return None if self._said or self._last_words or self._progress else "The agent sent no answer."

    def _say(self, text: str, apart: bool = False) -> Iterator[ModelResponse]:
        if text:
            text = f"\n\n{text}" if apart and self._said else text
            self._said += text
            yield ModelResponse(content=text)

    def _read_artifact(self, artifact: Artifact, append: bool) -> Iterator[ModelResponse]:
        known, text = self._artifacts.get(artifact.artifact_id, ""), text_of(artifact.parts)
        whole = self._artifacts[artifact.artifact_id] = known + text if append else text
        yield from self._say(whole.removeprefix(known), apart=not (known and whole.startswith(known)))

    def _read_status(self, status: TaskStatus) -> Iterator[ModelResponse]:
        self._state = status.state
        text = text_of(status.message.parts) if status.message.role == Role.ROLE_AGENT else ""
        if text and status.state in UNDER_WAY:
            self._progress += text
            yield ModelResponse(reasoning_content=text)
        elif text:
            self._last_words = text
            if status.state not in FAILED and text not in self._said:
                yield from self._say(text, apart=True)


def is_reasoning(message: Message) -> bool:
    return MessageToDict(message.metadata).get("agno_content_category") == "reasoning"


def text_of(parts: Sequence[Part]) -> str:
    return "".join(markdown(part) for part in parts)


def markdown(part: Part) -> str:
    name = part.filename or "File"
    match part.WhichOneof("content"):
        case "data":
            return f"\n```json\n{json.dumps(MessageToDict(part.data), indent=2, ensure_ascii=False)}\n```\n"
        case "url":
            return f"\n[{name}](<{part.url}>)\n"
        case "raw":
            return f"\n({name} was sent inline, and is not shown.)\n"
        case _:
            return part.text
