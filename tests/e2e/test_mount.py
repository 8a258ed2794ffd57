"""`runlane.mount`, and the management API's rules that need no other process."""

import asyncio
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import AsyncMock, Mock
from urllib.parse import urljoin

import httpx
import jwt
import pytest
import runlane
from a2a import types as a2a
from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.os import AgentOS
from agno.os.config import AuthorizationConfig
from agno.os.settings import AgnoAPISettings
from runlane.demo.model import ScriptedModel
from runlane.manage.a2a_answer import Answer
from runlane.manage.addresses import check_peer, check_request, parse_address
from runlane.manage.concealing import conceal
from runlane.manage.failures import Failure
from runlane.manage.masking import mask_command
from servers import until
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

SIGNING_KEY = "only-for-these-tests-and-long-enough"


def mounted(folder, manage=True, **options):
    (folder / "index.html").write_text("<title>Runlane</title>")
    agents = [Agent(id="solo", model=ScriptedModel(), telemetry=False)]
    options = {"db": SqliteDb(db_file=str(folder / "os.db")), **options}
    return runlane.mount(AgentOS(agents=agents, telemetry=False, **options), manage=manage, app_folder=folder)


def client(app, peer="127.0.0.1"):
    """Calls the app in this process. No socket is opened."""
    return TestClient(app, base_url="http://localhost:7777", client=(peer, 1))


def admin(folder):
    browser = client(mounted(folder, settings=AgnoAPISettings(os_security_key="abc")))
    browser.headers.update(bearer("abc"))
    return browser


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def test_the_package_and_the_plain_command_do_not_import_agno():
    check = "import sys, runlane.cli; runlane.mount; sys.exit('agno' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_app_is_open_and_finds_a_locked_agentos_behind_a_prefix(tmp_path):
    app = mounted(tmp_path, manage=False, settings=AgnoAPISettings(os_security_key="abc"))
    browser = client(Starlette(routes=[Mount("/tools/os", app)]))
    page = browser.get("/tools/os/ui?agent=solo")
    assert (page.text, page.url.raw_path) == ("<title>Runlane</title>", b"/tools/os/ui/?agent=solo")
    assert page.headers["content-security-policy"] == "frame-ancestors 'self'"
    config = browser.get("/tools/os/ui/config.json").json()
    assert config == {"server": "../", "pin": True}
    server = urljoin(str(page.url), config["server"])
    assert browser.get(f"{server}agents").status_code == 401
    assert browser.get(f"{server}agents", headers=bearer("abc")).json()[0]["id"] == "solo"
    assert browser.get(f"{server}runlane/servers", headers=bearer("abc")).status_code == 404


def test_a_missing_app_or_database_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no built app"):
        runlane.mount(Mock(), app_folder=tmp_path)
    with pytest.raises(ValueError, match="SqliteDb or a PostgresDb"):
        mounted(tmp_path, db=None)


def test_under_jwt_only_the_admin_scope_may_manage(tmp_path):
    config = AuthorizationConfig(verification_keys=[SIGNING_KEY], algorithm="HS256")
    browser = client(mounted(tmp_path, authorization=True, authorization_config=config), peer="192.0.2.1")

    def holding(*scopes):
        return bearer(jwt.encode({"sub": "ada", "scopes": scopes}, jwt.Key.load(SIGNING_KEY, "HS256")))

    assert browser.get("/runlane/servers").status_code == 401
    for method, path in [("GET", "servers"), ("POST", "servers"), ("DELETE", "agents/a"), ("POST", "card")]:
        refusal = browser.request(method, f"/runlane/{path}", headers=holding("agents:read", "agents:run"))
        assert refusal.status_code == 403 and "agent_os:admin" in refusal.json()["detail"]
    assert browser.get("/runlane/servers", headers=holding("agent_os:admin")).json() == {"servers": []}


def test_a_service_account_does_not_stand_in_for_the_key(tmp_path):
    browser = client(mounted(tmp_path, settings=AgnoAPISettings(os_security_key="abc")), peer="192.0.2.1")
    token = browser.post("/service-accounts", json={"name": "bot"}, headers=bearer("abc")).json()["token"]
    assert "security key" in browser.get("/runlane/servers", headers=bearer(token)).json()["detail"]
    assert browser.get("/runlane/servers", headers=bearer("abc")).status_code == 200


def test_without_authentication_only_the_printed_token_lets_anyone_manage(tmp_path, capsys):
    app = mounted(tmp_path)
    token = capsys.readouterr().err.partition("#manage=")[2].strip()
    # As a stock nginx on the same machine passes a visitor on.
    for headers in ({}, {"runlane-token": ""}, {"runlane-token": token[:-1]}, bearer("any")):
        assert client(app).get("/runlane/agents", headers=headers).status_code == 403
    assert client(app, "192.0.2.1").get("/runlane/agents", headers={"runlane-token": token}).status_code == 200
    mounted(tmp_path)
    assert token in capsys.readouterr().err


def test_a_short_key_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNLANE_SECRET_KEY", "short")
    with pytest.raises(ValueError, match="RUNLANE_SECRET_KEY must have at least 16"):
        mounted(tmp_path)


@pytest.mark.parametrize(
    ("secret", "said", "shown"),
    [
        ("Bearer s3cr3t/value+1", "bad s3cr3t%2Fvalue%2B1!", "bad ***!"),
        ("Basic YWRhOmh1bnRlcjIy", "wrong password hunter22", "wrong password ***"),
        ("session=0123456789; theme=dark", "no session 0123456789", "no session ***"),
        ('a"quoted"key', r'{"key": "a\"quoted\"key"}', '{"key": "***"}'),
        ("k1", "k1 is no task1", "*** is no task1"),
    ],
)
def test_a_secret_is_hidden_however_it_is_quoted(secret, said, shown):
    assert conceal({"content": [{"text": said}]}, [secret]) == {"content": [{"text": shown}]}


def test_a_record_of_a_newer_format_is_left_alone(tmp_path):
    browser = admin(tmp_path)
    form = {"name": "later", "url": "localhost:1", "enabled": False}
    assert browser.post("/runlane/servers", json=form).status_code == 201
    with closing(sqlite3.connect(tmp_path / "os.db", isolation_level=None)) as db:
        assert db.execute("UPDATE runlane_records SET format = 3, revision = 'new' WHERE format = 2").rowcount == 1
        assert browser.get("/runlane/servers").json() == {"servers": []}
        assert browser.post("/runlane/servers", json=form).status_code == 422
        assert db.execute("SELECT revision FROM runlane_records").fetchall() == [("new",)]


def test_a_server_that_hangs_does_not_hold_up_the_start(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        form = {"name": "silent", "url": f"127.0.0.1:{silent.getsockname()[1]}", "enabled": False}
        admin(tmp_path).post("/runlane/servers", json=form)
        with closing(sqlite3.connect(tmp_path / "os.db", isolation_level=None)) as db:
            db.execute("UPDATE runlane_records SET body = json_set(body, '$.enabled', json('true'))")
        with admin(tmp_path) as browser:

            def status():
                return browser.get("/runlane/servers").json()["servers"][0]["status"]

            silent.settimeout(60)
            with silent.accept()[0]:
                assert status() == "disconnected"
            until(lambda: status() == "error")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" localhost:8000/mcp ", "http://localhost:8000/mcp"),
        ("10.0.0.5/mcp", "http://10.0.0.5/mcp"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("mcp.example.com/mcp#top", "https://mcp.example.com/mcp"),
        ("HTTP://Example.com:80/a/", "http://example.com/a/"),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, meant):
    assert parse_address(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("file:///notes", "http and https"),
        ("ftp://example.com", "http and https"),
        ("http:/example.com", "starts with http://"),
        ("http://", "no host"),
        ("localhost:port", "port"),
        ("localhost:70000", "port"),
        ("http://ada:secret@example.com", "password"),
        ("169.254.1.1", "Link-local"),
        ("http://[fe80::1]/", "Link-local"),
        ("http://[::ffff:169.254.1.1]/", "Link-local"),
        ("http://2851995905/", "Link-local"),
        ("http://0xa9.0xfe.1.1/", "Link-local"),
    ],
)
def test_a_refused_address_has_its_cause_named(typed, cause):
    with pytest.raises(Failure, match=cause):
        parse_address(typed)


@pytest.mark.parametrize("target", ["http://169.254.1.1/", "http://link-local.test/", "ftp://far.test/"])
def test_a_redirect_is_checked_like_the_first_address(monkeypatch, target):
    """The names and the transport are made up, so nothing is contacted."""
    hosts, asked = {"far.test": "192.0.2.1", "link-local.test": "169.254.1.1"}, []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_: [(0, 0, 0, "", (hosts[host], 0))])

    def redirect(request):
        asked.append(str(request.url))
        return httpx.Response(302, headers={"location": target})

    http = httpx.AsyncClient(transport=httpx.MockTransport(redirect), event_hooks={"request": [check_request]})
    with pytest.raises(Failure):
        run(http.get("http://far.test/", follow_redirects=True))
    assert asked == ["http://far.test/"]


def test_a_socket_that_ends_up_at_a_link_local_address_is_closed():
    stream = Mock(get_extra_info=lambda _: ("169.254.1.1", 80), aclose=AsyncMock())
    with pytest.raises(Failure):
        run(check_peer("connection.connect_tcp.complete", {"return_value": stream}))
    stream.aclose.assert_awaited()


def run(coroutine):
    """On a thread, since Playwright keeps a loop running on the main one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_command_is_shown_without_its_secrets():
    arguments = ["serve", "--api-key", "one", "--token=two", "-e", "DB=three", "postgres://ada:four@db/shop?key=five"]
    shown = "npx serve --api-key *** --token=*** -e DB=*** postgres://***@db/shop?key=***"
    assert mask_command("/opt/bin/npx", arguments) == shown


def status(state, text=None):
    message = text and a2a.Message(message_id="m", role="ROLE_AGENT", parts=[a2a.Part(text=text)])
    update = a2a.TaskStatus(state=f"TASK_STATE_{state.upper().replace('-', '_')}", message=message)
    return a2a.StreamResponse(status_update=a2a.TaskStatusUpdateEvent(task_id="t", context_id="c", status=update))


def artifact(text):
    return a2a.Artifact(artifact_id="a", parts=[a2a.Part(text=text)])


def chunk(text, append):
    update = a2a.TaskArtifactUpdateEvent(task_id="t", context_id="c", artifact=artifact(text), append=append)
    return a2a.StreamResponse(artifact_update=update)


def task(text):
    done = status("completed").status_update.status
    return a2a.StreamResponse(task=a2a.Task(id="t", context_id="c", status=done, artifacts=[artifact(text)]))


@pytest.mark.parametrize(
    ("events", "text", "problem", "open_task"),
    [
        ([status("working", "Busy"), chunk("a", False), chunk("a", True), task("aa")], "aa", None, None),
        ([task("whole")], "whole", None, None),
        ([status("working", "a"), status("working", "b"), status("completed")], "ab", None, None),
        ([status("input-required", "Which?")], "Which?", None, "t"),
        ([status("failed", "No funds.")], "", "The agent failed. No funds.", None),
        ([status("working"), chunk("a", False)], "a", "The agent's answer ended before its task did.", None),
    ],
)
def test_each_style_of_a2a_answer_is_said_once(events, text, problem, open_task):
    answer = Answer()
    pieces = [*(piece for event in events for piece in answer.read(event)), *answer.finish()]
    assert ("".join(piece.content or "" for piece in pieces), answer.problem()) == (text, problem)
    assert (answer.context_id, answer.waiting_task_id) == ("c", open_task)
