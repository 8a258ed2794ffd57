"""Addresses and commands with their secrets hidden."""

import re
from collections.abc import Sequence
from pathlib import PurePath

MASK = "***"
QUERY_VALUE = re.compile(r"(?<=[?&])([^=&]+)=([^&]*)")
SECRET_OPTION = re.compile(r"(?i)-.*(key|token|secret|pass|auth|header|credential).*|-H")


def mask_url(url: str) -> str:
    return QUERY_VALUE.sub(rf"\1={MASK}", re.sub(r"(?<=://)[^/]*@", f"{MASK}@", url))


def unmask_url(edited: str, stored: str) -> str:
    """A form sends back the address that it was shown. A mask with no stored value stays."""
    values = query_of(stored)
    return QUERY_VALUE.sub(
        lambda pair: f"{pair[1]}={values.get(pair[1], MASK)}" if pair[2] == MASK else pair[0], edited
    )


def query_of(url: str) -> dict[str, str]:
    return dict(QUERY_VALUE.findall(url))


def mask_command(program: str, arguments: Sequence[str]) -> str:
    shown = [PurePath(program).name]
    for argument in arguments:
        if SECRET_OPTION.fullmatch(shown[-1]) and "=" not in shown[-1]:
            shown.append(MASK)
        else:
            shown.append(re.sub(r"^([\w.-]+)=.*", rf"\1={MASK}", mask_url(argument), flags=re.DOTALL))
    return " ".join(shown)
