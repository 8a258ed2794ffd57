"""HTTP to an added MCP server, and the secrets that go with it."""

import logging
from contextvars import ContextVar

import httpx2

from runlane.manage.addresses import check_request
from runlane.manage.failures import CONTACT_SECONDS
from runlane.manage.masking import query_of
from runlane.manage.records import ServerRecord

# These log whole addresses and malformed replies, and a reply may quote the headers that were sent.
# They are silenced only in the tasks of our own clients.
in_own_client = ContextVar("in_own_client", default=False)
for talkative in ("mcp.client.streamable_http", "mcp.client.auth.oauth2", "httpx2"):
    logging.getLogger(talkative).addFilter(lambda _: not in_own_client.get())


def http_client(server: ServerRecord, auth: httpx2.Auth | None) -> httpx2.AsyncClient:
    in_own_client.set(True)
    return httpx2.AsyncClient(
        headers=server.headers,
        auth=auth,
        timeout=httpx2.Timeout(CONTACT_SECONDS, read=None),
        event_hooks={"request": [check_request]},
    )


def secrets_of(server: ServerRecord) -> dict[str, str]:
    """By what each is called."""
    secrets = {**server.headers, **{f"?{name}": value for name, value in query_of(server.url).items()}}
    if server.grant:
        secrets["access token"] = server.grant.tokens.access_token
        secrets["refresh token"] = server.grant.tokens.refresh_token or ""
        secrets["client secret"] = server.grant.client.client_secret or ""
    return secrets
