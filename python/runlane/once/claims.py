"""Claims on paused runs. Whoever holds the claim may answer the pause, and nobody else."""

import inspect
import time
import uuid
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool

if TYPE_CHECKING:
    from agno.os import AgentOS

FIELD = "runlane_claim"
# So a claim does not outlive a crash. Its holder renews it.
LEASE_SECONDS = 60
ANSWER_FIELDS = ("tools", "requirements", "step_requirements")


class AlreadyAnswered(Exception):
    def __str__(self) -> str:
        return "This pause has been answered already."


@dataclass
class Claim:
    db: Any
    row: dict[str, Any]
    # The claims of this process, for a database that cannot hold them.
    in_memory: dict[str, str]
    mark: str | None = None

    @property
    def is_in_database(self) -> bool:
        return hasattr(self.db, "update_run_if_matches")

    @property
    def key(self) -> str:
        return f"{self.row['run_id']} {sorted(waiting_in(self.row['run_data']))}"

    async def take(self) -> bool:
        self.mark = self.row["run_data"].get(FIELD) if self.is_in_database else self.in_memory.get(self.key)
        return has_lapsed(self.mark) and await self.renew()

    async def renew(self) -> bool:
        return await self.replace_mark(f"{time.time() + LEASE_SECONDS} {uuid.uuid4()}")

    async def release(self) -> None:
        await self.replace_mark(None)

    async def replace_mark(self, new: str | None) -> bool:
        old, self.mark = self.mark, new
        if self.is_in_database:
            # The run's next save erases the mark, and then this changes nothing.
            expected = {"status": "PAUSED", FIELD: old}
            run_id, session_id, user_id = (self.row.get(name) for name in ("run_id", "session_id", "user_id"))
            return bool(await call(self.db.update_run_if_matches, run_id, session_id, expected, {FIELD: new}, user_id))
        self.in_memory.pop(self.key, None)
        if new is not None:
            self.in_memory[self.key] = new
        return True


class Claims:
    def __init__(self, agent_os: "AgentOS") -> None:
        self.agent_os = agent_os
        self.in_memory: dict[str, str] = {}

    async def take(self, run_id: str, answer: dict[str, Any]) -> Claim | None:
        """`None` if the request answers no pause that the database knows of."""
        for key in [key for key, mark in self.in_memory.items() if has_lapsed(mark)]:
            del self.in_memory[key]
        found = await self.find(run_id)
        if found is None:
            return None
        db, row = found
        answered = answered_in(answer)
        if row["status"] != "PAUSED":
            if answered:
                raise AlreadyAnswered
            return None
        # An answer to an earlier pause would continue the run without the call that waits now.
        waiting = waiting_in(row["run_data"])
        if answered and waiting and answered.isdisjoint(waiting):
            raise AlreadyAnswered
        claim = Claim(db, row, self.in_memory)
        if not await claim.take():
            raise AlreadyAnswered
        return claim

    async def find(self, run_id: str) -> tuple[Any, dict[str, Any]] | None:
        for db in chain.from_iterable(self.agent_os.dbs.values()):
            # Agno 2 and a remote database have no table of runs.
            row = await call(db.get_run, run_id, deserialize=False) if hasattr(db, "get_run") else None
            if row:
                return db, row
        return None


def has_lapsed(mark: str | None) -> bool:
    return mark is None or float(mark.split()[0]) < time.time()


async def call(method: Any, *arguments: Any, **named: Any) -> Any:
    if inspect.iscoroutinefunction(method):
        return await method(*arguments, **named)
    return await run_in_threadpool(method, *arguments, **named)


def waiting_in(run: dict[str, Any]) -> set[str]:
    from agno.run.requirement import RunRequirement

    if steps := run.get("step_requirements"):
        return names_in({"step_requirements": steps})
    unresolved = [one for one in run.get("requirements") or [] if not RunRequirement.from_dict(one).is_resolved()]
    return names_in({"requirements": unresolved})


def answered_in(answer: dict[str, Any]) -> set[str]:
    try:
        return names_in(answer)
    except (AttributeError, TypeError, KeyError):
        # AgentOS says what is wrong with it.
        return set()


def names_in(fields: dict[str, Any]) -> set[str]:
    """Names for the calls, or the step, that these fields of a run or of an answer are about."""
    requirements = fields.get("requirements") or []
    if steps := fields.get("step_requirements"):
        # The list has the earlier pauses too.
        step = steps[-1]
        if not step.get("requires_executor_input"):
            marks = [step.get(name) or None for name in ("id", "step_id", "retry_count", "requires_output_review")]
            return {str(marks)}
        requirements = step.get("executor_requirements") or []
    tools = [*(fields.get("tools") or []), *(one.get("tool_execution") or {} for one in requirements)]
    return {str(tool["tool_call_id"]) for tool in tools if tool.get("tool_call_id")}
