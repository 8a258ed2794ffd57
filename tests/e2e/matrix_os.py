"""python matrix_os.py PORT DB ORIGIN...: each kind of entity under each setting, as `KIND-SETTING`."""

import lab
from agno.agent import Agent
from agno.os import AgentOS
from agno.team import Team
from agno.team.mode import TeamMode
from agno.workflow import Step, Workflow, WorkflowAgent
from lab_model import DeepSeek, GatedModel

SETTINGS = {
    "plain": dict,
    "reasoning": lambda: {"reasoning_model": DeepSeek()},
    "no-tool-messages": lambda: {"store_tool_messages": False},
    "history": lambda: {"add_history_to_context": True, "store_history_messages": True},
    # The user id is a run option.
    "user": dict,
    "retries": lambda: {"retries": 1, "delay_between_retries": 0},
    "fallback": lambda: {"fallback_models": [GatedModel(id="backup")]},
    "post-hook": lambda: {"post_hooks": [lab.redact]},
}


def build(db, origins):
    entities = {"agents": [], "teams": [], "workflows": []}
    for setting in SETTINGS:
        for kind, made in entities_with(setting, db).items():
            entities[kind] += made
    return AgentOS(db=db, **entities, cors_allowed_origins=origins, telemetry=False)


def entities_with(setting, db):
    def basics(name):
        return {"id": name.lower(), "name": name, "model": GatedModel(), "telemetry": False, **SETTINGS[setting]()}

    def top(kind):
        return {"id": f"{kind}-{setting}", "name": kind.title(), "db": db, "telemetry": False}

    def agent(name, /, **more):
        return Agent(**basics(name) | more, tools=[lab.echo, lab.delete_file])

    def team(kind, mode, *members):
        return Team(**basics(kind) | top(kind), mode=TeamMode(mode), members=list(members))

    def workflow(kind, **more):
        return Workflow(**top(kind), steps=[Step(name="Draft", agent=agent("Alpha")), lab.step("report")], **more)

    modes = ["coordinate", "route", "broadcast", "tasks"]
    squad = Team(**basics("Squad"), members=[agent("Alpha")])
    return {
        "agents": [agent("Agent", **top("agent"))],
        "teams": [*(team(mode, mode, agent("Alpha")) for mode in modes), team("nested", "coordinate", squad)],
        "workflows": [workflow("workflow"), workflow("led", agent=WorkflowAgent(model=GatedModel()))],
    }


if __name__ == "__main__":
    lab.serve(build)
