"""The built app, as a web site."""

from collections.abc import Mapping
from pathlib import Path

from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope


def default_app_folder() -> Path:
    """The app inside the package, or else the checkout's build."""
    package = Path(__file__).parent
    return package / "app" if (package / "app/index.html").is_file() else package.parents[1] / "dist"


class AppFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Another site could frame the app and steer the user's clicks. A <meta> policy cannot forbid that.
        response.headers["content-security-policy"] = "frame-ancestors 'self'"
        return response


def site_routes(app_folder: Path, config: Mapping[str, str | bool]) -> list[BaseRoute]:
    """The app's files, with `config` as its config.json."""

    async def serve_config(_: Request) -> JSONResponse:
        return JSONResponse(config, headers={"cache-control": "no-store"})

    files = GZipMiddleware(AppFiles(directory=app_folder, html=True), compresslevel=6)
    return [Route("/config.json", serve_config), Mount("/", files)]
