"""python managed_os.py SETTINGS: an AgentOS behind `runlane.mount`. `Managed` writes the settings, as JSON."""

import json
import shlex
import sys
from pathlib import Path
from typing import Literal

import lab
import lab_model
import runlane
import uvicorn
from agno.agent import Agent
from agno.approval import approval
from agno.db.sqlite import SqliteDb
from agno.knowledge import Knowledge
from agno.memory import MemoryManager
from agno.os import AgentOS
from agno.os.config import AgentOSConfig, Manifest
from agno.registry import Registry
from agno.run import RunContext
from agno.team import Team
from agno.tools.calculator import CalculatorTools
from agno.tools.mcp import MCPTools
from starlette.applications import Starlette
from starlette.routing import Mount


def open_db(url):
    if url.startswith("postgresql"):
        from agno.db.postgres import PostgresDb

        return PostgresDb(id="managed", db_url=url)
    return SqliteDb(id="managed", db_url=url)


@approval
def refund(order: str):
    """Refund an order."""
    lab_model.effects.append(f"refunded {order}")
    return "Refunded"


def archive(name: str):
    """Archive a record."""
    lab_model.effects.append(f"archived {name}")
    return "Archived"


def tally(run_context: RunContext, counts: list[int], unit: Literal["kg", "lb"] = "kg"):
    """Add up weights."""
    return f"{sum(counts)} {unit}"


def build(settings):
    model, db = lab.GatedModel(), open_db(settings["db_url"])
    command = [sys.executable, str(Path(__file__).with_name("inventory.py")), "stdio", settings["folder"]]
    stdio = [MCPTools(shlex.join(command), name="depot", timeout_seconds=60)] if settings.get("stdio", True) else []
    handbook = Knowledge(name="Handbook", contents_db=db)
    # A safeguard that the operator adds later.
    later = approval(archive) if Path(settings["folder"], "stricter").exists() else archive
    tools = [lab.echo, lab.delete_file, lab.pay, refund, later, tally, CalculatorTools()]
    declared = {}
    exec(settings.get("declaration", "registry = None"), declared)

    def agent(name, *tools, **more):
        return Agent(id=name.lower(), name=name, model=model, tools=list(tools), telemetry=False, **more)

    sage = agent(
        "Sage",
        *(lab.pay, {"type": "web_search"}),
        instructions="Cite the handbook",
        knowledge=handbook,
        memory_manager=MemoryManager(id="notes", model=model, db=db),
        output_schema=lab.Trip,
    )
    manifest = Manifest(description="Knows the handbook.", labels=["support"])
    return AgentOS(
        id="managed",
        db=db,
        agents=[agent("Solo", lab.echo, *stdio), sage],
        teams=[Team(id="crew", name="Crew", model=model, members=[agent("Alpha", lab.echo)], telemetry=False)],
        registry=declared["registry"] or Registry(models=[model], tools=tools, knowledge=[handbook]),
        config=AgentOSConfig(manifest={"sage": manifest}),
        cors_allowed_origins=settings["origins"] or None,
        telemetry=False,
    )


if __name__ == "__main__":
    settings = json.loads(sys.argv[1])
    options = {"auth_env": ["SCOUT_TOKEN", "UNSET_TOKEN"], "app_folder": settings["app_folder"]}
    if settings.get("mount", True):
        site = runlane.mount(build(settings), manage=settings.get("manage", True), **options)
    else:
        site = build(settings).get_app()
    prefix = settings["prefix"]
    routes = [Mount(f"{prefix}/lab", lab.control), Mount(prefix, site)]
    app = Starlette(routes=routes, lifespan=lambda _: site.router.lifespan_context(site))
    uvicorn.run(app, host="127.0.0.1", port=settings["port"], log_level="warning")
