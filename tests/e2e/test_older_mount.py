"""`runlane.mount` on the older releases of Agno."""

import pytest
from conftest import serve
from servers import ROOT, Lab


@pytest.fixture(params=["agno2", "agno31"])
def mounted(request, tmp_path, origins):
    yield from serve(Lab(tmp_path, origins, ROOT / f".tools/{request.param}/bin/python", MOUNT="1"))


def test_an_approved_tool_runs_once(app, mounted):
    app.open(mounted, agent="solo").chat(
        mounted.script({"calls": [["delete_file", {"path": "old"}]]}, {"text": "Gone"})
    )
    app.button("Approve").click()
    app.shows("Gone")
    assert len(mounted.effects("old")) == 1
