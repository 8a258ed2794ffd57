"""Lets a test see what a server was sent, and puts the server behind a token at /locked."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, RedirectResponse

TOKEN = "token-for-the-remote"
PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c63f8cfc0f01f00050001ff89993d1d0000000049454e44ae426082"
)


class Witness:
    def __init__(self, app):
        self.app, self.seen = app, []

    async def __call__(self, scope, receive, send):
        await (self.choose(scope) if scope["type"] == "http" else self.app)(scope, receive, send)

    def choose(self, scope):
        path, headers = scope["path"], Headers(scope=scope)
        if path == "/seen":
            return JSONResponse(self.seen)
        self.seen.append({**headers, "query": scope["query_string"].decode()})
        if path == "/echo":
            return JSONResponse([headers.get("authorization")])
        if path.startswith("/moved/"):
            # To this same server, under its other name.
            return RedirectResponse(f"http://127.0.0.1:{scope['server'][1]}{path.removeprefix('/moved')}")
        if path.startswith("/locked/"):
            if headers.get("authorization") != f"Bearer {TOKEN}":
                return JSONResponse({"detail": f"{headers.get('authorization')} will not do"}, 401)
            scope["root_path"] = "/locked"
        return self.app
