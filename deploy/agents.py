"""What the replicas run. Put your own agents here."""

import os

from agno.agent import Agent
from agno.models.openai.like import OpenAILike
from agno.tools import tool


@tool(requires_confirmation=True)
def write_to_log(line: str) -> str:
    """Write a line to the server's log."""
    print(f"Approved: {line}", flush=True)
    return "Written."


model = OpenAILike(
    id=os.environ["MODEL"],
    base_url=os.environ.get("MODEL_URL"),
    api_key=os.environ.get("OPENAI_API_KEY", "none"),
)
assistant = Agent(
    id="assistant",
    name="Assistant",
    model=model,
    tools=[write_to_log],
    add_history_to_context=True,
    markdown=True,
    telemetry=False,
)
