"""Processes and sockets that the tests start, all on loopback."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
import uuid
from pathlib import Path

ROOT = Path(__file__).parents[2]
APP = Path(os.environ.get("E2E_APP", ROOT / "dist"))
BROWSER = {
    "executable_path": os.environ.get("CHROMIUM") or shutil.which("chromium"),
    "args": [
        "--host-resolver-rules=MAP lan.test 127.0.0.1",
        "--disable-background-networking",
        "--no-proxy-server",
        "--use-fake-device-for-media-stream",
    ],
}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def call(url, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"content-type": "application/json"}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as reply:
        return json.loads(reply.read() or "null")


def answers(url):
    with contextlib.suppress(OSError):
        return call(url) is not None


class Runlane:
    """The `runlane` command."""

    def __init__(self, *options):
        command = [shutil.which("runlane"), "--app", APP, "--port", "0", "--no-open", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
        self.link = re.search(r"http\S+", self.process.stdout.readline())[0]
        self.origin = self.link.split("/?")[0]
        self.token = self.link.partition("#manage=")[2]
        # Its log must go somewhere, or it blocks once the pipe is full.
        threading.Thread(target=self.process.stdout.read, daemon=True).start()
        until(lambda: answers(f"{self.origin}/config.json"))

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


class Lab:
    """A real AgentOS whose model says what a test tells it to."""

    def __init__(self, folder, origins, python=sys.executable, key=None, program="lab.py", **env):
        self.port, self.key = free_port(), key
        self.url = f"http://localhost:{self.port}"
        self.command = [python, Path(__file__).with_name(program), str(self.port), folder / "lab.db", *origins]
        self.env = {
            **os.environ,
            "PYTHONPATH": str(ROOT / "python"),
            **env,
            **({"OS_SECURITY_KEY": key} if key else {}),
        }
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, env=self.env, stdout=subprocess.DEVNULL)
        until(lambda: answers(f"{self.url}/health") or self.process.poll() is not None)
        assert self.process.poll() is None, "the lab did not start"

    def stop(self):
        self.process.kill()
        self.process.wait()

    def script(self, *replies):
        """Returns the prompt that plays these replies. `⏸` in a text waits there until `release`."""
        prompt = f"play-{uuid.uuid4().hex[:8]}"
        call(f"{self.url}/lab/scripts", {prompt: replies})
        return prompt

    def release(self, prompt):
        call(f"{self.url}/lab/release", {"name": prompt})

    def effects(self, containing):
        """The calls with a side effect that really ran."""
        return [effect for effect in call(f"{self.url}/lab/effects") if containing in effect]

    def requests(self, prompt):
        """What the model was sent each time that it played this script."""
        return call(f"{self.url}/lab/requests?script={prompt}")

    def runs(self, session_id):
        """The stored runs of a session, without those of members."""
        return [row for row in call(f"{self.url}/sessions/{session_id}/runs") if not row.get("parent_run_id")]

    def tokens_used(self):
        """By all the model calls that reached their end."""
        return call(f"{self.url}/lab/tokens")

    def add_session(self, name, agent="solo"):
        body = {"session_name": name, "agent_id": agent}
        return call(f"{self.url}/sessions?type=agent", body)["session_id"]


def delegate(member, task):
    return ["delegate_task_to_member", {"member_id": member, "task": task}]
