"""What the management API keeps in the database."""

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

# Raised when an older Runlane would misread a record. A new field with a default needs no new format.
FORMAT = 1

Status = Literal["connected", "disconnected", "error"]


class Record(BaseModel):
    # Fields that a newer replica wrote survive an edit by this one.
    model_config = ConfigDict(frozen=True, extra="allow", hide_input_in_errors=True)
    kind: ClassVar[str]

    enabled: bool = True


class Contacted(Record):
    """A record with the outcome of the last contact, so that every replica shows the same."""

    status: Status = "disconnected"
    error: str | None = None


def outcome(error: str | None) -> dict[str, Any]:
    return {"status": "error" if error else "connected", "error": error}


class Tool(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]


class ServerRecord(Contacted):
    """An MCP server that was added over HTTP."""

    kind = "server"

    url: str = Field(repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    timeout_seconds: float
    tools: list[Tool] = []

    def connects_like(self, other: "ServerRecord") -> bool:
        return (self.url, self.headers) == (other.url, other.headers)


class SwitchRecord(Record):
    """Whether an MCP server that is declared in code is enabled."""

    kind = "switch"


class RemoteRecord(Contacted):
    """A remote A2A agent. An empty text is one that neither the user nor the card has given."""

    kind = "agent"

    name: str = ""
    description: str = ""
    protocol: Literal["a2a"] = "a2a"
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
