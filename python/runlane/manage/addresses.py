"""Which addresses the management API may contact."""

import asyncio
import contextlib
import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx
import httpx2

from runlane.manage.failures import Failure

# Cloud metadata services that lie outside the link-local ranges.
METADATA = {ip_address("fd00:ec2::254"), ip_address("100.100.100.200")}
WEB_ONLY = "Only http and https addresses are allowed."


def as_ip(host: str) -> IPv4Address | IPv6Address | None:
    with contextlib.suppress(ValueError):
        ip = ip_address(host)
        return getattr(ip, "ipv4_mapped", None) or ip
    # The system also connects to short, octal and hexadecimal forms.
    with contextlib.suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))
    return None


def check_host(host: str) -> None:
    ip = as_ip(host)
    if ip and (ip.is_link_local or ip in METADATA):
        raise Failure("Link-local and cloud metadata addresses are not allowed.")


def parse_address(typed: str) -> str:
    """The URL that a person means by `typed`."""
    text = typed.strip()
    if not text:
        raise Failure("Enter an address.")
    if re.search(r"\s", text):
        raise Failure("An address cannot contain spaces.")
    if re.match(r"(?i)https?(:/?|//)(?![/\d])", text):
        raise Failure("An address starts with http:// or https://.")
    has_scheme = bool(re.match(r"(?i)[a-z][a-z\d+.-]*:/|(data|file|javascript|mailto):(?!\d)", text))
    try:
        url = httpx.URL(text if has_scheme else f"http://{text}")
        host = url.host
    except (httpx.InvalidURL, ValueError):
        raise Failure("The host or port of this address is not valid.") from None
    if url.scheme not in {"http", "https"}:
        raise Failure(WEB_ONLY)
    if not host:
        raise Failure("This address has no host.")
    if url.port is not None and not 0 < url.port < 65536:
        raise Failure("The port must be between 1 and 65535.")
    if url.userinfo:
        raise Failure("An address cannot hold a user name or password.")
    check_host(host)
    # Credentials should not cross the internet in the clear because a scheme was left out.
    is_nearby = "." not in host or as_ip(host) or url.port not in {None, 443}
    if not has_scheme and (not is_nearby or text.partition("/")[0].endswith(":443")):
        url = httpx.URL(f"https://{text}")
    return str(url.copy_with(fragment=None))


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


async def check_request(request: httpx.Request | httpx2.Request) -> None:
    """An HTTP client's request hook, which also runs for each redirect."""
    if request.url.scheme not in {"http", "https"}:
        raise Failure(WEB_ONLY)
    check_host(request.url.host)
    # A proxy may know a name that this machine does not.
    with contextlib.suppress(socket.gaierror):
        for *_, address in await asyncio.get_running_loop().getaddrinfo(request.url.host, None):
            check_host(str(address[0]))
    request.extensions["trace"] = check_peer


async def check_peer(event: str, details: dict[str, Any]) -> None:
    """A name can resolve to something else the second time, so the socket is checked before a byte is sent."""
    if event == "connection.connect_tcp.complete":
        stream = details["return_value"]
        try:
            check_host(stream.get_extra_info("server_addr")[0])
        except Failure:
            await stream.aclose()
            raise
