"""Between Agno's messages and media, and A2A's parts."""

import uuid

from a2a import types as a2a
from agno.media import Audio, File, Image, Video
from agno.models.message import Message
from agno.run.agent import RunOutput

from runlane.manage.threads import Thread

Media = Image | Audio | Video | File
SPEAKERS = {"user": "User", "assistant": "You"}


def outgoing(messages: list[Message], thread: Thread | None) -> a2a.Message:
    """Only the latest prompt, where the remote agent has kept the earlier turns under a context."""
    at = max(index for index, message in enumerate(messages) if message.role == "user")
    prompt = messages[at]
    attached: list[Media] = [
        *(prompt.images or []),
        *(prompt.audio or []),
        *(prompt.videos or []),
        *(prompt.files or []),
    ]
    text = prompt.get_content_string() if thread else recap(messages[:at]) + prompt.get_content_string()
    return a2a.Message(
        message_id=str(uuid.uuid4()),
        role=a2a.Role.ROLE_USER,
        parts=[a2a.Part(text=text), *filter(None, map(file_part, attached))],
        context_id=thread.context_id if thread else None,
        task_id=thread.task_id if thread else None,
    )


def recap(earlier: list[Message]) -> str:
    """A fork or a regeneration starts a new context, in which the agent has heard none of the chat."""
    turns = [f"{SPEAKERS[one.role]}: {one.get_content_string()}" for one in earlier if one.role in SPEAKERS]
    return "\n\n".join(["Earlier in this conversation:", *turns, "The user's new message:", ""]) if turns else ""


def file_part(media: Media) -> a2a.Part | None:
    name, mime_type = getattr(media, "filename", None), media.mime_type
    if media.content:
        content = media.content if isinstance(media.content, bytes) else str(media.content).encode()
        return a2a.Part(raw=content, filename=name, media_type=mime_type)
    if media.url:
        return a2a.Part(url=media.url, filename=name, media_type=mime_type)
    return None


def attach(run: RunOutput, part: a2a.Part) -> None:
    """Adds a file that was sent inline to the run's results."""
    mime_type = part.media_type.partition(";")[0].strip().lower()
    described = {"content": part.raw, "mime_type": mime_type, "metadata": {"filename": part.filename}}
    match mime_type.partition("/")[0] if part.raw else "":
        case "image":
            run.images = [*(run.images or []), Image.model_validate(described)]
        case "audio":
            run.audio = [*(run.audio or []), Audio.model_validate(described)]
        case "video":
            run.videos = [*(run.videos or []), Video.model_validate(described)]
        case _:
            # Agno refuses the types that it does not know.
            known_type = mime_type if mime_type in File.valid_mime_types() else None
            file = File(id=str(uuid.uuid4()), content=part.raw, mime_type=known_type, filename=part.filename or None)
            run.files = [*(run.files or []), file]
