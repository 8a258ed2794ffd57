"""python courier.py PORT: an agent on the A2A SDK's server. The last word of a message says what it does."""

import asyncio
import json
import sys

import uvicorn
from a2a import types as a2a
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from witness import PIXEL

PORT = int(sys.argv[1])
heard = []


def text(words):
    return [a2a.Part(text=words)]


class Courier(AgentExecutor):
    async def execute(self, context, events):
        task = TaskUpdater(events, context.task_id, context.context_id)
        if not context.current_task:
            status = a2a.TaskStatus(state=a2a.TaskState.TASK_STATE_SUBMITTED)
            await events.enqueue_event(a2a.Task(id=context.task_id, context_id=context.context_id, status=status))
        await task.start_work()
        match context.get_user_input().split()[-1]:
            case "ask":
                return await task.requires_input(task.new_agent_message(text("Which parcel?")))
            case "fail":
                return await task.failed(task.new_agent_message(text("The van broke down.")))
            case "hang":
                heard.append({"hanging": context.get_user_input(), "task": context.task_id})
                await asyncio.Event().wait()
            case "revise":
                await task.add_artifact(text("It arrives on "), "answer")
                await task.add_artifact(text("Monday."), "answer", append=True)
                await task.add_artifact(text("It was lost."), "answer")
            case "attach":
                label = a2a.Part(raw=b"to,weight\nAda,2\n", filename="label.csv", media_type="text/csv")
                odd = a2a.Part(raw=b"\0\1\2", filename="route.gpx2", media_type="application/x-route")
                picture = a2a.Part(raw=PIXEL, filename="map.png", media_type="image/png")
                await task.add_artifact([label, odd, picture])
            case _:
                await task.add_artifact(text(f"In context {context.context_id}."))
        await task.complete()

    async def cancel(self, context, events):
        await TaskUpdater(events, context.task_id, context.context_id).cancel()


def agent(path, versions, streams=True):
    url = f"http://localhost:{PORT}/{path}/rpc"
    card = a2a.AgentCard(
        name="Courier",
        description=f"Speaks {' and '.join(versions)}.",
        capabilities=a2a.AgentCapabilities(streaming=streams),
        supported_interfaces=[
            a2a.AgentInterface(protocol_binding="JSONRPC", protocol_version=v, url=url) for v in versions
        ],
    )
    handler = DefaultRequestHandler(Courier(), InMemoryTaskStore(), card)
    (route,) = create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat="0.3" in versions)

    async def listen(request):
        body = json.loads(await request.body())
        heard.append(body)
        if "1.0" not in versions and "/" not in body["method"]:
            error = {"code": -32601, "message": "Method not found"}
            return JSONResponse({"jsonrpc": "2.0", "id": body["id"], "error": error})
        return await route.endpoint(request)

    return Mount(f"/{path}", routes=[*create_agent_card_routes(card), Route("/rpc", listen, methods=["POST"])])


routes = [agent("both", ["0.3", "1.0"]), agent("old", ["0.3"]), agent("whole", ["1.0"], streams=False)]
app = Starlette(routes=[Route("/heard", lambda _: JSONResponse(heard)), *routes])
uvicorn.run(app, host="127.0.0.1", port=PORT, log_level="critical")
