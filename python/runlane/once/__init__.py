"""Makes an AgentOS carry out a message or an answer once, however often it is sent."""

from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.middleware import Middleware

from runlane.once.answers import AnswerOnce
from runlane.once.claims import Claims
from runlane.once.repeats import RequestOnce

if TYPE_CHECKING:
    from agno.os import AgentOS


def add_guards(agent_os: "AgentOS", api: Starlette) -> None:
    """`api` is what `agent_os.get_app()` returned."""
    # Innermost, so that AgentOS's CORS rules apply. A repeat is answered before it can lose the claim to itself.
    api.user_middleware += [Middleware(RequestOnce), Middleware(AnswerOnce, Claims(agent_os))]
