"""An added MCP server's tools, in the form that Agno's registry holds."""

import uuid
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from agno.run import RunContext
from agno.tools import Function, Toolkit
from agno.utils.mcp import get_entrypoint_for_tool
from mcp import types

from runlane.manage.records import Tool
from runlane.manage.tool_names import marked_name, plain_name

# Takes the caller, the tool's own name and its arguments.
Call = Callable[[str, str, dict[str, Any]], Awaitable[types.CallToolResult]]


class AddedMCPTools(Toolkit):
    """Built from the stored list of tools, so that it needs no connection until a call.

    Clients know an MCP server in the registry by a class name that ends in MCPTools.
    """

    def __init__(self, name: str, tools: Mapping[str, Tool], call: Call) -> None:
        """`tools` are by the name that a model sees."""
        super().__init__(name=name)
        # A stored agent keeps its tool when a clash of names begins or ends.
        self.renamed_tools = {}
        for shown, tool in tools.items():
            self.functions[shown] = Function(
                name=shown,
                description=tool.description,
                parameters=tool.parameters,
                entrypoint=entrypoint(tool, call),
                skip_entrypoint_processing=True,
            )
            for other in {plain_name(name, tool.name), marked_name(name, tool.name)} - {shown}:
                self.renamed_tools[other] = shown


def entrypoint(tool: Tool, call: Call) -> Callable[..., Awaitable[Any]]:
    described = types.Tool(name=tool.name, input_schema=tool.parameters)

    # Agno fills in a parameter of this name.
    async def call_tool(_agno_run_context: RunContext | None = None, **arguments: Any) -> Any:
        # Agno converts the result, but would report a failure to connect as a call that went well.
        answered: Any = Answered(await call(caller_of(_agno_run_context), tool.name, arguments))
        return await get_entrypoint_for_tool(described, answered)()

    return call_tool


def caller_of(run: RunContext | None) -> str:
    """Who shares a session with the server: a user, or a chat that has none."""
    if run is None:
        return f"call {uuid.uuid4()}"
    return f"user {run.user_id}" if run.user_id else f"chat {run.session_id}"


@dataclass
class Answered:
    """A session whose one call has been made."""

    result: types.CallToolResult

    async def ping(self) -> None:
        pass

    async def call_tool(self, *_: object) -> types.CallToolResult:
        return self.result
