"""The `runlane` command, and the demo's tour."""

import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from servers import APP, ROOT, Runlane, until


def test_the_demo_is_connected_and_says_that_it_is_scripted(app):
    app.open()
    expect(app.status).to_contain_text("Connected")
    expect(app.page.get_by_text("the model is scripted")).to_be_visible()
    app.choose("Analyst")
    app.button("Which teas earn the most?").click()
    app.shows("Matcha earns the most")
    app.settles()
    expect(app.transcript.get_by_role("row")).to_have_count(6)
    expect(app.unfold("Tool run_sql").get_by_role("cell").first).to_have_text("Matcha")
    app.chat("Something else")
    app.shows("it has no answer to that")


def test_the_demo_team_has_a_nested_team_and_a_real_mcp_server(app):
    app.open(team="release-crew").button("Is 2.4 ready to ship?").click()
    app.shows("I recommend")
    app.settles()
    app.reload()
    app.unfold("Reviewer")
    expect(app.unfold("Tool list_issues")).to_contain_text("SHOP-211")
    app.unfold("Security")
    expect(app.card("Licences")).to_contain_text("The model is overloaded")


@pytest.mark.parametrize(
    ("route", "prompt", "ending"),
    [
        ({"agent": "operator"}, "Deploy 2.4 to production", "Production is on 2.4.0"),
        ({"workflow": "weekly-report"}, "Write this week's report", "Published: This week at the shop"),
    ],
)
def test_the_demo_asks_before_it_acts(app, route, prompt, ending):
    app.open(**route).button(prompt).click()
    app.button("Approve").click()
    app.shows(ending)


def test_the_demo_draws_a_chart(app):
    app.open(agent="analyst").button("Draw a chart of revenue").click()
    expect(app.transcript.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 1120)


def test_a_busy_port_is_named(site):
    port = site.origin.rsplit(":", 1)[1]
    run = subprocess.run(
        [shutil.which("runlane"), "--app", ROOT / "dist", "--port", port], capture_output=True, text=True
    )
    assert run.returncode == 1
    assert f"port {port} is in use" in run.stderr


def test_the_server_option_is_the_default_server(new_tab):
    site = Runlane("--server", "localhost:1")
    try:
        expect(new_tab(site.origin).open().page.get_by_label("Server address")).to_have_value("localhost:1")
    finally:
        site.stop()


class Provider(BaseHTTPRequestHandler):
    """The smallest OpenAI-compatible server."""

    def do_POST(self):
        model = json.loads(self.rfile.read(int(self.headers["content-length"])))["model"]
        chunk = {"id": "1", "choices": [{"index": 0, "delta": {"content": f"Hello from {model}"}}]}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())


def test_a_real_model_takes_the_place_of_the_script_and_ctrl_c_leaves_no_process(new_tab, tmp_path):
    def is_gone():
        try:
            os.killpg(site.process.pid, 0)
        except ProcessLookupError:
            return True

    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{provider.server_port}/v1"
        site = Runlane("--demo", "--data", tmp_path, "--model", "tiny", "--model-url", url)
        try:
            app = new_tab(site.origin).open(agent="analyst")
            app.chat("Hi")
            app.shows("Hello from tiny")
            expect(app.page.get_by_text("scripted")).to_have_count(0)
        finally:
            assert site.stop() == 0
            provider.shutdown()
    until(is_gone)


def test_a_data_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    for data, cause in (("file", "is a file"), ("file/inside", "cannot be made")):
        command = ["runlane", "--app", APP, "--port", "0", "--no-open", "--demo", "--data", tmp_path / data]
        refusal = subprocess.run(command, capture_output=True, text=True)
        assert (refusal.returncode, cause in refusal.stderr) == (2, True)
