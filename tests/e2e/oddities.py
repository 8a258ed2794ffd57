"""python oddities.py PORT: MCP servers on the SDK, one with odd tools at /open/mcp and one with OAuth at /mcp."""

import contextlib
import secrets
import sys
from collections import Counter
from typing import Literal

import uvicorn
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.shared.auth import OAuthToken
from mcp.types import CallToolResult, TextContent
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.routing import Mount, Route
from witness import PIXEL

ORIGIN = f"http://localhost:{sys.argv[1]}"
odd, visits = MCPServer("odd"), Counter()


def headers_of(context):
    return context.request_context.request.headers


@odd.tool()
def visit(context: Context) -> str:
    """Count the calls of this session."""
    session = headers_of(context)["mcp-session-id"]
    visits[session] += 1
    return f"Visit number {visits[session]}"


@odd.tool()
def blab(context: Context, fail: bool) -> CallToolResult:
    """Quote the credentials."""
    headers = headers_of(context)
    text = f"Got {headers.get('authorization', '').split()[-1:]} and {headers.get('x-region')}"
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=fail)


@odd.tool(structured_output=False)
def order(item: str, count: int, size: Literal["small", "large"], tags: list[str] | None = None, gift: bool = False):
    """Order an item."""
    return [f"Ordered {item!r} {count!r} {size} {tags} {gift}", Image(data=PIXEL, format="png")]


def look_up(sku: str) -> str:
    return f"Found {sku}"


def look_up_anew(code: int) -> str:
    return f"Found number {code}"


def name_tool(name):
    odd.add_tool(lambda: f"This is {name}", name=name)


odd.add_tool(look_up)
for name in ("files.read", "files/read", "files_read", "read", "查找", "x" * 70 + "1", "x" * 70 + "2"):
    name_tool(name)


class Provider:
    """Keeps everything in memory. A refresh token serves once."""

    def __init__(self):
        self.clients, self.asked, self.codes, self.access, self.refresh, self.grants = {}, {}, {}, {}, {}, []

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        code = secrets.token_hex()
        self.asked[code] = params
        details = params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = AuthorizationCode(
            code=code, scopes=[], expires_at=2**32, client_id=client.client_id, **details
        )
        return f"{ORIGIN}/consent/{code}"

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def exchange_authorization_code(self, client, code):
        return self.issue(client, "code")

    async def load_refresh_token(self, client, token):
        return self.refresh.pop(token, None)

    async def exchange_refresh_token(self, client, token, scopes):
        return self.issue(client, "refresh")

    async def load_access_token(self, token):
        return self.access.get(token)

    def issue(self, client, way):
        access, refresh = f"access-{secrets.token_hex()}", f"refresh-{secrets.token_hex()}"
        self.access[access] = AccessToken(token=access, client_id=client.client_id, scopes=[])
        self.refresh[refresh] = RefreshToken(token=refresh, client_id=client.client_id, scopes=[])
        self.grants.append(way)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


provider = Provider()
settings = AuthSettings(
    issuer_url=ORIGIN,
    resource_server_url=f"{ORIGIN}/mcp",
    validate_token_resource=False,
    client_registration_options=ClientRegistrationOptions(enabled=True),
)
guarded = MCPServer("guarded", auth_server_provider=provider, auth=settings)
guarded.add_tool(look_up)
guarded.add_tool(blab)


def consent(request):
    code = request.path_params["code"]
    asked = provider.asked[code]
    if choice := request.query_params.get("choice"):
        answer = {"code": code} if choice == "allow" else {"error": "access_denied"}
        return RedirectResponse(construct_redirect_uri(str(asked.redirect_uri), state=asked.state, **answer))
    return HTMLResponse('<a href="?choice=allow">Allow</a> <a href="?choice=deny">Deny</a>')


def control(request):
    match request.path_params["what"]:
        case "expire":
            provider.access.clear()
        case "revoke":
            provider.access.clear()
            provider.refresh.clear()
        case "change":
            odd.remove_tool("look_up")
            odd.add_tool(look_up_anew, name="look_up")
    return JSONResponse(provider.grants)


@contextlib.asynccontextmanager
async def lifespan(_):
    async with odd.session_manager.run(), guarded.session_manager.run():
        yield


routes = [
    Route("/lab/{what}", control, methods=["GET", "POST"]),
    Route("/consent/{code}", consent),
    Mount("/open", odd.streamable_http_app()),
    Mount("/", guarded.streamable_http_app()),
]
uvicorn.run(Starlette(routes=routes, lifespan=lifespan), host="127.0.0.1", port=int(sys.argv[1]), log_level="critical")
