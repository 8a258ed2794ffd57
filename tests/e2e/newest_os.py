"""python newest_os.py PORT DB ORIGIN...: what only Agno 3.3 has. With `mcp`, the MCP server that it starts."""

import shlex
import sys

from fastmcp import Context, FastMCP
from mcp import types

concierge = FastMCP("concierge")
TABLE = {
    "type": "object",
    "properties": {"guests": {"type": "integer"}, "wish": {"type": "string"}},
    "required": ["guests"],
}


def asking(params):
    return types.InputRequiredResult(input_requests={"question": types.ElicitRequest(params=params)})


@concierge.tool
def book_table(context: Context) -> str | types.InputRequiredResult:
    if not context.input_responses:
        return asking(types.ElicitRequestFormParams(message="For how many?", requested_schema=TABLE))
    answer = context.input_responses["question"]
    return f"booking: {answer.action} {answer.content}"


@concierge.tool
def sign_in(context: Context) -> str | types.InputRequiredResult:
    if not context.input_responses:
        return asking(types.ElicitRequestURLParams(message="Sign in first", url="https://other.example/in"))
    return f"sign-in: {context.input_responses['question'].action}"


def build(db, origins):
    # Imported here, since the MCP server must start quickly.
    from agno.agent import Agent
    from agno.compaction import Compaction
    from agno.os import AgentOS
    from agno.tools import report_tool_progress
    from agno.tools.mcp import MCPTools
    from lab_model import GatedModel, gates

    async def cook(gate: str):
        report_tool_progress("working", "On the stove", {"progress": 1, "total": 4})
        await gates[gate].acquire()
        return "cooked"

    def agent(name, **more):
        return Agent(id=name.lower(), name=name, model=GatedModel(), db=db, telemetry=False, **more)

    tools = MCPTools(command=shlex.join([sys.executable, __file__, "mcp"]), name="concierge", pause_on_elicitation=True)
    compaction = Compaction(model=GatedModel(), compact_at_tokens=300, uncompacted_runs=1)
    agents = [
        agent("Host", tools=[tools, cook]),
        agent("Brief", add_history_to_context=True, compaction=compaction),
    ]
    return AgentOS(db=db, agents=agents, cors_allowed_origins=origins, telemetry=False)


if __name__ == "__main__":
    if sys.argv[1] == "mcp":
        concierge.run(show_banner=False, log_level="CRITICAL")
    else:
        import lab

        lab.serve(build)
