"""Runlane as its users get it: in an environment of its own, far from the checkout."""

import os
import re
import signal
import subprocess
import sys
import threading
import venv
from contextlib import closing, contextmanager

from servers import ROOT, Lab, answers, free_port, until


def build_wheel(folder):
    """From the app that is already in dist/."""
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "RUNLANE_APP": "dist"}, check=True)
    return next(folder.glob("*.whl"))


class Environment:
    """Its commands see its own bin/ and nothing else, so no Rust and no Node."""

    def __init__(self, folder, *install):
        self.folder, self.bin = folder, folder / "bin"
        self.env = {"PATH": str(self.bin), "HOME": str(folder)}
        venv.create(folder, symlinks=True)
        self.site_packages = next(folder.glob("lib/*/site-packages"))
        self.pip("install", "--no-compile", *install)

    def pip(self, *arguments):
        command = [sys.executable, "-m", "pip", "--python", self.bin / "python", "--disable-pip-version-check"]
        # A build must not lean on the tools that ./dev keeps for this checkout.
        path = [entry for entry in os.get_exec_path() if not entry.startswith(str(ROOT))]
        env = {**os.environ, "PATH": os.pathsep.join(path)}
        done = subprocess.run([*command, *arguments], cwd=self.folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def packages(self):
        return self.pip("freeze").splitlines()

    def run(self, *command):
        return subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)

    def start(self, *command, **more_env):
        env = self.env | more_env
        return subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.PIPE, text=True)


class InstalledRunlane:
    """The `runlane` command of an environment, with the app that came in its package."""

    def __init__(self, environment, *options):
        self.process = environment.start("runlane", "--port", "0", "--no-open", *options)
        self.greeting = self.process.stdout.readline() + self.process.stdout.readline()
        self.origin = re.search(r"http://[^/]+", self.greeting)[0]
        threading.Thread(target=self.process.stdout.read, daemon=True).start()
        until(lambda: answers(f"{self.origin}/config.json"))

    def close(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)


@contextmanager
def serving_a_lab(environment, folder):
    """`runlane --server`, and the AgentOS that it names."""
    port = free_port()
    lab = Lab(folder, [f"http://localhost:{port}"])
    try:
        with closing(InstalledRunlane(environment, "--port", str(port), "--server", lab.url)) as site:
            yield site, lab
    finally:
        lab.stop()
