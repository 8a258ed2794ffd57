"""python lab.py PORT DB ORIGIN...: an AgentOS for the tests, on Agno 3 or Agno 2."""

import asyncio
import base64
import json
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from importlib.metadata import version

import uvicorn
from agno.agent import Agent
from agno.approval import approval
from agno.db.sqlite import SqliteDb
from agno.media import Audio, File, Image
from agno.os import AgentOS
from agno.run import RunContext
from agno.run.agent import CustomEvent
from agno.team import Team
from agno.team.mode import TeamMode
from agno.tools import tool
from agno.tools.function import ToolResult
from agno.tools.user_feedback import UserFeedbackTools
from agno.workflow import Router, Step, Workflow
from agno.workflow.types import StepOutput
from fastapi import FastAPI
from pydantic import BaseModel
from runlane.demo.model import Reply, ScriptedModel, by_keyword
from starlette.applications import Starlette
from starlette.routing import Mount

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNgYGD4DwABBAEAgLvRWwAAAABJRU5ErkJggg=="
)
IS_V3 = not version("agno").startswith("2.")
control = FastAPI()
scripts, effects, gates = {}, [], defaultdict(lambda: asyncio.Semaphore(0))


@control.post("/scripts")
def add_scripts(new: dict):
    scripts.update(
        {name: [Reply(**{"seconds_per_word": 0.002, **one}) for one in replies] for name, replies in new.items()}
    )


@control.post("/release")
async def release(gate: dict):
    gates[gate["name"]].release()


@control.get("/effects")
def list_effects():
    return effects


def next_reply(scene):
    """`$TASK` in an argument stands for the id of the task that was created first."""
    reply = by_keyword(scripts, Reply("No script."))(scene)
    task_id = re.search(r"\[(\w+)\]|$", "".join(scene.tool_results))[1] or ""
    return replace(reply, calls=json.loads(json.dumps(reply.calls).replace("$TASK", task_id)))


class GatedModel(ScriptedModel):
    async def ainvoke_stream(self, messages, assistant_message, **more):
        prompt = next(m.get_content_string() for m in messages if m.role == "user" and not m.from_history)
        async for piece in super().ainvoke_stream(messages, assistant_message):
            if "⏸" in (piece.content or ""):
                await gates[next(name for name in scripts if name in prompt)].acquire()
            else:
                yield piece


@dataclass
class Halfway(CustomEvent):
    percent: int = 50


def echo(text: str | bool | None):
    # Agno turns the arguments "false" and "null" into values.
    return text if isinstance(text, str) else json.dumps(text)


def explode(reason: str):
    raise RuntimeError(reason)


async def hold(gate: str):
    yield Halfway()
    await gates[gate].acquire()


def create():
    return ToolResult(
        content="made",
        images=[Image(content=PIXEL, format="png", mime_type="image/png")],
        audios=[Audio(url="https://other.example/tune.mp3?q=secret", format="mp3")],
        files=[File(content=b"x,y\n1,2\n", mime_type="text/csv", filename="data.csv")],
    )


def context(run_context: RunContext, files=None):
    attached = [f"{file.filename} {file.mime_type}" for file in files or []]
    effects.append(
        f"{run_context.user_id} {run_context.session_state.get('plan')} {run_context.dependencies} {attached}"
    )
    return "noted"


@tool(requires_confirmation=True)
def delete_file(path: str):
    effects.append(f"deleted {path}")
    return f"deleted {path}"


@approval
@tool(requires_confirmation=True)
def pay(invoice: str):
    effects.append(f"paid {invoice}")
    return f"paid {invoice}"


@tool(requires_user_input=True, user_input_fields=["recipient", "copies"])
def send_email(subject: str, recipient: str, copies: int):
    effects.append(f"sent {subject} to {recipient} x{copies!r}")
    return "sent"


@tool(external_execution=True)
def read_clipboard():
    raise AssertionError("the user runs this one")


class Trip(BaseModel):
    city: str
    stops: list[str]


def redact(run_output):
    run_output.content = run_output.content.replace("hunter2", "[redacted]")


def step(name, **review):
    def run(given):
        effects.append(
            f"{given.input} {name} {(given.additional_data or {}).get('user_input')} {given.previous_step_content}"
        )
        return StepOutput(content=f"{name} done")

    return Step(name=name, executor=run, **asking(**review))


def asking(**review):
    if not (review and IS_V3):
        return {}
    from agno.workflow.types import HumanReview

    return {"human_review": HumanReview(**review)}


def signed_with(secret):
    from agno.os.authz import Authorization

    return Authorization(verification_keys=[secret], algorithm="HS256")


def build(db, origins):
    tools = [echo, explode, hold, create, context, delete_file, pay, send_email, read_clipboard, UserFeedbackTools()]

    def basics(name):
        return {"id": name.lower(), "name": name, "model": GatedModel(script=next_reply), "telemetry": False}

    def agent(name, **more):
        return Agent(**basics(name), role=f"{name}'s role", tools=tools, **more)

    def team(name, mode, *more):
        return Team(
            **basics(name), mode=mode, db=db, tools=[delete_file], members=[agent("Alpha"), agent("Beta"), *more]
        )

    def workflow(name, *steps):
        return Workflow(id=name.lower(), name=name, db=db, steps=list(steps), telemetry=False)

    squad = Team(**basics("Squad"), members=[agent("Gamma")])
    tone = [{"name": "tone", "field_type": "str", "required": True}]
    choices = {
        "choices": [step("short"), step("long")],
        **(asking(requires_user_input=True) or {"selector": lambda _: "long"}),
    }
    return AgentOS(
        # Without a database of its own an AgentOS has no approvals, and Bare can have no background runs.
        db=None if "OS_SECURITY_KEY" in os.environ else db,
        agents=[
            agent("Solo", db=db),
            agent("Other", db=db),
            agent("Bare"),
            Agent(**basics("Planner"), db=db, output_schema=Trip),
            Agent(**basics("Typed"), db=db, input_schema=Trip),
            agent("Censor", db=db, post_hooks=[redact]),
        ],
        teams=[
            team("Crew", TeamMode.coordinate, squad),
            team("Desk", TeamMode.route),
            team("Choir", TeamMode.broadcast),
            team("Board", TeamMode.tasks),
            Team(
                **basics("Crowd"),
                mode=TeamMode.coordinate,
                db=db,
                members=[*(agent(f"M{n}") for n in range(1, 9)), squad],
            ),
        ],
        workflows=[
            workflow("Flow", Step(name="Draft", agent=agent("Drafter")), step("report")),
            workflow(
                "Gates",
                step("publish", requires_confirmation=True, confirmation_message="Publish now?"),
                step("announce", requires_user_input=True, user_input_schema=tone),
                Router(name="pick", **choices),
                step("summary", requires_output_review=True),
                step("archive"),
            ),
        ],
        cors_allowed_origins=origins,
        authorization="JWT_VERIFICATION_KEY" in os.environ and signed_with(os.environ["JWT_VERIFICATION_KEY"]),
        telemetry=False,
    )


if __name__ == "__main__":
    port, db_file, *origins = sys.argv[1:]
    api = build(SqliteDb(db_file=db_file), origins).get_app()
    app = Starlette(
        routes=[Mount("/lab", control), Mount("/", api)], lifespan=lambda _: api.router.lifespan_context(api)
    )
    uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="critical")
