"""A managed AgentOS, and the servers that can be added to it. Each is a process on loopback."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
from servers import ROOT, Lab, answers, call, free_port, until
from witness import TOKEN

HERE = Path(__file__).parent
MODEL = {"id": "scripted", "provider": "Runlane"}


class Api:
    """The HTTP API of an AgentOS."""

    def __init__(self, url, key=None, token=""):
        headers = {"authorization": f"Bearer {key}"} if key else {"runlane-token": token}
        self.url, self.http = url, httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False)

    def ask(self, method, path, body=None):
        """The JSON of a call that must succeed."""
        reply = self.http.request(method, path, json=body)
        assert reply.is_success, f"{reply.status_code} {reply.text}"
        return reply.json() if reply.content else None

    def store(self, kind, name, **config):
        """Publishes an agent or a team whose id is its name in lower case."""
        entity_id = name.lower()
        config = {"id": entity_id, "name": name, "model": MODEL, **config}
        component = {"name": name, "component_id": entity_id, "component_type": kind, "stage": "published"}
        self.ask("POST", "/components", {**component, "config": config})

    def give_tools(self, agent, server, **config):
        """Stores an agent with all the tools of a server, as the management API describes that."""
        self.store("agent", agent, tools=[{**tool, "toolkit": server["name"]} for tool in server["tools"]], **config)

    def run(self, path, message, **form):
        """The events of a run of, say, `agents/solo`."""
        reply = self.http.post(f"/{path}/runs", data={"message": message, "stream": "true", **form})
        assert reply.is_success, f"{reply.status_code} {reply.text}"
        return [json.loads(line[5:]) for line in reply.text.splitlines() if line.startswith("data:")]


class Process:
    """Keeps its port and its data across `stop` and `start`."""

    def __init__(self, folder, arguments, ready_url, env=None, wait=True, python=sys.executable):
        self.command, self.ready_url = [python, *map(str, arguments)], ready_url
        self.env = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "PYTHONUNBUFFERED": "1", **(env or {})}
        self.log = folder / f"{self.port}.log"
        self.start(wait)

    def start(self, wait=True):
        """Without `wait`, several can start at once; call `ready` on each."""
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)
        if wait:
            self.ready()

    def ready(self):
        until(lambda: answers(self.ready_url) or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class Inventory(Process):
    """An MCP server over HTTP at `url`. At `locked_url` it demands `Authorization: Bearer {TOKEN}`."""

    def __init__(self, folder, wait=True):
        self.port = free_port()
        self.origin = f"http://localhost:{self.port}"
        self.url, self.locked_url = f"{self.origin}/mcp", f"{self.origin}/locked/mcp"
        super().__init__(folder, [HERE / "inventory.py", "http", self.port], f"{self.origin}/seen", wait=wait)

    def seen(self):
        """The headers of every request since it started."""
        return call(self.ready_url)


class Oddities(Process):
    """MCP servers that do what few do: an open one at `url`, and one with OAuth at `guarded_url`."""

    def __init__(self, folder, wait=True):
        self.port = free_port()
        self.origin = f"http://localhost:{self.port}"
        self.url, self.guarded_url = f"{self.origin}/open/mcp", f"{self.origin}/mcp"
        super().__init__(folder, [HERE / "oddities.py", self.port], f"{self.origin}/lab/grants", wait=wait)

    def grants(self):
        """How each token that it gave out was asked for."""
        return call(self.ready_url)

    def do(self, what):
        call(f"{self.origin}/lab/{what}", {})


class Courier(Process):
    """An agent on the A2A SDK, under `origin` at /both, /old (0.3 only) and /whole (1.0 only, without streaming)."""

    def __init__(self, folder, wait=True):
        self.port = free_port()
        self.origin = f"http://localhost:{self.port}"
        super().__init__(folder, [HERE / "courier.py", self.port], f"{self.origin}/heard", wait=wait)

    def heard(self, words):
        """The calls that held these words."""
        return [one for one in call(self.ready_url) if words in json.dumps(one)]


class Scout(Process):
    """A second AgentOS at `url`, whose A2A agent is at `base_url`. `locked_url` needs the auth_env SCOUT_TOKEN."""

    script, release, seen = Lab.script, Lab.release, Inventory.seen

    def __init__(self, folder, wait=True, python=sys.executable):
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.base_url, self.locked_url = f"{self.url}/a2a/agents/scout", f"{self.url}/locked/a2a/agents/scout"
        arguments = [HERE / "remote_os.py", self.port, folder / "scout.db"]
        super().__init__(folder, arguments, f"{self.url}/seen", wait=wait, python=python)


class Managed(Process, Api):
    """An AgentOS behind `runlane.mount`. Two with the same folder are replicas."""

    script, release, effects, requests = Lab.script, Lab.release, Lab.effects, Lab.requests
    runs = Lab.runs

    def __init__(self, folder, origins=(), *, key=None, prefix="", app_folder=None, wait=True, env=None, **settings):
        """`settings` are those of managed_os.py."""
        self.folder, self.port = folder, free_port()
        Api.__init__(self, f"http://localhost:{self.port}{prefix}", key)
        if app_folder is None:
            app_folder = folder / "app"
            app_folder.mkdir(exist_ok=True)
            (app_folder / "index.html").write_text("<title>Runlane</title>")
        python = settings.pop("python", sys.executable)
        settings = {
            "port": self.port,
            "folder": str(folder),
            "db_url": os.environ.get("E2E_POSTGRES_URL", f"sqlite:///{folder / 'managed.db'}"),
            "origins": list(origins),
            "prefix": prefix,
            "app_folder": str(app_folder),
            **settings,
        }
        env = {"SCOUT_TOKEN": TOKEN, **({"OS_SECURITY_KEY": key} if key else {}), **(env or {})}
        arguments = [HERE / "managed_os.py", json.dumps(settings)]
        super().__init__(folder, arguments, f"{self.url}/health", env, wait, python)

    def ready(self):
        super().ready()
        self.token = "".join(re.findall(r"#manage=(\w+)", self.log.read_text())[-1:])
        self.http.headers["runlane-token"] = self.token
        return self

    def add_server(self, name, url, **more):
        """Also stores an agent of the same name, with all the server's tools."""
        server = self.ask("POST", "/runlane/servers", {"name": name, "url": url, **more})
        self.give_tools(name, server)
        return server

    def calling(self, tool, **arguments):
        """The prompt at which the model makes this call, and then says "Done."."""
        return self.script({"calls": [[tool, arguments]]}, {"text": "Done."})

    def is_stdio_running(self):
        with contextlib.suppress(ProcessLookupError):
            return os.kill(int((self.folder / "stdio.pid").read_text()), 0) is None

    def break_stdio(self):
        """Ends the stdio server `depot` that started last, and keeps it from starting until `mend_stdio`."""
        (self.folder / "stdio.broken").touch()
        os.kill(int((self.folder / "stdio.pid").read_text()), signal.SIGKILL)

    def mend_stdio(self):
        (self.folder / "stdio.broken").unlink()
