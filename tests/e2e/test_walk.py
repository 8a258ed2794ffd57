"""Walks of the random user, and what must hold after each step and at rest.

`./dev test-walk` takes many long ones. WALK_SEEDS=7-8 WALK_STEPS=400 takes one again.
"""

import os
import re
import time
from collections import Counter
from difflib import unified_diff
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

import pytest
from conftest import PATIENCE_MS, App
from playwright.sync_api import expect
from proxy import Proxy
from screen import read_turns
from servers import Lab, Runlane, call
from walk import Walker

FIRST_SEED, LAST_SEED = map(int, os.environ.get("WALK_SEEDS", "1-2").split("-"))
STEPS = int(os.environ.get("WALK_STEPS", 80))
STEPS_BETWEEN_RESTS = 40
# What the server does not store, and what is typed into a form in one tab.
NOT_COMPARED = [
    ".attempt > :not(button)",
    "form.pause .mistake",
    "form.pause .notice",
    "form.pause .check",
    ".followups",
]
# The server stores no run whose input does not fit the agent's schema.
REFUSED_INPUT = re.compile("Failed to parse (input|dict)")


@pytest.fixture(scope="module")
def relay():
    proxy = Proxy()
    yield proxy
    proxy.stop()


@pytest.fixture(scope="module")
def site(relay):
    site = Runlane("--server", relay.url)
    yield site
    site.stop()


def eventually(check):
    """Runs `check` until it raises nothing."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def sessions_on(lab):
    return call(f"{lab.url}/sessions?limit=100")["data"]


def route_of(app):
    return dict(parse_qsl(urlsplit(app.page.url).query))


def come_to_rest(app, proxy):
    """Leaves the page as it is, but for what covers the chat."""
    for _ in range(3):
        app.page.keyboard.press("Escape")
    if not app.status.filter(has_text=re.compile("Connected|Not answering")).count():
        app.page.goto(f"{app.origin}/?server={proxy.url}")
    # As when the user comes back to the tab.
    app.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(app.status).to_contain_text("Connected")
    expect(app.page.locator(".spinner, .typing, [aria-busy=true]").filter(visible=True)).to_have_count(0)


def check_session_list(app, lab):
    route = route_of(app)
    if not app.sessions.is_visible() or app.page.get_by_label("Filter sessions").input_value().strip():
        return
    scope = next(((f"{kind}_id", route[kind]) for kind in ("agent", "team", "workflow") if route.get(kind)), None)
    stored = sessions_on(lab)
    links = app.sessions.get_by_role("link").evaluate_all("links => links.map(link => [link.href, link.title])")
    shown = {re.search(r"session=([^&]+)", href)[1]: name for href, name in links}
    assert shown.keys() <= {session["session_id"] for session in stored}
    in_scope = [session for session in stored if not scope or session.get(scope[0]) == scope[1]]
    for session in in_scope[:20]:
        assert session["session_id"] in shown, session


def check_against_a_fresh_load(app, fresh, lab):
    session_id = route_of(app).get("session")
    if not session_id or not app.message.count():
        return
    fresh.page.goto(app.page.url)
    expect(fresh.message).to_be_visible()
    expect(fresh.page.locator("main .spinner")).to_have_count(0)
    shown = [turn for turn in read_turns(app, NOT_COMPARED) if not REFUSED_INPUT.search(str(turn))]
    loaded = read_turns(fresh, NOT_COMPARED)
    assert shown == loaded, "\n".join(unified_diff(*(list(chain(*turns)) for turns in (shown, loaded))))

    session = next((one for one in sessions_on(lab) if one["session_id"] == session_id), None)
    rows = lab.runs(session["session_id"]) if session else []
    replaced = {row.get("regenerated_from") for row in rows if row["status"] in {"COMPLETED", "PAUSED", "REGENERATED"}}
    if session and not any(row.get("forked_from_session_id") for row in rows):
        assert len(shown) == len([row for row in rows if row["run_id"] not in replaced])
        stamps = set(re.findall(r"stamp-\w{8}", str(shown)))
        assert stamps == {effect.split()[0] for effect in lab.effects(f"in {session_id}")}


def check_that_nothing_ran_unasked(walker, lab):
    presses = len(re.findall("<(Send|Retry|Rerun with tools)>", " ".join(walker.log)))
    runs = Counter()
    for session in sessions_on(lab):
        own = [row for row in lab.runs(session["session_id"]) if not row.get("forked_from_session_id")]
        runs.update(row.get("run_input") for row in own if not row.get("regenerated_from"))
    reruns = len(re.findall("<(Retry|Rerun with tools)>", " ".join(walker.log)))
    assert runs.total() <= presses
    assert sum(max(runs[prompt] - 1, 0) for prompt in walker.sent) <= reruns
    for app in walker.tabs:
        if app.page.get_by_role("alert").filter(has_text=re.compile(r"^Not sent\. The server has no record")).count():
            assert not runs[app.message.input_value()]


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_a_random_user_finds_nothing_wrong(browser, context, faults, site, relay, tmp_path, seed):
    is_mounted = seed % 2 == 0
    lab = Lab(tmp_path, [site.origin], OPEN_GATES="1", **({"MOUNT": "1"} if is_mounted else {}))
    relay.target = lab.port
    # A browser repeats a request whose connection closes, and only the mount can tell that it is a repeat.
    ways = [way for way in Proxy.WAYS if is_mounted or way != "drop reply"]
    walker = Walker(seed, lambda: App(context.new_page(), site.origin), lab, relay, ways)
    elsewhere = browser.new_context(viewport={"width": 1440, "height": 860})
    fresh = App(elsewhere.new_page(), site.origin)
    try:
        for step in range(1, STEPS + 1):
            walker.step()
            assert not faults
            if step % STEPS_BETWEEN_RESTS == 0:
                relay.mend()
                walker.log.append("rest")
                for app in walker.tabs:
                    come_to_rest(app, relay)
                    eventually(lambda app=app: check_against_a_fresh_load(app, fresh, lab))
                    eventually(lambda app=app: check_session_list(app, lab))
                check_that_nothing_ran_unasked(walker, lab)
    except BaseException:
        print("\n".join(walker.log))
        for number, app in enumerate([*walker.tabs, fresh]):
            print(app.page.url, app.page.screenshot(path=tmp_path / f"tab-{number}.png") and tmp_path)
        raise
    finally:
        elsewhere.close()
        relay.mend()
        lab.stop()
