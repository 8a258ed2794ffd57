"""What the page says of a message, an answer or a Stop when the network goes wrong, and what really ran."""

import re

import pytest
from playwright.sync_api import expect
from proxy import Proxy
from servers import until

SEND, CONTINUE, CANCEL = "POST .*/runs$", "POST .*/continue", "POST .*/cancel"
WAITING = {"text": "Begun ⏸ and ended"}
STAMP = [{"calls": [["stamp", {}]]}, {"text": "Stamped"}]


@pytest.fixture
def mounted_proxy(mounted):
    proxy = Proxy(mounted.port)
    yield proxy
    proxy.stop()


def alert(app):
    return app.page.get_by_role("main").get_by_role("alert")


@pytest.mark.parametrize("status", [502, 504])
def test_a_message_that_ran_is_not_called_unsent(app, lab, proxy, status):
    proxy.spoil(SEND, "replace reply", status=status)
    prompt = app.open(proxy, agent="solo").send(lab.script({"text": "It arrived"}))
    app.shows("It arrived")
    app.settles()
    expect(app.message).to_have_value("")
    expect(alert(app)).to_have_count(0)
    assert len(lab.requests(prompt)) == 1


def test_a_message_that_a_proxy_refused_is_unsent_and_can_be_sent_again(app, lab, proxy):
    proxy.spoil(SEND, "refuse", status=502)
    prompt = app.open(proxy, agent="solo").send(lab.script({"text": "It arrived"}))
    expect(alert(app)).to_contain_text("Not sent")
    expect(app.message).to_have_value(prompt)
    app.message.press("Enter")
    app.shows("It arrived")
    assert len(lab.requests(prompt)) == 1


def test_an_approval_that_ran_is_not_called_unsent(app, lab, proxy):
    app.open(proxy, agent="solo").chat(lab.script(*STAMP))
    proxy.spoil(CONTINUE, "replace reply", status=502)
    app.button("Approve").click()
    app.shows("Stamped")
    app.settles()
    expect(alert(app)).to_have_count(0)
    assert len(lab.effects(app.session_id())) == 1


def test_a_recorded_approval_that_the_run_did_not_get_can_still_be_rejected(app, lab, proxy):
    app.open(proxy, agent="solo").chat(lab.script({"calls": [["pay", {"invoice": "regretted"}]]}, {"text": "The end"}))
    proxy.spoil(CONTINUE, "refuse", status=422)
    app.button("Approve").click()
    expect(alert(app)).to_contain_text("The server has recorded your decision, but the run has not gone on.")
    app.button("Reject").click()
    app.shows("The end")
    assert not lab.effects("regretted")


def test_under_the_mount_a_request_that_the_browser_repeats_runs_once(app, mounted, mounted_proxy):
    expect(app.open(mounted_proxy, agent="solo").message).to_be_visible()
    for request in (SEND, CONTINUE):
        mounted_proxy.spoil(request, "drop reply", times=3)
    prompt = app.send(mounted.script(*STAMP))
    app.button("Approve").click()
    app.shows("Stamped")
    app.settles()
    assert len(mounted.requests(prompt)) == 2
    assert len(mounted.effects(app.session_id())) == 1


def test_on_a_plain_server_the_runs_of_a_repeated_request_are_stopped_and_shown(app, lab, proxy):
    expect(app.open(proxy, agent="solo").message).to_be_visible()
    proxy.spoil(SEND, "drop reply")
    prompt = app.send(lab.script(WAITING))
    with app.page.expect_response(re.compile("/cancel")):
        app.shows("Begun")
    for _ in range(2):
        lab.release(prompt)
    app.shows(re.compile("Stopped.*Begun and ended", re.S))
    assert [row["status"] for row in lab.runs(app.session_id())] == ["CANCELLED", "COMPLETED"]


def test_a_message_that_is_pending_at_a_reload_is_not_lost(app, lab, proxy):
    held = proxy.spoil(SEND, "hold request")
    prompt = app.open(proxy, agent="solo").send(lab.script({"text": "It arrived"}))
    until(lambda: held.hits)
    app.page.reload()
    expect(app.message).to_have_value(prompt)


def test_stop_while_offline_reaches_the_server_later(app, lab, proxy):
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    app.shows("Begun")
    proxy.cut()
    app.button("Stop").click()
    app.shows("Stopping")
    expect(app.status).to_contain_text("Not answering")
    with app.page.expect_response(lambda reply: "/cancel" in reply.url and reply.ok):
        proxy.mend()
    lab.release(prompt)
    app.shows("Stopped")
    assert lab.runs(app.session_id())[0]["status"] == "CANCELLED"


def test_stop_works_behind_a_proxy_that_buffers(app, lab, proxy):
    buffered = proxy.spoil(SEND, "hold reply")
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    until(lambda: lab.requests(prompt))
    with app.page.expect_response(re.compile("/cancel")):
        app.button("Stop").click()
    app.shows("Stopping")
    lab.release(prompt)
    buffered.release()
    app.shows("Stopped")


def test_stop_waits_for_as_long_as_the_server_asks(app, lab, proxy):
    app.page.clock.install()
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    app.shows("Begun")
    limit = proxy.spoil(CANCEL, "refuse", times=9, status=429, headers="retry-after: 50\r\n")
    with app.page.expect_response(re.compile("/cancel")):
        app.button("Stop").click()
    for _ in range(4):
        app.page.clock.run_for(10_000)
    assert limit.hits == 1
    limit.release()
    with app.page.expect_response(lambda reply: "/cancel" in reply.url and reply.ok):
        app.page.clock.run_for(15_000)
    lab.release(prompt)
    app.shows("Stopped")


def test_the_tabs_of_a_browser_share_its_connections(new_tab, lab):
    one, two = new_tab().open(lab, agent="solo"), new_tab()
    prompts = []
    for app in (one, one, one, one, two, two, two):
        if app is two and len(prompts) == 4:
            two.open(lab, agent="solo")
        app.button("New chat").last.click()
        prompts.append(app.send(lab.script(WAITING)))
        app.shows(re.compile(f"{prompts[-1]}.*Begun", re.S))
    with two.page.expect_response(re.compile("/cancel")):
        two.button("Stop").click()
    for prompt in prompts:
        lab.release(prompt)
    two.shows("Stopped")
    one.shows("Begun and ended")


def test_a_stop_that_came_too_late_does_not_cost_the_answer(app, lab, proxy):
    late = proxy.spoil(CANCEL, "hold request")
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    app.shows("Begun")
    app.button("Stop").click()
    lab.release(prompt)
    app.settles()
    with app.page.expect_response(re.compile("/cancel")):
        late.release()
    app.button("Regenerate").click()
    expect(alert(app)).to_contain_text("Not regenerated")
    for _ in ("live", "stored"):
        app.shows(re.compile("Begun and ended.*no longer sees this turn", re.S))
        expect(app.transcript.get_by_role("article")).to_have_count(1)
        app.reload()


def test_an_answered_workflow_outlives_a_cut(app, lab, proxy):
    prompt = app.open(proxy, workflow="later").chat(lab.script({}))
    app.button("Approve").click()
    expect(app.card("finish")).to_contain_text("Running")
    proxy.cut()
    app.shows("Reconnecting")
    proxy.mend()
    lab.release(prompt)
    expect(app.card("finish")).to_contain_text("Done")
    assert lab.effects(f"{prompt} finish")


def test_a_live_run_is_not_given_up_for_a_proxys_404s(app, lab, proxy):
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    app.shows("Begun")
    missing = proxy.spoil(".", "refuse", times=999, status=404)
    proxy.cut()
    proxy.refusing = False
    app.pumps_until(lambda: missing.hits > 8)
    proxy.mend()
    lab.release(prompt)
    app.shows("Begun and ended")
    app.settles()
    expect(app.transcript).not_to_contain_text("Interrupted")


@pytest.mark.parametrize(("target", "event"), [("window", "online"), ("document", "visibilitychange")])
def test_waking_checks_a_connection_that_died_in_silence(app, lab, proxy, target, event):
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    app.shows("Begun")
    proxy.go_silent()
    lab.release(prompt)
    app.page.evaluate(f"{target}.dispatchEvent(new Event('{event}'))")
    app.shows("Begun and ended")
    app.settles()


@pytest.mark.parametrize("mishap", ["reload", "cut"])
def test_a_regeneration_is_followed_through_a_mishap(app, lab, proxy, mishap):
    prompt = app.open(proxy, agent="solo").send(lab.script(WAITING))
    lab.release(prompt)
    app.button("Regenerate").click()
    expect(app.transcript).not_to_contain_text("ended")
    app.shows("Begun")
    if mishap == "reload":
        app.reload()
    else:
        proxy.cut()
        app.shows("Reconnecting")
        proxy.mend()
    expect(app.button("Stop")).to_be_visible()
    app.shows(prompt)
    lab.release(prompt)
    app.settles()
    expect(app.transcript.get_by_role("article")).to_have_count(1)
    app.shows("Begun and ended")
