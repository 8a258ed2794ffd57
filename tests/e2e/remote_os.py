"""python remote_os.py PORT DB: an AgentOS that offers its agent Scout over A2A."""

import sys

import lab
import uvicorn
from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.os import AgentOS
from lab_model import script_in
from runlane.demo.model import Reply, ScriptedModel
from starlette.applications import Starlette
from starlette.routing import Mount
from witness import Witness


class Recalling(lab.GatedModel):
    """Without a script, it answers with every prompt of its session."""

    def _pieces(self, messages, assistant_message):
        prompts = [message.get_content_string() for message in messages if message.role == "user"]
        if script_in(messages):
            return super()._pieces(messages, assistant_message)
        reply = Reply(f"Scout heard: {' | '.join(prompts)}", seconds_per_word=0.002)
        return ScriptedModel(script=lambda _: reply)._pieces(messages, assistant_message)


if __name__ == "__main__":
    port, db_file = sys.argv[1:]
    scout = Agent(
        id="scout",
        name="Scout",
        description="Looks things up from afar.",
        model=Recalling(),
        tools=[lab.echo],
        add_history_to_context=True,
        telemetry=False,
    )
    api = AgentOS(agents=[scout], db=SqliteDb(db_file=db_file), a2a_interface=True, telemetry=False).get_app()
    routes = [Mount("/lab", lab.control), Mount("/", api)]
    app = Starlette(routes=routes, lifespan=lambda _: api.router.lifespan_context(api))
    uvicorn.run(Witness(app), host="127.0.0.1", port=int(port), log_level="critical")
