"""Takes the secrets that a server was sent out of what it says."""

import base64
import contextlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

from runlane.manage.masking import MASK

SCHEMES = {"basic", "bearer", "token", "apikey"}
CREDENTIAL_NAME = re.compile(r"(?i)auth|key|token|secret|pass|credential|cookie|sig")
# A shorter text also turns up by chance inside other words.
DISTINCT_LENGTH = 8
# No ordinary setting, such as a region or a language, is as long as this.
RANDOM_LENGTH = 20


def credentials_among(values: Mapping[str, str]) -> list[str]:
    """The values that are hidden in a good result too, where masking a mere setting would spoil the data."""
    return [value for name, value in values.items() if CREDENTIAL_NAME.search(name) or len(value) >= RANDOM_LENGTH]


def conceal(value: Any, secrets: Iterable[str]) -> Any:
    """A copy of a text, or of JSON, with a mask wherever a secret was."""
    spellings = sorted({spelling for secret in secrets for spelling in spellings_of(secret)}, key=len, reverse=True)
    if not spellings:
        return value
    patterns = (
        re.escape(one) if len(one) >= DISTINCT_LENGTH else rf"(?<!\w){re.escape(one)}(?!\w)" for one in spellings
    )
    return masked(value, re.compile("|".join(patterns)))


def masked(value: Any, secret: re.Pattern[str]) -> Any:
    match value:
        case str():
            return secret.sub(MASK, value)
        case list():
            return [masked(item, secret) for item in value]
        case dict():
            # These say how to read the rest.
            return {key: item if key in {"type", "mimeType"} else masked(item, secret) for key, item in value.items()}
    return value


def spellings_of(secret: str) -> Iterator[str]:
    """A server may quote a value without its scheme, in parts, decoded or escaped."""
    scheme, _, rest = secret.strip().partition(" ")
    bare = rest.strip() if rest and scheme.lower() in SCHEMES else secret.strip()
    parts = re.split(r"[\s;,=]+", bare)
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            parts.append(base64.b64decode(bare).decode().partition(":")[2])
    for text in filter(None, [bare, *(part for part in parts if len(part) >= DISTINCT_LENGTH)]):
        yield from (text, unquote(text), quote(text, safe=""), json.dumps(text)[1:-1])
