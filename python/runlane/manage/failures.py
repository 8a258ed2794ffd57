"""Failures, as sentences that are safe to show."""

import asyncio
import socket
import ssl
from collections.abc import Coroutine, Iterable, Iterator
from typing import Any, TypeVar

import httpx
import httpx2

from runlane.manage.concealing import conceal

CONTACT_SECONDS = 10
T = TypeVar("T")


class Failure(Exception):
    """Its text is a sentence for the user, with no secret in it."""


class TooSlow(Failure):
    """No answer came in the time that was allowed."""


class Outdated(Exception):
    """An edit was made from an earlier state of the record."""


class BadField(Exception):
    def __init__(self, field: str, sentence: str) -> None:
        super().__init__(sentence)
        self.field = field


async def in_time(contact: Coroutine[Any, Any, T], seconds: float = CONTACT_SECONDS) -> T:
    """Unlike `asyncio.timeout`, does not wait for a client to take leave of a server that hangs."""
    task = asyncio.create_task(contact)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    try:
        if not (await asyncio.wait([task], timeout=seconds))[0]:
            raise TooSlow(f"The server did not answer within {seconds:g} s.")
        return task.result()
    finally:
        task.cancel()


def status_sentence(status: int) -> str:
    if status in {401, 403}:
        return f"The server refused access (HTTP {status}). Check the credentials."
    if status in {404, 405}:
        return f"The server has nothing of this kind at that path (HTTP {status})."
    if 300 <= status < 400:
        return f"The server redirects elsewhere (HTTP {status}). Enter the address that it leads to."
    return f"The server answered with HTTP {status}."


def explain(error: BaseException, secrets: Iterable[str] = ()) -> str:
    chain = list(causes(error))
    for cause in chain:
        match cause:
            case Failure():
                return str(cause)
            case socket.gaierror():
                return "The host name was not found."
            case ssl.SSLCertVerificationError():
                return "The server's certificate is not trusted."
            case ssl.SSLError():
                return "No secure connection could be made. The server may speak only http."
            case httpx.HTTPStatusError() | httpx2.HTTPStatusError():
                return status_sentence(cause.response.status_code)
    for cause in chain:
        match cause:
            case httpx.ConnectError() | httpx2.ConnectError():
                return "Could not connect to the server. Is it running at that address?"
            case httpx.TimeoutException() | httpx2.TimeoutException() | TimeoutError():
                return "The server did not answer in time."
            case httpx.TransportError() | httpx2.TransportError():
                return "The connection to the server broke."
    telling = next((cause for cause in chain if not isinstance(cause, BaseExceptionGroup)), error)
    return str(conceal(str(telling), secrets)).partition("\n")[0][:300] or type(telling).__name__


def causes(error: BaseException, depth: int = 12) -> Iterator[BaseException]:
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
    for cause in inner:
        if cause and depth:
            yield from causes(cause, depth - 1)
