"""Adds the management API to an AgentOS's app."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from agno.os import AgentOS
from fastapi import FastAPI
from starlette.middleware import Middleware

from runlane.manage.access import auth_mode
from runlane.manage.in_step import InStep
from runlane.manage.management import Management
from runlane.manage.routes import management_router


def add_management(agent_os: AgentOS, api: FastAPI, auth_env: Collection[str] = ()) -> str | None:
    """`api` is what `agent_os.get_app()` returned. Returns the token that managing needs, if it needs one."""
    management = Management(agent_os, [auth_env] if isinstance(auth_env, str) else auth_env)
    agent_os_lifespan = api.router.lifespan_context

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[Any]:
        async with agent_os_lifespan(app) as state, management.running():
            yield state

    api.router.lifespan_context = lifespan
    # Inside AgentOS's app, so that its CORS rules and token checks apply; first, since a mount at / may follow.
    api.router.routes[:0] = management_router(management).routes
    # Innermost, so that a refused request costs no query.
    api.user_middleware.append(Middleware(InStep, management))
    return management.token if auth_mode(agent_os, api) == "none" else None
