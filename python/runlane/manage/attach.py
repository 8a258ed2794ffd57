"""Adds the management API to an AgentOS's app."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from agno.os import AgentOS
from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from runlane.manage.management import Management
from runlane.manage.routes import PREFIX, management_router


def add_management(agent_os: AgentOS, api: FastAPI, auth_env: Collection[str] = ()) -> None:
    """`api` is what `agent_os.get_app()` returned."""
    management = Management(agent_os, [auth_env] if isinstance(auth_env, str) else auth_env)
    agent_os_lifespan = api.router.lifespan_context

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[Any]:
        async with agent_os_lifespan(app) as state, management.running():
            yield state

    def catching_up(app: ASGIApp) -> ASGIApp:
        """Another replica may have changed the records just before this request."""

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
            if path and path != "/health" and not path.startswith(f"{PREFIX}/"):
                await management.try_to_catch_up()
            await app(scope, receive, send)

        return serve

    api.router.lifespan_context = lifespan
    # Inside AgentOS's app, so that its CORS rules and token checks apply; first, since a mount at / may follow.
    api.router.routes[:0] = management_router(management).routes
    # Innermost, so that a refused request costs no query.
    api.user_middleware.append(Middleware(catching_up))
