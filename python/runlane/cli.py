"""The `runlane` command."""

import argparse
import contextlib
import errno
import os
import socket
import sys
import threading
import webbrowser
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from runlane.mounting import around, guarded_app
from runlane.site import default_app_folder, site_routes

LOOPBACK = "127.0.0.1"
DEMO_PATH = "demo"
SCRIPTED_NOTICE = "Demo: the model is scripted. The tools, MCP server and database are real."


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="runlane", description="Serve Runlane, a workbench for Agno's AgentOS.")
    parser.add_argument("--version", action="version", version=f"runlane {version('runlane')}")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--server", metavar="URL", default="localhost:7777", help="your AgentOS (%(default)s)")
    target.add_argument("--demo", action="store_true", help="run the demo AgentOS and connect to it")
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=int, default=3000, help="AgentOS allows %(default)s without any setting")
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--app", metavar="FOLDER", type=Path, default=default_app_folder(), help="the built app (%(default)s)"
    )
    demo = parser.add_argument_group("demo")
    demo.add_argument("--data", metavar="FOLDER", type=Path, default=Path.home() / ".runlane", help="for its database")
    demo.add_argument("--model", metavar="ID", help="a real model in place of the script; its key is OPENAI_API_KEY")
    demo.add_argument(
        "--model-url", metavar="URL", help="an OpenAI-compatible server, such as http://localhost:8080/v1"
    )
    options = parser.parse_args()
    if options.model_url and not options.model:
        parser.error("--model-url needs --model")
    if options.model and not options.demo:
        parser.error("--model is for the demo; your own AgentOS has its own models")
    if not 0 <= options.port <= 65535:
        parser.error("--port must be between 0 and 65535")
    if not (options.app / "index.html").is_file():
        parser.error(f"there is no built app in {options.app}; run ./dev build")
    if options.demo:
        try:
            options.data.mkdir(parents=True, exist_ok=True)
        except FileExistsError:
            parser.error(f"--data must be a folder, and {options.data} is a file")
        except OSError as error:
            parser.error(f"the folder {options.data} cannot be made: {error.strerror}. Choose another with --data")
        if not os.access(options.data, os.W_OK):
            parser.error(f"the folder {options.data} cannot be written to. Choose another with --data")
    return options


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(f"runlane: port {port} is in use. Stop the program that has it, or choose another with --port.")
        sys.exit(f"runlane: cannot listen on {authority(host, port)}: {error.strerror}. Check --host and --port.")


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def origin_of(host: str, port: int) -> str:
    # AgentOS allows localhost by default, and not 127.0.0.1.
    is_local = host in {LOOPBACK, "::1"} or ip_address(host).is_unspecified
    return f"http://{authority('localhost' if is_local else host, port)}"


def demo_site(options: argparse.Namespace) -> tuple[Starlette, str | None]:
    """With the token that managing needs."""
    # Imported here, so that serving the app alone needs no Agno.
    try:
        from runlane.demo.agentos import build_demo
        from runlane.manage.attach import add_management
    except ImportError as error:
        sys.exit(f"runlane: --demo needs the extra runlane[demo]. Install Runlane again with [demo]. ({error})")

    demo = build_demo(options.data, options.model, options.model_url)
    api = guarded_app(demo)
    token = add_management(demo, api)
    notice = f"Demo, with the model {options.model}." if options.model else SCRIPTED_NOTICE
    routes = [Mount(f"/{DEMO_PATH}", api), *site_routes(options.app, {"server": f"./{DEMO_PATH}", "notice": notice})]
    return around(api, routes), token


def main() -> None:
    options = parse_options()
    listener = listen(options.host, options.port)
    host, port = listener.getsockname()[:2]
    origin = origin_of(host, port)
    with contextlib.suppress(KeyboardInterrupt):
        if options.demo:
            site, token = demo_site(options)
            server = f"{origin}/{DEMO_PATH}"
        else:
            site, token = Starlette(routes=site_routes(options.app, {"server": options.server})), None
            server = options.server
        # The link names the server, since the browser may remember another.
        link = f"{origin}/?{urlencode({'server': server}, safe=':/')}"
        if token:
            link += f"#manage={token}"
        print(f"Runlane is at {link}\nListening on {authority(host, port)}. Ctrl-C stops it.", flush=True)
        if options.demo and not ip_address(host).is_loopback:
            print("The demo has no key: whoever can reach this port can run its agents.", file=sys.stderr)
        if not options.no_open:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        uvicorn.Server(uvicorn.Config(site, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
