"""What the management API keeps in the database."""

from typing import Any, ClassVar, Literal

from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import BaseModel, ConfigDict, Field

Status = Literal["connected", "disconnected", "error"]


class Record(BaseModel):
    # Fields that a newer replica wrote survive an edit by this one.
    model_config = ConfigDict(frozen=True, extra="allow", hide_input_in_errors=True)
    kind: ClassVar[str]
    # Raised when an older Runlane would misread a record. A new field with a default needs no new format.
    format: ClassVar[int] = 1

    enabled: bool = True


class Contacted(Record):
    """A record with the outcome of the last contact, so that every replica shows the same."""

    status: Status = "disconnected"
    error: str | None = None
    # Counts the edits, so that a form can tell that it is out of date.
    edition: int = 0


def outcome(error: str | None) -> dict[str, Any]:
    return {"status": "error" if error else "connected", "error": error}


class Tool(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]


class Grant(BaseModel):
    """What signing in to an MCP server gave."""

    client: OAuthClientInformationFull
    tokens: OAuthToken


class SigningIn(BaseModel):
    """A sign-in under way. The browser may bring the provider's answer to another replica than the one that waits."""

    state: str
    code: str | None = None
    issuer: str | None = None
    error: str | None = None


class ServerRecord(Contacted):
    """An MCP server that was added over HTTP."""

    kind = "server"
    format = 2

    url: str = Field(repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    grant: Grant | None = Field(default=None, repr=False)
    signing_in: SigningIn | None = Field(default=None, repr=False)
    # The four above, encrypted. Set only where this process cannot decrypt them, and then their values are masks.
    sealed: str | None = Field(default=None, repr=False)
    timeout_seconds: float
    tools: list[Tool] = []
    wants_sign_in: bool = False

    def connects_like(self, other: "ServerRecord") -> bool:
        def way(server: ServerRecord) -> object:
            # Each sign-in registers a client of its own, while its tokens come and go.
            return server.url, server.headers, server.sealed, server.grant and server.grant.client.client_id

        return way(self) == way(other)


class SwitchRecord(Record):
    """Whether an MCP server that is declared in code is enabled."""

    kind = "switch"


class RemoteRecord(Contacted):
    """A remote A2A agent. An empty text is one that neither the user nor the card has given."""

    kind = "agent"

    name: str = ""
    description: str = ""
    protocol: Literal["a2a"] = "a2a"
    protocol_version: Literal["0.3", "1.0"] = "0.3"
    base_url: str = ""
    endpoint: str = ""
    card_url: str = ""
    auth_env: str = ""
    tags: list[str] = []
    aliases: list[str] = []
    streams: bool = False

    def connects_like(self, other: "RemoteRecord") -> bool:
        addresses = {"base_url", "endpoint", "card_url", "auth_env"}
        return self.model_dump(include=addresses) == other.model_dump(include=addresses)
