"""Signing in to an MCP server. The SDK's client does discovery, registration, PKCE and refresh."""

import asyncio
import contextlib
import hmac
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NoReturn
from urllib.parse import parse_qs, urlsplit

import httpx2
from mcp.client.auth import OAuthClientProvider, OAuthRegistrationError
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientInformationFull, OAuthClientMetadata, OAuthToken

from runlane.manage.failures import CONTACT_SECONDS, Failure, explain, in_time
from runlane.manage.forms import SignInAnswer
from runlane.manage.mcp_http import http_client, secrets_of
from runlane.manage.records import Grant, ServerRecord, SigningIn
from runlane.manage.store import Store

LONGEST_SIGN_IN_SECONDS = 600
POLL_SECONDS = 0.25
NOT_WAITING = "No sign-in is waiting for this answer. It was used already, or took too long. Sign in again."


@dataclass
class Wallet:
    """Where the SDK's client keeps what it is given."""

    client: OAuthClientInformationFull | None = None
    tokens: OAuthToken | None = None

    async def get_tokens(self) -> OAuthToken | None:
        return self.tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self.tokens = tokens

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return self.client

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        self.client = client_info


async def authorize(
    server: ServerRecord,
    wallet: Wallet,
    return_to: str,
    send_user: Callable[[str], Awaitable[None]],
    await_user: Callable[[], Awaitable[AuthorizationCodeResult]],
) -> None:
    """Makes a request that starts no work, so that the server's refusal sets the SDK's client going."""
    metadata = OAuthClientMetadata.model_validate({"client_name": "Runlane", "redirect_uris": [return_to]})
    provider = OAuthClientProvider(server.url, metadata, wallet, send_user, await_user)
    ping = {"jsonrpc": "2.0", "id": 0, "method": "ping"}
    headers = {"accept": "application/json, text/event-stream"}
    async with http_client(server, provider) as http:
        await http.post(server.url, json=ping, headers=headers, timeout=CONTACT_SECONDS)


class SignIns:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[str, asyncio.Task[None]] = {}
        self._renewing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def auth(self, name: str, server: ServerRecord) -> httpx2.Auth | None:
        return StoredTokens(self, name, server) if server.grant else None

    async def start(self, name: str, server: ServerRecord, return_to: str) -> str:
        """The address at which the user signs in. The provider then sends the browser to `return_to`."""
        address: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        if earlier := self._waiting.get(name):
            earlier.cancel()
        self._waiting[name] = asyncio.create_task(self._sign_in(name, server, return_to, address))
        return await asyncio.shield(address)

    async def finish(self, answer: SignInAnswer) -> str:
        """Hands the provider's answer to the replica that waits for it. Returns the server's name."""

        def awaits_answer(server: ServerRecord) -> bool:
            waiting = server.signing_in
            if not waiting or waiting.code or waiting.error:
                return False
            return hmac.compare_digest(waiting.state.encode(), answer.state.encode())

        found = [(name, server) for name, server in self._store.all(ServerRecord).items() if awaits_answer(server)]
        if not found:
            raise Failure(NOT_WAITING)
        name, server = found[0]
        if not answer.code:
            await self._store.note(name, server, {"signing_in": None})
            raise Failure(f"{name} did not let you in: {answer.error_description or answer.error or 'no reason given'}")
        answered = SigningIn(state=answer.state, code=answer.code, issuer=answer.iss)
        await self._store.note(name, server, {"signing_in": answered})
        try:
            async with asyncio.timeout(CONTACT_SECONDS - 2):
                after = await self._until(name, lambda now: now != answered)
        except TimeoutError:
            raise Failure("The sign-in did not finish. The AgentOS may have restarted. Sign in again.") from None
        if after:
            await self._store.note(name, server, {"signing_in": None})
            raise Failure(after.error or NOT_WAITING)
        return name

    def close(self) -> None:
        for waiting in self._waiting.values():
            waiting.cancel()

    def grant(self, name: str, server: ServerRecord) -> Grant | None:
        """The latest tokens of the sign-in that `server` has."""
        now = self._store.all(ServerRecord).get(name)
        return now.grant if now and now.connects_like(server) else server.grant

    async def renew(self, name: str, server: ServerRecord, refused: Grant) -> None:
        """A refresh token may serve only once, so the sessions of all callers and replicas share the outcome."""

        async def nobody_there(*_: Any) -> NoReturn:
            raise Failure("Only a user can sign in again.")

        async with self._renewing[name]:
            await self._store.refresh()
            if self.grant(name, server) != refused:
                return
            wallet = Wallet(refused.client, refused.tokens)
            return_to = str(next(iter(refused.client.redirect_uris or []), server.url))
            # The request that follows is refused again, and says so.
            with contextlib.suppress(Exception):
                await authorize(server, wallet, return_to, nobody_there, nobody_there)
            if wallet.tokens and wallet.tokens != refused.tokens:
                await self._store.note(name, server, {"grant": Grant(client=refused.client, tokens=wallet.tokens)})
            else:
                # Another replica may have used the refresh token a moment sooner.
                await asyncio.sleep(POLL_SECONDS)
                await self._store.refresh()

    async def _sign_in(self, name: str, server: ServerRecord, return_to: str, address: asyncio.Future[str]) -> None:
        wallet, state = Wallet(), ""

        async def send_user(url: str) -> None:
            nonlocal state
            state = parse_qs(urlsplit(url.replace("#", "")).query)["state"][0]
            await self._store.note(name, server, {"signing_in": SigningIn(state=state)})
            address.set_result(url)

        async def await_user() -> AuthorizationCodeResult:
            answered = await self._until(name, lambda now: now != SigningIn(state=state))
            if not (answered and answered.state == state and answered.code):
                raise asyncio.CancelledError
            return AuthorizationCodeResult(code=answered.code, state=state, iss=answered.issuer)

        try:
            await in_time(authorize(server, wallet, return_to, send_user, await_user), LONGEST_SIGN_IN_SECONDS)
            if not (wallet.client and wallet.tokens):
                raise Failure("This server does not ask for a sign-in.")
        except Exception as error:
            reason = explain(error, secrets_of(server).values())
            if isinstance(error, OAuthRegistrationError):
                reason = f"This server does not let Runlane register for a sign-in. Give it a key as a header. {reason}"
            if address.done():
                await self._store.note(name, server, {"signing_in": SigningIn(state=state, error=reason)})
            else:
                address.set_exception(Failure(reason))
        else:
            grant = Grant(client=wallet.client, tokens=wallet.tokens)
            await self._store.note(name, server, {"grant": grant, "signing_in": None})

    async def _until(self, name: str, has_changed: Callable[[SigningIn | None], bool]) -> SigningIn | None:
        while True:
            await self._store.refresh()
            server = self._store.all(ServerRecord).get(name)
            now = server.signing_in if server else None
            if has_changed(now):
                return now
            await asyncio.sleep(POLL_SECONDS)


class StoredTokens(httpx2.Auth):
    """The SDK's own client would keep a copy of the tokens for each session, and make its calls one at a time."""

    def __init__(self, sign_ins: SignIns, name: str, server: ServerRecord) -> None:
        self._sign_ins = sign_ins
        self._name = name
        self._server = server

    async def async_auth_flow(self, request: httpx2.Request) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        used = self._authorize(request)
        response = yield request
        if response.status_code == 401 and used:
            # Shielded, since a refresh that is cut short loses the only refresh token.
            await asyncio.shield(self._sign_ins.renew(self._name, self._server, used))
            if self._authorize(request) != used:
                yield request

    def _authorize(self, request: httpx2.Request) -> Grant | None:
        if grant := self._sign_ins.grant(self._name, self._server):
            request.headers["authorization"] = f"Bearer {grant.tokens.access_token}"
        return grant
