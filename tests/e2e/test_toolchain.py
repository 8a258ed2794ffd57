"""./dev tells a user with older tools what to do."""

import os
import shutil
import subprocess

import pytest
from servers import ROOT


@pytest.mark.parametrize(
    ("program", "says", "advice"),
    [("rustc", "rustc 1.96.0 (old)", "rustup update stable"), ("node", "v22.1.0", "Node.js 26 or later is needed")],
)
def test_an_older_tool_is_named_with_the_way_to_update_it(tmp_path, program, says, advice):
    for name in ("dev", "Cargo.toml", "package.json", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    older = tmp_path / "bin"
    older.mkdir()
    # With micromamba, ./dev would fetch a Node.js of its own.
    for name, script in {program: f"echo '{says}'", "micromamba": "true"}.items():
        (older / name).write_text(f"#!/bin/sh\n{script}\n")
        (older / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{older}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([tmp_path / "dev", "build"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert advice in done.stderr
