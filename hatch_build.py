"""Puts the built app in the wheel, with compressed copies of its files."""

import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import brotli
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A compressed copy would hide an edit of these.
EDITABLE = {"config.json", "index.html"}


# The number of type parameters differs between releases of hatchling.
class AppHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves the checkout's dist/.
        if version == "editable":
            return
        built = Path(os.environ.get("RUNLANE_APP") or self.build_app())
        if not (built / "index.html").is_file():
            raise FileNotFoundError(f"There is no built app in {built}.")
        self.staging = tempfile.TemporaryDirectory()
        app = shutil.copytree(built, Path(self.staging.name, "app"))
        for file in list(app.rglob("*")):
            if file.is_file() and file.name not in EDITABLE:
                write_compressed_copies(file)
        build_data["force_include"][str(app)] = "runlane/app"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self.staging.cleanup()

    def build_app(self) -> Path:
        subprocess.run(["bash", "dev", "build"], cwd=self.root, check=True)
        return Path(self.root, "dist")


def write_compressed_copies(file: Path) -> None:
    content = file.read_bytes()
    for suffix, compressed in {".br": brotli.compress(content), ".gz": gzip.compress(content, mtime=0)}.items():
        # Fonts and pictures are compressed already.
        if len(compressed) < 0.9 * len(content):
            file.with_name(file.name + suffix).write_bytes(compressed)
