"""The names under which models see the tools of added servers."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping

from runlane.manage.records import ServerRecord

LONGEST = 64


def plain_name(server: str, tool: str) -> str:
    """Two servers may both have a `search`."""
    return f"{server}_{tool}"


def marked_name(server: str, tool: str) -> str:
    """Fits every provider's rules. The mark tells apart names that are alike once they are made to fit."""
    mark = hashlib.sha256(f"{server}/{tool}".encode()).hexdigest()[:8]
    fitting = re.sub(r"[^A-Za-z0-9_-]+", "_", plain_name(server, tool))
    return f"{fitting[: LONGEST - len(mark) - 1].rstrip('_')}_{mark}"


def shown_names(servers: Mapping[str, ServerRecord], taken: Collection[str]) -> dict[tuple[str, str], str]:
    """By server and tool. `taken` are the names of the tools in code."""
    keys = {(name, tool.name) for name, server in servers.items() for tool in server.tools}
    uses = Counter([*(plain_name(*key) for key in keys), *taken])

    def choose(key: tuple[str, str]) -> str:
        plain = plain_name(*key)
        fits = len(plain) <= LONGEST and re.fullmatch(r"[A-Za-z0-9_-]+", plain)
        return plain if fits and uses[plain] == 1 else marked_name(*key)

    return {key: choose(key) for key in keys}
