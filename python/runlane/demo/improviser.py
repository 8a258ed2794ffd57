"""What the scripted model says for agents and teams that are made in the browser."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from agno.models.message import Message
from agno.models.response import ModelResponse

from runlane.demo.model import Reply, Scene, ScriptedModel

HELP = (
    "I follow a script, so I cannot answer that, but my tools are real. To have me use one that you gave me, write "
    "`call`, its name and its arguments:\n\n"
    '```text\ncall list_issues {"milestone": "2.4"}\n```\n\n'
    "For a real model, start the demo with `./dev run --model MODEL --model-url URL`."
)


@dataclass
class DemoModel(ScriptedModel):
    """One class for the tour and for stored agents, so that the registry lists one model."""

    improvises: bool = False

    def _pieces(self, messages: list[Message], assistant_message: Message) -> Iterator[tuple[float, ModelResponse]]:
        if not self.improvises:
            return super()._pieces(messages, assistant_message)
        briefing = "".join(message.get_content_string() for message in messages if message.role == "system")
        # Members of a member are indented further.
        members = re.findall(r'^<member id="([^"]+)"', briefing, re.MULTILINE)
        model = ScriptedModel(script=lambda scene: lead(scene, members) if members else assist(scene))
        return model._pieces(messages, assistant_message)


def lead(scene: Scene, members: list[str]) -> Reply:
    if scene.replies_given:
        return Reply("Every member has had its turn. Open their cards to read what they said.")
    tasks = [("delegate_task_to_member", {"member_id": member, "task": scene.prompt}) for member in members]
    return Reply("I'll put that to every member.", calls=tasks)


def assist(scene: Scene) -> Reply:
    request = re.match(r"\s*call\s+([\w.-]+)\s*(.*)", scene.prompt, re.IGNORECASE | re.DOTALL)
    if not request:
        return Reply(HELP)
    tool, typed = request.groups()
    if scene.replies_given:
        return Reply(f"`{tool}` answered:\n\n```\n{''.join(scene.tool_results)}\n```")
    try:
        arguments = json.loads(typed or "{}")
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        return Reply(f'Give the arguments as a JSON object, such as `call {tool} {{"name": "value"}}`.')
    return Reply(calls=[(tool, arguments)])
