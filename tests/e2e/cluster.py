"""The files of deploy/, unchanged, as processes on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from managed import Api
from servers import ROOT, answers, free_port, until

DEPLOY = ROOT / "deploy"
KEY = "only-for-this-check"
# As in nginx.conf.
FRONT_PORT, REPLICA_PORTS = 8700, (8701, 8702)
# PostgreSQL refuses to run as root.
UNPRIVILEGED = {"user": "nobody"} if os.getuid() == 0 else {}


class Replica(Api):
    """Its API key at the provider is its name, which shows where a run executes."""

    def __init__(self, folder, port, env):
        super().__init__(f"http://localhost:{port}", KEY)
        self.port, self.name, self.log = port, f"replica-{port}", folder / f"replica-{port}.log"
        self.env = {
            **os.environ,
            **env,
            "OS_SECURITY_KEY": KEY,
            "RUNLANE_SECRET_KEY": KEY,
            "OPENAI_API_KEY": self.name,
        }

    def start(self):
        command = [sys.executable, "-m", "uvicorn", "--app-dir", DEPLOY, "replica:app", "--port", str(self.port)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        until(lambda: answers(f"{self.url}/health") or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def killed(self):
        self.kill()
        try:
            yield
        finally:
            self.start()


class Cluster(Api):
    def __init__(self, folder, replicas):
        self.folder, self.replicas, self.origin = folder, replicas, f"http://localhost:{FRONT_PORT}"
        super().__init__(f"{self.origin}/api", KEY)

    def pair(self, name):
        """The replica of that name, and the other."""
        return sorted(self.replicas, key=lambda replica: replica.name != name)

    def access_log(self):
        return (self.folder / "access.log").read_text().splitlines()


@contextmanager
def running_cluster(model_url):
    for port in (FRONT_PORT, *REPLICA_PORTS):
        # Fails if another program has the port, before anything is sent to it.
        socket.create_server(("127.0.0.1", port)).close()
    with ExitStack() as stack:
        # Not one of pytest's folders, which only their owner may enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if UNPRIVILEGED:
            shutil.chown(folder, **UNPRIVILEGED)
        env = {
            "DATABASE_URL": stack.enter_context(postgres(folder)),
            "REDIS_URL": stack.enter_context(redis(folder)),
            "MODEL": "scripted",
            "MODEL_URL": model_url,
        }
        replicas = [Replica(folder, port, env) for port in REPLICA_PORTS]
        # One after the other, or they race to create the tables.
        for replica in replicas:
            stack.callback(replica.kill)
            replica.start()
        stack.enter_context(nginx(folder))
        yield Cluster(folder, replicas)


@contextmanager
def daemon(folder, command, is_ready):
    log = folder / f"{command[0]}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **UNPRIVILEGED)
    try:
        until(lambda: process.poll() is not None or is_ready(log.read_text()))
        assert process.poll() is None, log.read_text()
        yield
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(60)


@contextmanager
def postgres(folder):
    create = ["initdb", "--pgdata=data", "--username=runlane", "--auth=trust", "--encoding=UTF8", "--no-locale"]
    subprocess.run(create, cwd=folder, check=True, stdout=subprocess.DEVNULL, **UNPRIVILEGED)
    port = free_port()
    command = ["postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    with daemon(folder, command, lambda log: "ready to accept connections" in log):
        yield f"postgresql+psycopg://runlane@127.0.0.1:{port}/postgres"


@contextmanager
def redis(folder):
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with daemon(folder, command, lambda log: "Ready to accept connections" in log):
        yield f"redis://127.0.0.1:{port}"


def nginx(folder):
    (tarball,) = (ROOT / "target/package").glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(folder, filter="data")
    (folder / tarball.name.removesuffix(".tar.gz")).rename(folder / "app")
    shutil.copy(DEPLOY / "config.json", folder / "app")
    shutil.copy(DEPLOY / "nginx.conf", folder)
    command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
    return daemon(folder, command, lambda _: answers(f"http://localhost:{FRONT_PORT}/config.json"))
