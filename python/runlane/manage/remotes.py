"""Remote A2A agents that are added through the API."""

import asyncio
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from agno.agent import Agent
from agno.db.base import BaseDb
from agno.os import AgentOS
from agno.registry import Registry

from runlane.manage import a2a_client
from runlane.manage.a2a_model import A2AModel
from runlane.manage.addresses import origin
from runlane.manage.failures import BadField, Failure, in_time
from runlane.manage.forms import RemoteForm
from runlane.manage.records import RemoteRecord, outcome
from runlane.manage.store import Store
from runlane.manage.threads import Threads

# How many earlier turns a new context is told of.
RECAPPED_TURNS = 20


class Remotes:
    def __init__(
        self, store: Store, threads: Threads, agent_os: AgentOS, registry: Registry, allowed_env: Collection[str]
    ) -> None:
        self._store = store
        self._threads = threads
        self._agent_os = agent_os
        self._registry = registry
        self.allowed_env = sorted(allowed_env)

    def all(self) -> dict[str, RemoteRecord]:
        """An id that the operator's code has since taken belongs to the code."""
        taken = self._ids_in_code()
        return {agent_id: remote for agent_id, remote in self._store.all(RemoteRecord).items() if agent_id not in taken}

    def describe(self, agent_id: str, remote: RemoteRecord) -> dict[str, Any]:
        return {
            "id": agent_id,
            **remote.model_dump(include={*RemoteRecord.model_fields}),
            "name": remote.name or agent_id,
        }

    def publish(self) -> None:
        """Makes AgentOS's agents, and those that a stored team can name, match the records."""
        added = [self._agent(agent_id, remote) for agent_id, remote in self.all().items() if remote.enabled]
        # New lists, since the operator may have handed the old ones to an interface that publishes them.
        self._agent_os.agents = [*without_remotes(self._agent_os.agents or []), *added]
        self._registry.agents = [*without_remotes(self._registry.agents), *added]

    async def read_card(self, form: RemoteForm) -> a2a_client.Card:
        remote = self._edited(RemoteRecord(), form)
        try:
            async with a2a_client.open_client(remote.auth_env, self.allowed_env) as client:
                return await in_time(a2a_client.read_card(client, remote))
        except Failure as failure:
            raise BadField(address_field(form), str(failure)) from None

    async def add(self, form: RemoteForm) -> str:
        remote = await self._contact(self._edited(RemoteRecord(), form))
        agent_id = form.id or "-".join(re.findall(r"[a-z0-9]+", remote.name.lower()))[:40]
        if not agent_id and remote.error:
            raise BadField(address_field(form), f"{remote.error} To save the agent anyway, give it an id.")
        if not agent_id:
            raise BadField("id", "Enter an id.")
        if await self._is_taken(agent_id) or not await self._store.add(agent_id, remote):
            raise BadField("id", f"There is already an agent, team or workflow with the id {agent_id}.")
        return agent_id

    async def edit(self, agent_id: str, form: RemoteForm) -> None:
        if form.enabled and await self._is_taken(agent_id):
            raise BadField("id", f"A stored agent or team has taken the id {agent_id}. Delete one of the two.")
        remote = await self._store.change(RemoteRecord, agent_id, lambda old: self._edited(old, form))
        if remote and remote.enabled:
            await self.test(agent_id)

    async def remove(self, agent_id: str) -> None:
        await self._store.remove(RemoteRecord, agent_id)

    async def test(self, agent_id: str) -> None:
        if before := self.all().get(agent_id):
            after = await self._contact(before)
            news = {field: value for field, value in after if value != getattr(before, field)}
            await self._store.note(agent_id, before, news | outcome(after.error))

    async def _contact(self, remote: RemoteRecord) -> RemoteRecord:
        async def fill_and_check() -> None:
            nonlocal remote
            async with a2a_client.open_client(remote.auth_env, self.allowed_env) as client:
                remote = await a2a_client.complete(client, remote)
                remote = await a2a_client.try_endpoint(client, remote)

        try:
            await in_time(fill_and_check())
        except Failure as failure:
            return remote.model_copy(update=outcome(str(failure)))
        return remote.model_copy(update=outcome(None))

    def _edited(self, old: RemoteRecord, form: RemoteForm) -> RemoteRecord:
        if form.auth_env and form.auth_env not in self.allowed_env:
            raise BadField("auth_env", "Choose a variable that the operator listed in mount(auth_env=...).")
        changes = form.model_dump(exclude={"id", "protocol"}, exclude_none=True)
        new = old.model_copy(update={**changes, **form.edit_of(old)})
        whole = [url for url in (new.card_url, new.endpoint) if url and not url.startswith("/")]
        if not (new.base_url or whole):
            raise BadField("base_url", "Enter an address.")
        base_url = (new.base_url or origin(whole[0])).rstrip("/")
        card_url, endpoint = under(base_url, new.card_url), under(base_url, new.endpoint)
        # What the old address led to must not outlive it, though a form sends it back unchanged.
        if base_url != old.base_url and card_url == old.card_url:
            card_url = ""
        if (base_url, card_url) != (old.base_url, old.card_url) and endpoint == old.endpoint:
            endpoint = ""
        new = new.model_copy(update={"base_url": base_url, "card_url": card_url, "endpoint": endpoint})
        return new if new.connects_like(old) else new.model_copy(update={"status": "disconnected", "error": None})

    def _agent(self, agent_id: str, remote: RemoteRecord) -> Agent:
        async def report(error: str | None) -> None:
            await self._store.note(agent_id, remote, outcome(error))

        name = remote.name or agent_id
        return Agent(
            id=agent_id,
            name=name,
            description=remote.description or None,
            model=A2AModel(
                id=agent_id,
                name=name,
                remote=remote,
                threads=self._threads,
                allowed_env=self.allowed_env,
                report=report,
            ),
            db=self._agent_os.db,
            add_history_to_context=True,
            num_history_runs=RECAPPED_TURNS,
            store_events=True,
            telemetry=False,
        )

    def _ids_in_code(self) -> set[str | None]:
        served = [*(self._agent_os.agents or []), *(self._agent_os.teams or []), *(self._agent_os.workflows or [])]
        ids = {entity.id for entity in without_remotes([*served, *self._registry.agents])}
        return ids | self._registry.excluded_component_ids

    async def _is_taken(self, agent_id: str) -> bool:
        db = self._agent_os.db
        stored = await asyncio.to_thread(db.get_component, agent_id) if isinstance(db, BaseDb) else None
        return stored is not None or agent_id in self._ids_in_code()


def without_remotes(entities: list[Any]) -> list[Any]:
    return [entity for entity in entities if not isinstance(getattr(entity, "model", None), A2AModel)]


def under(base_url: str, url_or_path: str) -> str:
    """A path may be given with or without the base URL's own."""
    if not url_or_path.startswith("/"):
        return url_or_path
    base_path = urlsplit(base_url).path
    return origin(base_url) + ("" if f"{url_or_path}/".startswith(f"{base_path}/") else base_path) + url_or_path


def address_field(form: RemoteForm) -> str:
    return "card_url" if form.card_url else "base_url"
