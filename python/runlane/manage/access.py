"""Who may call the management API."""

import hmac
from urllib.parse import urlsplit

from agno.os import AgentOS
from agno.os.auth import get_effective_auth_mode
from agno.os.middleware.user_scope import caller_is_admin
from fastapi import HTTPException, Request

from runlane.manage.addresses import is_loopback

PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")
REMEDY = "Set OS_SECURITY_KEY on the AgentOS, or turn on its JWT authorization."


def check_access(agent_os: AgentOS, request: Request) -> None:
    mode = get_effective_auth_mode(agent_os.settings, bool(agent_os.authorization), request.app)
    if mode == "security_key":
        check_key(request, agent_os.settings.os_security_key or "")
    elif mode == "jwt":
        check_admin(request)
    else:
        check_direct_loopback(request)
    # A page of another site cannot add a token, but its requests come from this machine and carry its cookies.
    if mode == "none" or "authorization" not in request.headers:
        check_origin(request)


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


def check_direct_loopback(request: Request) -> None:
    if not request.client or not is_loopback(request.client.host):
        raise HTTPException(403, f"Managing from another machine needs authentication. {REMEDY}")
    if any(name.startswith(PROXY_HEADERS) for name in request.headers):
        raise HTTPException(403, f"Managing through a proxy needs authentication. {REMEDY}")
    # Any site can point a name of its own at this machine.
    if not is_loopback(host_of(f"//{request.headers.get('host', '')}")):
        raise HTTPException(403, f"Managing under a host name other than localhost needs authentication. {REMEDY}")


def check_origin(request: Request) -> None:
    page = request.headers.get("origin")
    if page is None or page.partition("://")[2] == request.headers.get("host"):
        return
    # AgentOS allows Agno's own sites without the operator having chosen them.
    if f".{host_of(page)}".endswith(".agno.com"):
        raise HTTPException(403, f"Managing from Agno's sites needs authentication. {REMEDY}")
    if not request.app.state.cors_origin_policy.allows(page):
        raise HTTPException(403, "Managing from this page needs its origin in the AgentOS's cors_allowed_origins.")


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
