"""The built app, as a web site."""

import os
import re
from collections.abc import Mapping
from html.parser import HTMLParser
from pathlib import Path

from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import PathLike, StaticFiles
from starlette.types import Scope

# The build names this folder after its content.
HASHED_FOLDER = re.compile(r"app-[0-9a-f]{16}")
COMPRESSED_SUFFIXES = {"br": ".br", "gzip": ".gz"}
# Another site could frame the app and steer the user's clicks. A <meta> policy cannot forbid that.
FRAMING_POLICY = "frame-ancestors 'self'"
# The page that shows generated HTML holds the rest of its own policy.
PREVIEW_POLICY = f"sandbox allow-scripts; {FRAMING_POLICY}"


def default_app_folder() -> Path:
    """The app inside the package, or else the checkout's build."""
    package = Path(__file__).parent
    return package / "app" if (package / "app/index.html").is_file() else package.parents[1] / "dist"


def site_routes(app_folder: Path, config: Mapping[str, str | bool]) -> list[BaseRoute]:
    """The app's files, with `config` as its config.json."""

    async def serve_config(_: Request) -> JSONResponse:
        return JSONResponse(config, headers={"cache-control": "no-store"})

    # For a checkout's build, which has no compressed copies.
    files = GZipMiddleware(AppFiles(app_folder), compresslevel=6)
    return [Route("/config.json", serve_config), Mount("/", files)]


class AppFiles(StaticFiles):
    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, html=True)
        page = PolicyReader()
        page.feed((folder / "index.html").read_text(encoding="utf-8"))
        self.policy = "; ".join([*page.policies, FRAMING_POLICY])

    def file_response(
        self, full_path: PathLike, stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        file = Path(full_path)
        policy = PREVIEW_POLICY if file.name == "preview.html" else self.policy
        headers = {"cache-control": cache_rule(Path(self.get_path(scope))), "content-security-policy": policy}
        accepted = accepted_encodings(scope)
        for encoding, suffix in COMPRESSED_SUFFIXES.items():
            copy = file.with_name(file.name + suffix)
            if encoding in accepted and copy.is_file():
                file, stat_result = copy, copy.stat()
                headers |= {"content-encoding": encoding, "vary": "Accept-Encoding"}
                break
        response = super().file_response(file, stat_result, scope, status_code)
        response.headers.update(headers)
        return response


def cache_rule(asked: Path) -> str:
    if asked.parts and HASHED_FOLDER.fullmatch(asked.parts[0]):
        return "public, max-age=31536000, immutable"
    # Two releases' pages can have one size and one date, and so one ETag.
    return "no-store" if asked.name in {"", "index.html"} else "no-cache"


def accepted_encodings(scope: Scope) -> set[str]:
    offers = Headers(scope=scope).get("accept-encoding", "").replace(" ", "").lower().split(",")
    return {offer.partition(";")[0] for offer in offers if not re.search(r";q=0\.?0*$", offer)}


class PolicyReader(HTMLParser):
    """Finds a page's Content-Security-Policy, so that it is written in one place."""

    def __init__(self) -> None:
        super().__init__()
        self.policies: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if given.get("http-equiv") == "Content-Security-Policy" and (policy := given.get("content")):
            self.policies.append(policy)
