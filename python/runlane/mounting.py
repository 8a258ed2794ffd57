"""The app and an AgentOS, served from one origin."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route

from runlane.once import add_guards
from runlane.site import default_app_folder, site_routes

if TYPE_CHECKING:
    from agno.os import AgentOS
    from fastapi import FastAPI


def mount(
    agent_os: "AgentOS",
    *,
    manage: bool = False,
    auth_env: Collection[str] = (),
    app_folder: Path | str | None = None,
) -> Starlette:
    """An ASGI app with Runlane at `/ui/` and `agent_os` at `/`.

    `manage` adds the management API at `/runlane/`. `auth_env` names the environment variables
    that may be sent to remote agents as their token.
    """
    folder = Path(app_folder or default_app_folder())
    if not (folder / "index.html").is_file():
        raise FileNotFoundError(f"There is no built app in {folder}. Run ./dev build, or pass app_folder.")
    api = guarded_app(agent_os)
    if manage:
        try:
            from runlane.manage.attach import add_management
        except ImportError as error:
            raise ImportError(f"manage=True needs the extra runlane[manage]: {error}") from error
        if token := add_management(agent_os, api, auth_env):
            # The port is chosen later, by whoever serves the app.
            path = f"/ui/?page=agents#manage={token}"
            print(f"This AgentOS has no key. To manage it, open this path on it: {path}", file=sys.stderr, flush=True)
    # Beside AgentOS rather than inside it, which would demand its key for every file and strip the slash of /ui/.
    site = Mount("/ui", routes=site_routes(folder, {"server": "../", "pin": True}))
    return around(api, [Route("/ui", add_slash), site, Mount("/", api)])


def guarded_app(agent_os: "AgentOS") -> "FastAPI":
    """AgentOS's app, in which runs start once and stored agents keep their tools' safeguards."""
    # Imported here, so that serving the app alone needs no Agno.
    from runlane.live_tools import keep_tools_live

    api = agent_os.get_app()
    add_guards(agent_os, api)
    if agent_os.registry is not None:
        keep_tools_live(agent_os.registry, api)
    return api


def around(api: Starlette, routes: list[BaseRoute]) -> Starlette:
    """Starlette does not start an app that is mounted, and AgentOS needs its start-up to run."""

    def lifespan(_: Starlette) -> Any:
        return api.router.lifespan_context(api)

    return Starlette(routes=routes, lifespan=lifespan)


async def add_slash(request: Request) -> RedirectResponse:
    # Relative, since a proxy may have stripped a prefix.
    return RedirectResponse(f"ui/?{request.url.query}".removesuffix("?"))
