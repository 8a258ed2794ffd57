"""The routes of MCP servers."""

import time

from agno.run import RunContext
from agno.tools.function import ToolResult
from fastapi import APIRouter, HTTPException, Request

from runlane.manage.added_servers import LOCKED
from runlane.manage.failures import BadField, Failure
from runlane.manage.forms import CallForm, NewServerForm, ServerForm, SignInAnswer, SignInForm
from runlane.manage.management import Management
from runlane.manage.records import ServerRecord
from runlane.manage.routes.listing import Json, as_listed, read_users, with_users
from runlane.manage.usage import users_of


def add_server_routes(router: APIRouter, management: Management) -> None:
    code, added = management.code_servers, management.added_servers

    def describe(name: str) -> Json:
        if name in code.toolkits:
            return code.describe(name)
        return added.describe(name, record(name))

    def record(name: str) -> ServerRecord:
        if name in code.toolkits:
            raise HTTPException(409, "This server is declared in Python. Disable it here, or change it there.")
        if server := added.all().get(name):
            return server
        raise HTTPException(404, f"There is no server named {name}.")

    async def reply(server: Json) -> Json:
        return with_users(server, await read_users(management), "server", server["name"])

    @router.get("/servers")
    async def list_servers() -> Json:
        users = await read_users(management)
        names = [*code.toolkits, *added.all()]
        return {"servers": [with_users(as_listed(describe(name)), users, "server", name) for name in names]}

    @router.post("/servers", status_code=201)
    async def add_server(form: NewServerForm) -> Json:
        return await reply(as_listed(describe(await added.add(form))))

    @router.post("/servers/{name:path}/test")
    async def test_server(name: str) -> Json:
        await (code if name in code.toolkits else added).test(name)
        return await reply(describe(name))

    @router.post("/servers/{name:path}/try")
    async def try_edit(name: str, form: ServerForm) -> Json:
        record(name)
        tools, error = await added.try_edit(name, form)
        users = await read_users(management)
        losing = users_of(users, lambda need: (need.kind, need.name) == ("server", name) and need.tool not in tools)
        # A server that cannot be reached keeps its list of tools, so its users start and then fail to call them.
        if error and form.enabled is not False:
            losing = [user | {"stops": False} for user in losing]
        return {"users": losing, "error": error}

    @router.post("/servers/{name:path}/call")
    async def call_tool(name: str, form: CallForm, request: Request) -> Json:
        if not describe(name)["enabled"]:
            raise Failure(f"The MCP server {name} is disabled.")
        function = (code if name in code.toolkits else added).function(name, form.tool)
        if not (function and function.entrypoint):
            raise BadField("tool", f"{name} does not offer the tool {form.tool}.")
        if function.approval_type or function.external_execution:
            raise Failure("This tool has a safeguard in code that only a run can keep. Call it from a chat.")
        # A session of its own, so that trying a tool touches no chat's state.
        admin = getattr(request.state, "user_id", None) or ""
        context = RunContext(run_id=f"runlane-call-{admin}", session_id=f"runlane-call-{admin}")
        started_at = time.monotonic()
        try:
            result = await function.entrypoint(**{**form.arguments, "_agno_run_context": context})
            failed = getattr(result, "is_error", False) or result.content.startswith("Error from MCP tool '")
        except Failure as failure:
            result, failed = ToolResult(content=str(failure)), True
        return {
            "result": result.content,
            "failed": failed,
            "seconds": time.monotonic() - started_at,
            "images": [image.to_dict() for image in result.images or []],
            "audio": [audio.to_dict() for audio in result.audios or []],
        }

    @router.post("/servers/{name:path}/sign-in")
    async def start_sign_in(name: str, form: SignInForm) -> Json:
        if record(name).sealed:
            raise Failure(LOCKED)
        return {"url": await added.sign_ins.start(name, record(name), str(form.return_to))}

    @router.post("/sign-in")
    async def finish_sign_in(answer: SignInAnswer) -> Json:
        name = await added.sign_ins.finish(answer)
        await added.test(name)
        return await reply(describe(name))

    @router.post("/servers/{name:path}/sign-out")
    async def sign_out(name: str) -> Json:
        record(name)
        await added.sign_out(name)
        return await reply(as_listed(describe(name)))

    @router.patch("/servers/{name:path}")
    async def edit_server(name: str, form: ServerForm) -> Json:
        if form.name not in {None, name}:
            raise BadField("name", "A server cannot be renamed, since agents refer to it by name.")
        await (code if describe(name)["source"] == "code" else added).edit(name, form)
        await management.catch_up()
        return await reply(as_listed(describe(name)))

    @router.delete("/servers/{name:path}", status_code=204)
    async def delete_server(name: str) -> None:
        record(name)
        await added.remove(name)
