"""An added MCP server's tools, in the form that Agno's registry holds."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from agno.tools import Function, Toolkit
from agno.utils.mcp import get_entrypoint_for_tool
from mcp import types

from runlane.manage.records import Tool

Call = Callable[[str, dict[str, Any]], Awaitable[types.CallToolResult]]


def prefixed(server_name: str, tools: list[Tool]) -> list[Tool]:
    """Events name a tool but not its server, and two servers may both have a `search`."""
    return [tool.model_copy(update={"name": f"{server_name}_{tool.name}"}) for tool in tools]


class AddedMCPTools(Toolkit):
    """Built from the stored list of tools, so that it needs no connection until a call.

    Clients know an MCP server in the registry by a class name that ends in MCPTools.
    """

    def __init__(self, name: str, tools: list[Tool], call: Call) -> None:
        super().__init__(name=name)
        for tool, shown in zip(tools, prefixed(name, tools), strict=True):
            self.functions[shown.name] = Function(
                **shown.model_dump(), entrypoint=entrypoint(tool, call), skip_entrypoint_processing=True
            )


def entrypoint(tool: Tool, call: Call) -> Callable[..., Awaitable[Any]]:
    described = types.Tool(name=tool.name, input_schema=tool.parameters)

    async def call_tool(**arguments: Any) -> Any:
        # Agno converts the result, but would report a failure to connect as a call that went well.
        answered: Any = Answered(await call(tool.name, arguments))
        return await get_entrypoint_for_tool(described, answered)()

    return call_tool


@dataclass
class Answered:
    """A session whose one call has been made."""

    result: types.CallToolResult

    async def ping(self) -> None:
        pass

    async def call_tool(self, *_: object) -> types.CallToolResult:
        return self.result
