"""The demo's MCP server, on stdio."""

import json
import time

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError

server = FastMCP("tracker")
ISSUES = [
    {"key": "SHOP-211", "title": "Refresh token can race with logout", "milestone": "2.4", "severity": "minor"},
    {"key": "SHOP-214", "title": "Typo on the invoice footer", "milestone": "2.4", "severity": "minor"},
    {"key": "SHOP-230", "title": "Support gift cards", "milestone": "2.5", "severity": "feature"},
]


@server.tool
def list_issues(milestone: str) -> str:
    """List the open issues of a milestone."""
    time.sleep(0.4)
    return json.dumps([issue for issue in ISSUES if issue["milestone"] == milestone])


@server.tool
def get_coverage(branch: str) -> str:
    """Fetch the test coverage of a branch."""
    time.sleep(0.8)
    raise ToolError(f"No coverage report was uploaded for {branch}")


if __name__ == "__main__":
    server.run(show_banner=False, log_level="CRITICAL")
