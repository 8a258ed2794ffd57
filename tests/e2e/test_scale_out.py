"""The recipe in deploy/. `./dev test-scale-out` runs these."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from cluster import DEPLOY, KEY, REPLICA_PORTS, running_cluster
from conftest import App, serve
from managed import Inventory
from playwright.sync_api import expect
from provider import Provider
from servers import until

pytestmark = pytest.mark.scale_out
RUNS = "/agents/assistant/runs"
CHATS = 50
# Longer than the recipe's lock_grace_seconds, and a sweep after it.
SWEEP_PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def model():
    yield from serve(Provider())


@pytest.fixture(scope="module")
def cluster(model):
    with running_cluster(model.url) as cluster:
        yield cluster


@pytest.fixture
def inventory(tmp_path):
    yield from serve(Inventory(tmp_path))


@pytest.fixture
def app(context, cluster):
    app = App(context.new_page(), cluster.origin).open(agent="assistant")
    app.page.get_by_label("Token").fill(KEY)
    app.button("Connect").click()
    expect(app.status).to_contain_text("Connected")
    return app


def words(label, start, end):
    return "".join(f"{label}.{number} " for number in range(start, end))


def answer(app):
    return app.transcript.locator(".markdown").last


def events_of(reply):
    assert reply.is_success, reply.read()
    return (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))


def text_of(events):
    return "".join(event.get("content", "") for event in events if event["event"] == "RunContent")


def stored_runs(cluster, app):
    return cluster.ask("GET", f"/sessions/{re.search('session=([^&]+)', app.page.url)[1]}/runs?type=agent")


def steer(app, action, replica):
    """Sends the page's requests for an action straight to one replica, since nginx would pick either."""
    app.page.route(
        f"**/{action}*",
        lambda route: route.continue_(url=route.request.url.replace(f"{app.origin}/api", replica.url)),
    )


def has_served(replica, action):
    return replica.log.read_text().count(f"/{action}")


def test_a_replica_does_not_start_without_a_key():
    env = {**os.environ, "MODEL": "any", "DATABASE_URL": "unused", "REDIS_URL": "unused", "OS_SECURITY_KEY": ""}
    start = subprocess.run([sys.executable, DEPLOY / "replica.py"], env=env, capture_output=True, text=True)
    assert (start.returncode, start.stderr) == (1, "Set OS_SECURITY_KEY and RUNLANE_SECRET_KEY.\n")


def test_nginx_serves_the_app_to_anybody_and_the_api_only_with_the_key(cluster):
    with httpx.Client(base_url=cluster.origin, trust_env=False) as visitor:
        page = visitor.get("/")
        assert page.headers["cache-control"] == "no-store"
        wasm = visitor.get(re.search(r"[\w/-]+\.wasm", page.text)[0]).headers
        assert (wasm["content-type"], wasm["content-encoding"]) == ("application/wasm", "gzip")
        assert "immutable" in wasm["cache-control"]
        assert visitor.get("/demo.runlane.json").headers["cache-control"] == "no-cache"
        spinner = re.search(r"app-\w+", page.text)[0] + "/spinner.webp"
        assert visitor.get(spinner).headers["content-type"] == "image/webp"
        for path in ("agents", "sessions", "queue/stats", "runlane/servers"):
            assert visitor.get(f"/api/{path}").status_code == 401


def test_fifty_chats_at_once_are_cut_and_resumed_with_nothing_lost_or_doubled(cluster, model):
    prompts = [model.script(f"{words(chat, 0, 40)}⏸ {words(chat, 40, 80)}") for chat in range(CHATS)]

    def first_half(chat):
        form = {"message": prompts[chat], "session_id": prompts[chat], "background": "true"}
        seen = []
        with cluster.http.stream("POST", RUNS, data=form) as reply:
            # The model is held, so a proxy that buffered would never pass the last word on.
            for event in events_of(reply):
                seen.append(event)
                if event.get("content") == f"{chat}.39 ":
                    return seen

    def second_half(chat):
        last = first_halves[chat][-1]
        form = {"session_id": prompts[chat], "last_event_index": last["event_index"]}
        with cluster.http.stream("POST", f"{RUNS}/{last['run_id']}/resume", data=form) as reply:
            model.release(prompts[chat])
            return list(events_of(reply))

    with ThreadPoolExecutor(CHATS) as pool:
        first_halves = list(pool.map(first_half, range(CHATS)))
        second_halves = list(pool.map(second_half, range(CHATS)))
    for chat, prompt in enumerate(prompts):
        events = [event for event in first_halves[chat] + second_halves[chat] if "event_index" in event]
        assert [event["event_index"] for event in events] == list(range(len(events)))
        assert text_of(events) == words(chat, 0, 80)
        (run,) = cluster.ask("GET", f"/sessions/{prompt}/runs?type=agent")
        assert (run["status"], run["content"], len(model.callers[prompt])) == ("COMPLETED", words(chat, 0, 80), 1)
    executed = Counter(model.callers[prompt][0] for prompt in prompts)
    resumed = Counter(line.split(":")[-1] for line in cluster.access_log() if "/resume" in line)
    print(f"\nexecuted by {dict(executed)}, resumed through {dict(resumed)}")
    assert len(executed) == len(resumed) == len(REPLICA_PORTS)


def test_fifty_chats_at_once_in_one_tab_each_show_their_own_answer(app, model):
    prompts = [model.script(f"{words(chat, 0, 10)}⏸ {words(chat, 10, 20)}") for chat in range(CHATS)]
    for chat, prompt in enumerate(prompts):
        app.button("New chat").click()
        expect(app.transcript.get_by_role("article")).to_have_count(0)
        app.send(prompt)
        app.shows(f"{chat}.9")
    expect(app.page).to_have_title(f"({CHATS} live) Runlane")
    for prompt in prompts:
        model.release(prompt)
    expect(app.page).to_have_title(f"({CHATS - 1} new response) Runlane")
    for chat, prompt in enumerate(prompts):
        app.page.get_by_label("Filter sessions").fill(prompt)
        app.row(prompt).get_by_role("link").click()
        expect(app.transcript.locator(".markdown")).to_have_text([words(chat, 0, 20)])
        assert len(model.callers[prompt]) == 1


def test_a_reload_resumes_on_the_other_replica(app, cluster, model):
    prompt = app.send(model.script(f"{words('a', 0, 20)}⏸ {words('a', 20, 40)}⏸ {words('a', 40, 60)}"))
    app.shows("a.19")
    _, other = cluster.pair(model.callers[prompt][0])
    steer(app, "resume", other)
    before = has_served(other, "resume")
    app.reload()
    app.shows("a.19")
    model.release(prompt)
    app.shows("a.39")
    assert has_served(other, "resume") > before
    model.release(prompt)
    app.settles()
    expect(answer(app)).to_have_text(words("a", 0, 60))


def test_stop_works_on_the_other_replica(app, cluster, model):
    prompt = app.send(model.script(f"Kept ⏸ {words('a', 0, 500)}"))
    app.shows("Kept")
    _, other = cluster.pair(model.callers[prompt][0])
    steer(app, "cancel", other)
    with app.page.expect_response(re.compile("/cancel")):
        app.button("Stop").click()
    until(lambda: has_served(other, "cancel"))
    model.release(prompt)
    app.settles()
    expect(app.transcript).not_to_contain_text("did not confirm")
    app.reload()
    app.shows(re.compile("Kept.*Stopped", re.S))
    (run,) = stored_runs(cluster, app)
    assert run["status"] == "CANCELLED" and "a.499" not in run["content"]


def times_logged(cluster, line):
    return sum(replica.log.read_text().count(f"Approved: {line}") for replica in cluster.replicas)


def test_approve_works_on_the_other_replica(app, cluster, model):
    prompt = app.send(model.script(["write_to_log", {"line": "elsewhere"}], "It is ⏸ written"))
    expect(app.button("Approve")).to_be_visible()
    _, other = cluster.pair(model.callers[prompt][0])
    steer(app, "continue", other)
    app.button("Approve").click()
    app.shows("It is")
    model.release(prompt)
    app.settles()
    expect(answer(app)).to_have_text("It is written")
    assert has_served(other, "continue")
    assert times_logged(cluster, "elsewhere") == 1


def test_two_approvals_at_once_on_two_replicas_run_the_tool_once(cluster, model):
    prompt = model.script(["write_to_log", {"line": "raced"}], "Done")
    paused = cluster.run("agents/assistant", prompt, session_id=prompt, background="true")[-1]
    tools = json.dumps([{**tool, "confirmed": True} for tool in paused["tools"]])
    form = {"session_id": prompt, "tools": tools, "background": "true"}

    def approve(replica):
        return replica.http.post(f"{RUNS}/{paused['run_id']}/continue", data=form)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(approve, cluster.replicas))
    print("\nreplies:", [reply.status_code for reply in replies])
    assert any("RunCompleted" in reply.text for reply in replies)
    assert times_logged(cluster, "raced") == 1


def test_a_run_that_waits_for_approval_does_not_hold_up_the_next_message(app, model):
    app.chat(model.script(["write_to_log", {"line": "unanswered"}]))
    expect(app.button("Approve")).to_be_visible()
    app.send(model.script("Moved on"))
    app.shows("Moved on")


def test_an_mcp_server_added_on_one_replica_works_on_the_other(app, cluster, model, inventory):
    first, second = cluster.replicas
    server = first.ask("POST", "/runlane/servers", {"name": "stock", "url": inventory.url})
    tools = [{**tool, "toolkit": "stock"} for tool in server["tools"]]
    first.store("agent", "Clerk", model={"id": "scripted", "name": "OpenAILike", "provider": "OpenAI"}, tools=tools)
    # Otherwise either could take the run from the queue.
    with first.killed():
        prompt = app.open(agent="clerk").chat(model.script(["stock_count_stock", {"item": "tea"}], "Counted"))
        app.shows("Counted")
        expect(app.unfold("Tool stock_count_stock")).to_contain_text("42")
    assert set(model.callers[prompt]) == {second.name}


@pytest.mark.parametrize("stream_is_on_it", [True, False])
def test_a_replica_killed_in_mid_run_leaves_a_failed_run_and_no_spinner(app, cluster, model, stream_is_on_it):
    prompt = app.send(model.script("Written before ⏸ never"))
    app.shows("Written before")
    doomed, survivor = cluster.pair(model.callers[prompt][0])
    steer(app, "resume", doomed if stream_is_on_it else survivor)
    app.reload()
    app.shows("Written before")
    app.page.unroute_all()
    with doomed.killed():
        expect(app.transcript).to_contain_text("stopped or restarted", timeout=SWEEP_PATIENCE_MS)
        app.shows("Written before")
        app.settles()
        app.reload()
        app.shows(re.compile("stopped or restarted.*Retry", re.S))
        app.settles()
        assert [run["status"] for run in stored_runs(cluster, app)] == ["ERROR"]
        assert model.callers[prompt] == [doomed.name]
        app.chat(model.script("The survivor answers"))
        app.shows("The survivor answers")


def test_a_killed_run_with_an_attachment_is_not_in_the_queue_and_needs_stop(app, cluster, model):
    note = {"name": "note.txt", "mimeType": "text/plain", "buffer": b"A note"}
    app.page.get_by_label("Files to attach").set_input_files(note)
    prompt = app.send(model.script("Written before ⏸ never"))
    app.shows("Written before")
    doomed, _ = cluster.pair(model.callers[prompt][0])
    assert "bypasses the durable queue" in doomed.log.read_text()
    with doomed.killed():
        app.button("Stop").click()
        app.shows(re.compile("Written before.*has not confirmed the stop", re.S))
        app.button("Stop").click()
        app.shows(re.compile("Written before.*Interrupted", re.S))
        app.settles()
        assert [run["status"] for run in stored_runs(cluster, app)] == ["RUNNING"]
