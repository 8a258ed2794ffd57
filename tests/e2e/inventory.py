"""python inventory.py http PORT, or stdio FOLDER: a real MCP server for the tests."""

import asyncio
import json
import os
import sys
from pathlib import Path

import uvicorn
from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from witness import Witness

server = FastMCP("inventory")


@server.tool
def count_stock(item: str) -> str:
    """Count how many of an item are in stock."""
    return json.dumps({"item": item, "count": 42})


@server.tool
def reserve_stock(item: str) -> str:
    """Reserve an item. Always fails."""
    raise ToolError(f"{item} is sold out")


@server.tool
async def await_delivery() -> str:
    """Wait for a delivery that never comes."""
    await asyncio.Event().wait()


@server.tool
def name_session(context: Context) -> str:
    """Give the id of the MCP session."""
    return context.session_id


if __name__ == "__main__":
    transport, place = sys.argv[1:3]
    if transport == "http":
        uvicorn.run(Witness(server.http_app()), host="127.0.0.1", port=int(place), log_level="critical")
    elif not Path(place, "stdio.broken").exists():
        Path(place, "stdio.pid").write_text(str(os.getpid()))
        server.run(show_banner=False, log_level="CRITICAL")
