"""The model of the tests' servers, and the routes at /lab through which a test scripts and watches it."""

import asyncio
import json
import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from fastapi import FastAPI
from runlane.demo.model import Reply, ScriptedModel

control = FastAPI()
scripts, effects, requests, tokens = {}, [], [], []
gates = defaultdict(lambda: asyncio.Semaphore(10**6 if "OPEN_GATES" in os.environ else 0))
attempts, offers = Counter(), {}


@control.post("/scripts")
def add_scripts(new: dict):
    scripts.update(new)


@control.post("/release")
async def release(gate: dict):
    gates[gate["name"]].release()


@control.get("/effects")
def list_effects():
    return effects


@control.get("/requests")
def list_requests(script: str):
    return [request for request in requests if request["script"] == script]


@control.get("/tools")
def list_tools(script: str):
    """The tools that the model was last offered, by name."""
    return {tool["function"]["name"]: tool["function"] for tool in offers[script] if "function" in tool}


@control.get("/tokens")
def count_tokens():
    return sum(tokens)


def script_in(messages):
    """The name of the script that this run's prompt holds."""
    prompts = [m.get_content_string() for m in messages if m.role == "user" and not m.from_history]
    return next((name for prompt in prompts for name in re.findall(r"play-\w+", prompt) if name in scripts), None)


@dataclass
class GatedModel(ScriptedModel):
    """A reply with `first` plays that in its place on every other call. `⏸` in a text waits for `release`."""

    def _pieces(self, messages, assistant_message):
        name = script_in(messages)
        # A reasoning model's thoughts are passed on as a message, which is no reply of this model's.
        own = [m for m in messages if not m.get_content_string().startswith("<thinking>")]
        model = ScriptedModel(id=self.id, script=lambda scene: self.reply(name, scene))
        seen = [{"role": m.role, "text": m.get_content_string()} for m in messages]
        requests.append({"script": name, "model": self.id, "messages": seen})
        return model._pieces(own, assistant_message)

    def reply(self, name, scene):
        """`$TASK` and `$LAST_TASK` in an argument stand for the ids of the first and last task created."""
        lines = scripts.get(name, [{"text": "No script."}])
        line = dict(lines[min(scene.replies_given, len(lines) - 1)])
        if first := line.pop("first", None):
            attempts[name, scene.replies_given] += 1
            line = first if attempts[name, scene.replies_given] % 2 else line
        reply = Reply(**{"seconds_per_word": 0.002, **line})
        task_ids = re.findall(r"\[(\w+)\]", "".join(scene.tool_results)) or [""]
        calls = json.dumps(reply.calls).replace("$TASK", task_ids[0]).replace("$LAST_TASK", task_ids[-1])
        return replace(reply, calls=json.loads(calls))

    async def ainvoke_stream(self, messages, assistant_message, **more):
        offers[script_in(messages)] = more.get("tools") or []
        async for piece in super().ainvoke_stream(messages, assistant_message):
            if "⏸" in (piece.content or ""):
                await gates[script_in(messages)].acquire()
            else:
                tokens.append(piece.response_usage.total_tokens if piece.response_usage else 0)
                yield piece


@dataclass
class DeepSeek(ScriptedModel):
    """Agno knows a reasoning model by the name of its class and by its id."""

    id: str = "reasoner"

    def _pieces(self, messages, assistant_message):
        reply = Reply(reasoning="Weighing it all first.", text="Ready.", seconds_per_word=0.002)
        return ScriptedModel(script=lambda _: reply)._pieces(messages, assistant_message)
