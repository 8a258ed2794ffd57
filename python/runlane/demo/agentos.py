"""The demo's agents and teams, as an AgentOS."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.models.base import Model
from agno.models.openai.like import OpenAILike
from agno.os import AgentOS
from agno.os.config import AgentOSConfig, ChatConfig
from agno.registry import Registry
from agno.team import Team
from agno.tools.mcp import MCPTools
from agno.tools.user_feedback import UserFeedbackTools

from runlane.demo import tools, tour
from runlane.demo.improviser import DemoModel
from runlane.demo.workflow import weekly_report


def build_demo(data: Path, model_id: str | None = None, model_url: str | None = None) -> AgentOS:
    """With `model_id`, a real OpenAI-compatible model takes the place of the script."""
    db = SqliteDb(id="demo", db_file=str(data / "demo.db"))
    tracker = MCPTools(command=shlex.join([sys.executable, "-m", "runlane.demo.tracker"]), name="tracker")

    def model(entity_id: str | None = None) -> Model:
        if model_id is None:
            return DemoModel(script=tour.SCRIPTS[entity_id]) if entity_id else DemoModel(improvises=True)
        return OpenAILike(id=model_id, base_url=model_url, api_key=os.environ.get("OPENAI_API_KEY", "none"))

    def basics(name: str) -> dict[str, Any]:
        entity_id = name.lower().replace(" ", "-")
        return {"id": entity_id, "name": name, "model": model(entity_id), "markdown": True, "telemetry": False}

    def agent(name: str, role: str, *own_tools: Any, **more: Any) -> Agent:
        return Agent(**basics(name), role=role, tools=list(own_tools), **more)

    remembers: dict[str, Any] = {"db": db, "add_history_to_context": True}
    analyst = agent(
        "Analyst",
        "Answers from the shop's data",
        *(tools.describe_table, tools.run_sql, tools.draw_chart),
        description="Reasons about a tea shop's orders, queries them with SQL and draws charts.",
        **remembers,
    )
    operator = agent(
        "Operator",
        "Asks before it acts",
        *(tools.deploy, tools.announce, tools.check_orders, UserFeedbackTools()),
        description="Asks for your approval and your input, and takes on slow work.",
        **remembers,
    )
    security = Team(
        **basics("Security"),
        role="Checks secrets and licences",
        members=[agent("Secrets", "Looks for leaked keys"), agent("Licences", "Checks the licences of dependencies")],
    )
    crew = Team(
        **basics("Release crew"),
        description="Checks a release from three sides at once. One member is a team of its own, and two checks fail.",
        instructions="Ask all members at once. Say what they agree on, where they differ, what failed, and what to do.",
        members=[
            agent("Reviewer", "Weighs the open issues", tracker),
            agent("Tester", "Runs the checks", tools.check_orders, tracker),
            security,
        ],
        **remembers,
    )
    report = weekly_report(
        db, agent("Researcher", "Finds the best seller", tools.run_sql), agent("Writer", "Drafts a report")
    )
    return AgentOS(
        id="runlane-demo",
        name="Runlane demo",
        db=db,
        agents=[analyst, operator],
        teams=[crew],
        workflows=[report],
        # AgentOS adds the tools of the agents above.
        registry=Registry(models=[model()], dbs=[db]),
        config=AgentOSConfig(chat=ChatConfig(quick_prompts=tour.PROMPTS)),
        telemetry=False,
    )
