"""The wheel, installed outside the checkout, and the static files in it."""

import functools
import json
import re
import shutil
import site as python_site
import threading
import tomllib
from contextlib import closing
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from conftest import App
from installed import Environment, InstalledRunlane, build_wheel, serving_a_lab
from playwright.sync_api import expect
from servers import ROOT, Lab, answers, free_port, until

MOUNTED = """
import sys, runlane, uvicorn
from agno.agent import Agent
from agno.os import AgentOS
from runlane.demo.model import Reply, ScriptedModel
from starlette.applications import Starlette
from starlette.routing import Mount

assert runlane.__file__.startswith(sys.prefix)
agent = Agent(id="solo", model=ScriptedModel(script=lambda _: Reply("Mounted and locked")), telemetry=False)
app = runlane.mount(AgentOS(agents=[agent], telemetry=False))
outer = Starlette(routes=[Mount("/tools/os", app)], lifespan=app.router.lifespan_context)
uvicorn.run(outer, port=int(sys.argv[1]), log_level="warning")
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("env"), wheel)


@pytest.fixture(scope="module")
def installed(environment):
    with closing(InstalledRunlane(environment)) as site:
        yield site


@pytest.fixture
def http(installed):
    with httpx.Client(base_url=installed.origin, trust_env=False) as client:
        yield client


@pytest.fixture
def tab(context):
    """Unlike `new_tab`, this starts no demo."""
    return lambda origin: App(context.new_page(), origin)


def test_the_installed_command_completes_a_chat(tab, environment, tmp_path):
    with serving_a_lab(environment, tmp_path) as (site, lab):
        app = tab(site.origin).open(agent="solo")
        app.chat(lab.script({"text": "From the wheel\n\n```python\nimport this\n```"}))
        app.shows("From the wheel")
        expect(app.transcript.locator(".hljs-keyword")).to_have_text("import")


def test_the_base_install_is_small_and_says_what_the_demo_needs(environment):
    assert len(list(environment.site_packages.glob("*.dist-info"))) < 10
    demo = environment.run("runlane", "--demo", "--port", "0", "--no-open")
    assert demo.returncode == 1
    assert demo.stderr.startswith("runlane: --demo needs the extra runlane[demo]")


def test_it_gives_its_version(environment):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert environment.run("runlane", "--version").stdout == f"runlane {version}\n"


def test_by_default_it_listens_on_loopback_for_a_local_agentos(installed, http):
    assert f"Listening on 127.0.0.1:{http.base_url.port}." in installed.greeting
    assert http.get("/config.json").json() == {"server": "localhost:7777"}


def test_a_host_may_be_a_name(environment):
    with closing(InstalledRunlane(environment, "--host", "localhost")) as site:
        assert "Listening on 127.0.0.1:" in site.greeting


def test_the_page_is_not_cached_and_has_its_policy_as_a_header(http):
    page = http.get("/")
    policy = re.search(r'content="(default-src[^"]+)"', (ROOT / "index.html").read_text())[1]
    assert page.headers["content-security-policy"] == f"{policy}; frame-ancestors 'self'"
    assert page.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("pattern", "is_immutable"),
    [("*/*.wasm", True), ("*/runlane.css", True), ("*/vendor/*.js", True), ("demo.runlane.json", False)],
)
def test_only_a_file_with_a_hash_in_its_path_is_immutable(http, pattern, is_immutable):
    path = next((ROOT / "dist").glob(pattern)).relative_to(ROOT / "dist").as_posix()
    first = http.get(path)
    assert first.headers["cache-control"] == ("public, max-age=31536000, immutable" if is_immutable else "no-cache")
    assert http.get(path, headers={"if-none-match": first.headers["etag"]}).status_code == 304


@pytest.mark.parametrize(("accepted", "sent"), [("gzip, br", "br"), ("br;q=0, gzip;q=0.5", "gzip"), ("identity", None)])
def test_the_best_accepted_copy_is_sent_as_it_was_packed(http, environment, accepted, sent):
    wasm = next((ROOT / "dist").glob("*/*.wasm"))
    path = f"{wasm.parent.name}/{wasm.name}"
    packed = environment.site_packages / "runlane/app" / (path + {"br": ".br", "gzip": ".gz", None: ""}[sent])
    reply = http.get(path, headers={"accept-encoding": accepted})
    assert (reply.headers.get("content-encoding"), reply.headers["content-type"]) == (sent, "application/wasm")
    assert (reply.headers["vary"], int(reply.headers["content-length"])) == ("Accept-Encoding", packed.stat().st_size)
    assert reply.content == wasm.read_bytes()


def test_mount_works_with_a_key_behind_a_prefix(tab, wheel, tmp_path):
    environment = Environment(tmp_path, "--no-deps", wheel)
    # Borrows Agno from the tests' environment, since installing it takes a minute.
    (environment.site_packages / "agno.pth").write_text("\n".join(python_site.getsitepackages()))
    port = free_port()
    server = environment.start("python", "-c", MOUNTED, str(port), OS_SECURITY_KEY="the-key")
    try:
        until(lambda: answers(f"http://localhost:{port}/tools/os/health"))
        app = tab(f"http://localhost:{port}/tools/os/ui").open(agent="solo")
        app.page.get_by_label("Token").fill("the-key")
        app.button("Connect").click()
        app.chat("Hello")
        app.shows("Mounted and locked")
    finally:
        server.kill()
        server.wait()


def test_the_static_files_work_from_a_plain_server_under_a_sub_path(tab, environment, tmp_path):
    folder = shutil.copytree(environment.site_packages / "runlane/app", tmp_path / "www/tools/runlane")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        origin = f"http://localhost:{files.server_port}"
        lab = Lab(tmp_path, [origin])
        threading.Thread(target=files.serve_forever, daemon=True).start()
        try:
            (folder / "config.json").write_text(json.dumps({"server": lab.url, "pin": True}))
            app = tab(f"{origin}/tools/runlane").open(f"{origin}/ignored", agent="solo")
            app.chat(lab.script({"text": "From plain files"}))
            app.reload()
            app.shows("From plain files")
            expect(app.page).to_have_url(re.compile(r"/tools/runlane/\?"))
        finally:
            files.shutdown()
            lab.stop()
