"""The management API's routes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from runlane.manage.access import check_access
from runlane.manage.database import StoreError
from runlane.manage.failures import BadField, Failure, Outdated
from runlane.manage.forms import field_error
from runlane.manage.management import Management
from runlane.manage.routes.agents import add_agent_routes
from runlane.manage.routes.servers import add_server_routes
from runlane.manage.routes.stored import add_stored_routes

PREFIX = "/runlane"
LONGEST_REQUEST_SECONDS = 11.5


def management_router(management: Management) -> APIRouter:
    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            # A tool has its server's own time limit.
            seconds = None if self.name == "call_tool" else LONGEST_REQUEST_SECONDS
            return partial(guarded, management, super().get_route_handler(), seconds)

    router = APIRouter(prefix=PREFIX, route_class=GuardedRoute, include_in_schema=False)
    add_server_routes(router, management)
    add_agent_routes(router, management)
    add_stored_routes(router, management)
    return router


async def guarded(
    management: Management, handle: Callable[[Request], Awaitable[Response]], seconds: float | None, request: Request
) -> Response:
    """Errors are answered here, since AgentOS's handlers would log and echo the body."""
    detail: object
    try:
        check_access(management.agent_os, request, management.token)
        async with asyncio.timeout(seconds):
            await management.catch_up()
            return await handle(request)
    except RequestValidationError as error:
        status, detail = 422, [field_error(one) for one in error.errors()]
    except BadField as error:
        status, detail = 422, [{"loc": ["body", error.field], "msg": str(error)}]
    except Outdated:
        status, detail = 409, [{"loc": ["body", "edition"], "msg": "It has been changed since that edition."}]
    except Failure as error:
        status, detail = 400, str(error)
    except HTTPException as error:
        status, detail = error.status_code, error.detail
    except StoreError as error:
        status, detail = 503, str(error)
    except TimeoutError:
        status, detail = 504, "The AgentOS took too long. Refresh to see whether the change was made."
    return JSONResponse({"detail": detail}, status)
