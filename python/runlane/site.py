"""The built app, as a web site."""

from pathlib import Path

from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles


def site_routes(app_folder: Path, config: dict[str, str]) -> list[BaseRoute]:
    """The app's files, with `config` as its config.json."""

    async def serve_config(_: Request) -> JSONResponse:
        return JSONResponse(config, headers={"cache-control": "no-store"})

    files = GZipMiddleware(StaticFiles(directory=app_folder, html=True), compresslevel=6)
    return [Route("/config.json", serve_config), Mount("/", files)]
