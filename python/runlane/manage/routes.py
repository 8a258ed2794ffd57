"""The management API's routes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from runlane.manage.a2a_client import Card
from runlane.manage.access import check_access
from runlane.manage.failures import BadField
from runlane.manage.forms import NewServerForm, RemoteForm, ServerForm, field_error
from runlane.manage.management import Management
from runlane.manage.store import StoreError
from runlane.manage.usage import read_usage

PREFIX = "/runlane"
LONGEST_CALL_SECONDS = 11.5
Json = dict[str, Any]


def management_router(management: Management) -> APIRouter:
    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            return partial(guarded, management, super().get_route_handler())

    router = APIRouter(prefix=PREFIX, route_class=GuardedRoute, include_in_schema=False)
    add_server_routes(router, management)
    add_agent_routes(router, management)
    return router


async def guarded(
    management: Management, handle: Callable[[Request], Awaitable[Response]], request: Request
) -> Response:
    """Errors are answered here, since AgentOS's handlers would log and echo the body."""
    detail: object
    try:
        check_access(management.agent_os, request)
        async with asyncio.timeout(LONGEST_CALL_SECONDS):
            await management.catch_up()
            return await handle(request)
    except RequestValidationError as error:
        status, detail = 422, [field_error(one) for one in error.errors()]
    except BadField as error:
        status, detail = 422, [{"loc": ["body", error.field], "msg": str(error)}]
    except HTTPException as error:
        status, detail = error.status_code, error.detail
    except StoreError as error:
        status, detail = 503, str(error)
    except TimeoutError:
        status, detail = 504, "The AgentOS took too long. Refresh to see whether the change was made."
    return JSONResponse({"detail": detail}, status)


def as_listed(described: Json) -> Json:
    """Only a test tells how a disabled server or agent is doing."""
    return described if described["enabled"] else described | {"status": "disconnected", "error": None}


def add_server_routes(router: APIRouter, management: Management) -> None:
    code, added = management.code_servers, management.added_servers

    def describe(name: str) -> Json:
        if name in code.toolkits:
            return code.describe(name)
        if server := added.all().get(name):
            return added.describe(name, server)
        raise HTTPException(404, f"There is no server named {name}.")

    async def with_users(*servers: Json) -> list[Json]:
        usage = await asyncio.to_thread(read_usage, management.agent_os)
        return [server | {"used_by": sorted(usage.of_toolkit[server["name"]])} for server in servers]

    @router.get("/servers")
    async def list_servers() -> Json:
        return {"servers": await with_users(*(as_listed(describe(name)) for name in [*code.toolkits, *added.all()]))}

    @router.post("/servers", status_code=201)
    async def add_server(form: NewServerForm) -> Json:
        return (await with_users(as_listed(describe(await added.add(form)))))[0]

    @router.post("/servers/{name:path}/test")
    async def test_server(name: str) -> Json:
        await (code if name in code.toolkits else added).test(name)
        return (await with_users(describe(name)))[0]

    @router.patch("/servers/{name:path}")
    async def edit_server(name: str, form: ServerForm) -> Json:
        if form.name not in {None, name}:
            raise BadField("name", "A server cannot be renamed, since agents refer to it by name.")
        await (code if describe(name)["source"] == "code" else added).edit(name, form)
        return (await with_users(as_listed(describe(name))))[0]

    @router.delete("/servers/{name:path}", status_code=204)
    async def delete_server(name: str) -> None:
        if describe(name)["source"] == "code":
            raise HTTPException(409, "This server is declared in Python. Disable it here, or remove it there.")
        await added.remove(name)


def add_agent_routes(router: APIRouter, management: Management) -> None:
    remotes = management.remotes

    def describe(agent_id: str) -> Json:
        if remote := remotes.all().get(agent_id):
            return remotes.describe(agent_id, remote)
        raise HTTPException(404, f"There is no remote agent with the id {agent_id}.")

    async def with_users(*agents: Json) -> list[Json]:
        usage = await asyncio.to_thread(read_usage, management.agent_os)
        return [agent | {"used_by": sorted(usage.of_member[agent["id"]])} for agent in agents]

    @router.get("/agents")
    async def list_agents() -> Json:
        agents = await with_users(*(as_listed(describe(agent_id)) for agent_id in remotes.all()))
        return {"agents": agents, "auth_env": remotes.allowed_env}

    @router.post("/agents", status_code=201)
    async def add_agent(form: RemoteForm) -> Json:
        return (await with_users(as_listed(describe(await remotes.add(form)))))[0]

    @router.post("/agents/{agent_id}/test")
    async def test_agent(agent_id: str) -> Json:
        await remotes.test(agent_id)
        return (await with_users(describe(agent_id)))[0]

    @router.patch("/agents/{agent_id}")
    async def edit_agent(agent_id: str, form: RemoteForm) -> Json:
        if form.id and form.id != agent_id:
            raise BadField("id", "The id cannot be changed, since teams and sessions refer to it.")
        await remotes.edit(describe(agent_id)["id"], form)
        return (await with_users(as_listed(describe(agent_id))))[0]

    @router.delete("/agents/{agent_id}", status_code=204)
    async def delete_agent(agent_id: str) -> None:
        await remotes.remove(describe(agent_id)["id"])

    @router.post("/card")
    async def read_card(form: RemoteForm) -> Card:
        return await remotes.read_card(form)
