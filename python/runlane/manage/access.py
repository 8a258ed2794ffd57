"""Who may call the management API."""

import hmac
from urllib.parse import urlsplit

from agno.os import AgentOS
from agno.os.auth import get_effective_auth_mode
from agno.os.middleware.user_scope import caller_is_admin
from fastapi import FastAPI, HTTPException, Request

TOKEN_HEADER = "runlane-token"


def auth_mode(agent_os: AgentOS, api: FastAPI) -> str:
    return get_effective_auth_mode(agent_os.settings, bool(agent_os.authorization), api)


def check_access(agent_os: AgentOS, request: Request, token: str) -> None:
    """`token` stands in for a key where the AgentOS has none: behind a proxy, every visitor looks local."""
    match auth_mode(agent_os, request.app):
        case "security_key":
            check_key(request, agent_os.settings.os_security_key or "")
        case "jwt":
            check_admin(request)
            # A page of another site cannot add a token, but its requests carry the user's cookies.
            if "authorization" not in request.headers:
                check_origin(request)
        case _:
            check_token(request, token)


def check_key(request: Request, key: str) -> None:
    # AgentOS also lets the tokens of service accounts through.
    token = request.headers.get("authorization", "").partition(" ")[2].strip()
    if not hmac.compare_digest(token.encode(), key.encode()):
        raise HTTPException(401, "Managing needs the AgentOS's security key.")


def check_admin(request: Request) -> None:
    if not getattr(request.state, "authenticated", False):
        raise HTTPException(401, "Managing needs a valid token with the admin scope.")
    if not caller_is_admin(request):
        scope = getattr(request.state, "admin_scope", None) or "agent_os:admin"
        raise HTTPException(403, f"Managing needs a token with the scope {scope}.")


def check_token(request: Request, token: str) -> None:
    given = request.headers.get(TOKEN_HEADER, "")
    if not hmac.compare_digest(given.encode(), token.encode()):
        cause = "That token is not this server's." if given else "This AgentOS has no key."
        sentence = f"{cause} Managing needs the token that the server printed when it started."
        # Not 401, which a client takes for a refusal by AgentOS itself.
        raise HTTPException(403, [{"loc": ["header", TOKEN_HEADER], "msg": sentence}])


def check_origin(request: Request) -> None:
    page = request.headers.get("origin")
    if page is None or page.partition("://")[2] == request.headers.get("host"):
        return
    # AgentOS allows Agno's own sites without the operator having chosen them.
    if f".{host_of(page)}".endswith(".agno.com"):
        raise HTTPException(403, "Managing from Agno's sites needs a token in the Authorization header.")
    if not request.app.state.cors_origin_policy.allows(page):
        raise HTTPException(403, "Managing from this page needs its origin in the AgentOS's cors_allowed_origins.")


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
