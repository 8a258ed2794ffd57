"""python managed_os.py SETTINGS: an AgentOS behind `runlane.mount`. `Managed` writes the settings, as JSON."""

import json
import shlex
import sys
from pathlib import Path

import lab
import runlane
import uvicorn
from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.os import AgentOS
from agno.registry import Registry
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


def build(settings):
    model = lab.GatedModel()
    command = [sys.executable, str(Path(__file__).with_name("inventory.py")), "stdio", settings["folder"]]
    stdio = [MCPTools(shlex.join(command), name="depot", timeout_seconds=60)] if settings["stdio"] else []

    def agent(name, *tools):
        return Agent(id=name.lower(), name=name, model=model, tools=list(tools), telemetry=False)

    return AgentOS(
        id="managed",
        db=open_db(settings["db_url"]),
        agents=[agent("Solo", lab.echo, *stdio)],
        teams=[Team(id="crew", name="Crew", model=model, members=[agent("Alpha", lab.echo)], telemetry=False)],
        registry=Registry(models=[model], tools=[lab.echo, lab.delete_file, CalculatorTools()]),
        cors_allowed_origins=settings["origins"] or None,
        telemetry=False,
    )


if __name__ == "__main__":
    settings = json.loads(sys.argv[1])
    site = runlane.mount(
        build(settings),
        manage=settings["manage"],
        auth_env=["SCOUT_TOKEN", "UNSET_TOKEN"],
        app_folder=settings["app_folder"],
    )
    prefix = settings["prefix"]
    routes = [Mount(f"{prefix}/lab", lab.control), Mount(prefix, site)]
    app = Starlette(routes=routes, lifespan=site.router.lifespan_context)
    uvicorn.run(app, host="127.0.0.1", port=settings["port"], log_level="warning")
