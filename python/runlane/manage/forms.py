"""The bodies that the API accepts. A missing or null field is one that was not given."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AnyHttpUrl, BaseModel, ConfigDict, Field
from pydantic_core import ErrorDetails

from runlane.manage.addresses import parse_address
from runlane.manage.failures import Failure, Outdated
from runlane.manage.records import Contacted

CLIENT_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "mcp-session-id"}


def identifier(text: str) -> str:
    if text and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", text):
        raise ValueError("Use up to 40 letters, digits, hyphens and underscores, starting with a letter or digit.")
    return text


def address(text: str) -> str:
    try:
        return text and parse_address(text)
    except Failure as failure:
        raise ValueError(str(failure)) from None


def address_or_path(text: str) -> str:
    return text if re.fullmatch(r"/(?!/)\S*", text) else address(text)


def seconds(number: float) -> float:
    if not 0 < number <= 3600:
        raise ValueError("The timeout must be above 0 and at most 3600 seconds.")
    return number


def sendable(headers: dict[str, str | None]) -> dict[str, str | None]:
    for name, value in headers.items():
        # Not quoted, since a whole header may have been pasted as its name.
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError("A header's name cannot be empty, or hold spaces, colons or accents.")
        if name.lower() in CLIENT_HEADERS:
            raise ValueError(f"The header {name} is set by the connection itself.")
        if not re.fullmatch(r"[\t -~]*", value or ""):
            raise ValueError(f"The value of {name} must be plain ASCII on one line.")
    if len({name.lower() for name in headers}) < len(headers):
        raise ValueError("Two headers have the same name.")
    return headers


def distinct(words: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, words)))


Identifier = Annotated[str, AfterValidator(identifier)]
Address = Annotated[str, AfterValidator(address)]
AddressOrPath = Annotated[str, AfterValidator(address_or_path)]
Words = Annotated[list[str], AfterValidator(distinct)]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_max_length=16_000)


class EditForm(Form):
    # The edition of the record that the form was filled in from.
    edition: int | None = Field(default=None, exclude=True)

    def edit_of(self, record: Contacted) -> dict[str, Any]:
        """What any edit changes in a record."""
        if self.edition not in {None, record.edition}:
            raise Outdated
        return {"edition": record.edition + 1}


class ServerForm(EditForm):
    name: str | None = None
    url: Address | None = None
    headers: Annotated[dict[str, str | None], AfterValidator(sendable)] | None = Field(default=None, repr=False)
    timeout_seconds: Annotated[float, AfterValidator(seconds)] | None = None
    enabled: bool | None = None


class NewServerForm(ServerForm):
    name: Identifier | None = None


class RemoteForm(EditForm):
    id: Identifier | None = None
    name: str | None = None
    description: str | None = None
    protocol: Literal["a2a", ""] | None = None
    base_url: Address | None = None
    endpoint: AddressOrPath | None = None
    card_url: AddressOrPath | None = None
    auth_env: str | None = None
    tags: Words | None = None
    aliases: Words | None = None
    enabled: bool | None = None
    # Accepted so that a card can be sent back as it came. The card decides.
    streams: bool | None = Field(default=None, exclude=True)


class CallForm(BaseModel):
    """Not a `Form`, since a tool's arguments go as they are."""

    tool: str
    arguments: dict[str, Any] = {}


class SignInForm(Form):
    return_to: AnyHttpUrl


class SignInAnswer(BaseModel):
    """The query with which a provider sends the browser back."""

    state: str
    code: str | None = Field(default=None, repr=False)
    iss: str | None = None
    error: str | None = None
    error_description: str | None = None


def field_error(error: ErrorDetails) -> dict[str, object]:
    """Pydantic's own errors quote the input, which may be a header's value."""
    field = [part for part in error["loc"][1:2] if isinstance(part, str)]
    if not field:
        sentence = "Send a JSON object, as application/json."
    elif error["type"] == "value_error":
        sentence = str(error["ctx"]["error"])
    elif field[0] in {"command", "args", "env"}:
        sentence = "A server that runs a command can be declared only in Python."
    elif error["type"] == "extra_forbidden":
        sentence = "This field cannot be set."
    else:
        sentence = error["msg"].replace("Input should", "This must").replace("String should", "This must") + "."
    return {"loc": ["body", *field], "msg": sentence}
