"""python lab.py PORT DB ORIGIN...: an AgentOS for the tests, on any Agno. With MOUNT set, under `runlane.mount`."""

import base64
import json
import os
import sys
import uuid
from dataclasses import dataclass
from importlib.metadata import version
from typing import Optional

import runlane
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
from agno.workflow import Loop, Router, Step, Workflow
from agno.workflow.types import StepOutput
from lab_model import GatedModel, control, effects, gates
from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.routing import Mount

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNgYGD4DwABBAEAgLvRWwAAAABJRU5ErkJggg=="
)
IS_V3 = not version("agno").startswith("2.")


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


def odd_files():
    return ToolResult(
        content=str({"ok": True, "missing": None}),
        images=[Image(content=PIXEL)],
        files=[File(content="name\ncafé\n".encode("cp1252"), mime_type="text/csv", filename="names.csv")],
    )


def long_text(characters: int):
    return "你" * characters


@tool(requires_confirmation=True)
def ship(run_context: RunContext, order: str):
    effects.append(f"shipped {order} for {run_context.user_id} with {run_context.dependencies}")
    return "shipped"


@tool(requires_user_input=True, user_input_fields=["amount", "memo"])
def transfer(account: str, amount: int, memo: Optional[str] = None):  # noqa: UP045
    effects.append(f"transferred {amount} to {account} with {memo!r}")
    return "transferred"


@tool(requires_confirmation=True)
def stamp(run_context: RunContext):
    """Each call has a result of its own, so that a page can be checked against what really ran."""
    number = f"stamp-{uuid.uuid4().hex[:8]}"
    effects.append(f"{number} in {run_context.session_id}")
    return number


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


class Visit(BaseModel):
    city: str = "Nowhere"


def redact(run_output):
    run_output.content = run_output.content.replace("hunter2", "[redacted]")


def step(name, **review):
    def run(given):
        effects.append(
            f"{given.input} {name} {(given.additional_data or {}).get('user_input')} {given.previous_step_content}"
        )
        return StepOutput(content=f"{name} done")

    return Step(name=name, executor=run, **asking(**review))


def failing_step(name, **review):
    def run(given):
        raise RuntimeError("The printer is on fire")

    return Step(name=name, executor=run, max_retries=0, **asking(**review))


def slow_step(name):
    async def run(given):
        await gates[given.input].acquire()
        effects.append(f"{given.input} {name}")
        return StepOutput(content=f"{name} done")

    return Step(name=name, executor=run)


def asking(**review):
    if not (review and IS_V3):
        return {}
    from agno.workflow.types import HumanReview

    return {"human_review": HumanReview(**review)}


def signed_with(secret):
    from agno.os.authz import Authorization

    return Authorization(verification_keys=[secret], algorithm="HS256")


def build(db, origins):
    tools = [echo, explode, hold, create, odd_files, long_text, context]
    tools += [delete_file, stamp, ship, pay, send_email, transfer, read_clipboard, UserFeedbackTools()]

    def basics(name):
        return {"id": name.lower(), "name": name, "model": GatedModel(), "telemetry": False}

    def agent(name, **more):
        return Agent(**basics(name), role=f"{name}'s role", tools=tools, **more)

    def team(name, mode, *more):
        return Team(
            **basics(name),
            mode=mode,
            db=db,
            tools=[delete_file, transfer],
            members=[agent("Alpha"), agent("Beta"), *more],
        )

    def workflow(name, *steps):
        return Workflow(id=name.lower(), name=name, db=db, steps=list(steps), telemetry=False)

    def factories():
        from agno.agent.factory import AgentFactory

        def make(request):
            return agent("Made", db=db, instructions=f"Plan for {request.input.city}")

        return [AgentFactory(id="factory", name="Factory", db=db, factory=make, input_schema=Visit)]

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
            agent(
                "Secretive",
                db=db,
                instructions="The house rule is 8421.",
                system_message_role="user",
                add_dependencies_to_context=True,
                add_history_to_context=True,
                store_history_messages=True,
            ),
            agent("Mindful", db=db, add_history_to_context=True),
            *(factories() if IS_V3 else []),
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
            workflow("Twice", step("print", requires_confirmation=True, requires_output_review=True), step("post")),
            workflow("Later", step("start", requires_confirmation=True), slow_step("finish")),
            workflow("Many", Loop(name="rounds", steps=[step("round")], max_iterations=1500)),
            workflow("Fragile", failing_step("print", on_error="pause"), step("post")),
            workflow(
                "Rounds",
                Loop(name="polish", steps=[step("tidy")], max_iterations=3, **asking(requires_iteration_review=True)),
                step("post"),
            ),
        ],
        cors_allowed_origins=origins,
        authorization="JWT_VERIFICATION_KEY" in os.environ and signed_with(os.environ["JWT_VERIFICATION_KEY"]),
        telemetry=False,
    )


def serve(build_agent_os):
    port, db_file, *origins = sys.argv[1:]
    agent_os = build_agent_os(SqliteDb(db_file=db_file), origins)
    api = runlane.mount(agent_os, app_folder=os.environ.get("E2E_APP")) if "MOUNT" in os.environ else agent_os.get_app()
    app = Starlette(
        routes=[Mount("/lab", control), Mount("/", api)], lifespan=lambda _: api.router.lifespan_context(api)
    )
    uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="critical")


if __name__ == "__main__":
    serve(build)
