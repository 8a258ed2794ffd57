"""Remote agents in the browser, which runs them in the background."""

import re
import uuid

import pytest
from conftest import serve
from managed import Courier, Managed
from pages import fill, press, save
from playwright.sync_api import expect
from servers import delegate

STYLES = ["both", "old", "whole"]


@pytest.fixture(scope="module")
def courier(tmp_path_factory):
    yield from serve(Courier(tmp_path_factory.mktemp("courier")))


@pytest.fixture(scope="module")
def managed(tmp_path_factory, origins, courier):
    for server in serve(Managed(tmp_path_factory.mktemp("managed"), origins, stdio=False)):
        for style in STYLES:
            server.ask("POST", "/runlane/agents", {"id": style, "name": style, "base_url": f"{courier.origin}/{style}"})
        yield server


def sent(app, courier, last_word="hello"):
    """Chats, and returns each message that the remote agent got for it."""
    mark = uuid.uuid4().hex
    app.chat(f"{mark} {last_word}")
    app.pumps_until(lambda: courier.heard(mark))
    app.settles()
    return [one["params"]["message"] for one in courier.heard(mark) if "params" in one]


def context_shown(app):
    return re.findall(r"In context ([\w-]+)", app.transcript.inner_text())[-1]


def test_each_is_spoken_to_in_its_newest_version(managed):
    agents = managed.ask("GET", "/runlane/agents")["agents"]
    versions = {agent["id"]: agent["protocol_version"] for agent in agents if agent["id"] in STYLES}
    assert versions == {"both": "1.0", "old": "0.3", "whole": "1.0"}


@pytest.mark.parametrize("style", STYLES)
def test_a_chat_keeps_its_context_and_a_task_only_while_it_waits(app, managed, courier, style):
    (first,) = sent(app.open(managed, agent=style), courier)
    context = context_shown(app)
    assert "contextId" not in first
    sent(app, courier, "fail")
    expect(app.transcript.get_by_role("alert")).to_contain_text("The agent failed. The van broke down.")
    (asking,) = sent(app, courier, "ask")
    app.shows("Which parcel?")
    (answering,) = sent(app, courier)
    (later,) = sent(app, courier)
    assert [message["contextId"] for message in (asking, answering, later)] == [context] * 3
    assert ["taskId" in message for message in (asking, answering, later)] == [False, True, False]


def test_a_task_that_the_agent_has_forgotten_is_not_sent_again(app, managed, courier):
    sent(app.open(managed, agent="both"), courier, "ask")
    courier.restart()
    assert ["taskId" in message for message in sent(app, courier)] == [True, False]
    app.shows("In context")
    assert ["taskId" in message for message in sent(app, courier)] == [False]


def test_a_fork_and_a_regeneration_have_contexts_of_their_own_and_are_told_the_chat(app, managed, courier):
    app.open(managed, agent="both").chat("The parcel is blue")
    sent(app, courier)
    original, address = context_shown(app), app.page.url
    app.button("Fork session").last.click()
    expect(app.page).not_to_have_url(address)
    (forked,) = sent(app, courier)
    assert "contextId" not in forked and "The parcel is blue" in forked["parts"][0]["text"]

    app.page.goto(address)
    app.button("Regenerate").click()
    app.pumps_until(lambda: app.button("Send").is_visible() and context_shown(app) != original)
    regenerated = context_shown(app)
    assert sent(app, courier)[0]["contextId"] == regenerated


@pytest.mark.parametrize("style", STYLES)
def test_stop_cancels_the_remote_task(app, managed, courier, style):
    prompt = app.open(managed, agent=style).send(f"{uuid.uuid4().hex} hang")
    (hanging,) = app.pumps_until(lambda: [one for one in courier.heard(prompt) if "hanging" in one])
    app.button("Stop").click()
    app.shows("Stopped")
    app.pumps_until(lambda: any("cancel" in one.get("method", "").lower() for one in courier.heard(hanging["task"])))


def test_a_replaced_artifact_replaces_its_text_and_inline_files_are_shown(app, managed):
    app.open(managed, agent="both").chat("Please revise")
    app.chat("Please attach")
    for _ in ("watched", "reloaded"):
        app.shows("It was lost.")
        expect(app.transcript).not_to_contain_text(re.compile("Monday|replaced"))
        for name in ("label.csv", "route.gpx2"):
            app.shows(name)
        expect(app.transcript.get_by_role("img", name="map.png")).to_be_visible()
        app.reload()


def test_a_teams_remote_member_keeps_its_context_and_its_leader_hears_of_a_correction(app, managed, courier):
    managed.store("team", "Depot", members=[{"type": "agent", "agent_id": "both"}])
    app.open(managed, team="depot")
    mark = uuid.uuid4().hex
    for task in (f"{mark} hello", f"{mark} revise"):
        prompt = app.chat(managed.script({"calls": [delegate("both", task)]}, {"text": "Back"}))
    assert ["contextId" in one["params"]["message"] for one in courier.heard(mark)] == [False, True]
    assert re.search(
        "replaced the text above.*It was lost.$", managed.requests(prompt)[-1]["messages"][-1]["text"], re.S
    )


def test_a_new_base_address_forgets_the_card_that_was_read(app, managed, courier):
    app.open(managed, page="agents").button("Add remote agent").click()
    form = fill(app, Base_URL=f"{courier.origin}/old", Name="Moved")
    press(form, "Read agent card")
    expect(form.get_by_label("Endpoint")).to_have_value(f"{courier.origin}/old/rpc")
    fill(app, Base_URL=f"{courier.origin}/whole")
    save(app)
    agent = managed.ask("POST", "/runlane/agents/moved/test")
    assert (agent["endpoint"], agent["description"]) == (f"{courier.origin}/whole/rpc", "Speaks 1.0.")
