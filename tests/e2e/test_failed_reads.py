"""A read that failed is never taken for an answer."""

import re

from playwright.sync_api import expect

ALWAYS = 999


def test_a_failed_info_does_not_make_the_server_an_older_one(app, proxy):
    proxy.spoil("GET /info", "refuse")
    expect(app.open(proxy, agent="solo").status).to_contain_text("Agno 3.")


def test_a_failed_list_of_agents_does_not_deny_the_agent(app, proxy):
    fault = proxy.spoil("GET /agents$", "refuse", times=ALWAYS)
    app.open(proxy, agent="solo")
    expect(app.page.get_by_text(re.compile("HTTP 503")).first).to_be_visible()
    expect(app.page.get_by_role("main")).not_to_contain_text(re.compile("no such|has no|not exist", re.I))
    fault.release()
    app.page.evaluate("window.dispatchEvent(new Event('online'))")
    expect(app.message).to_have_attribute("placeholder", "Message Solo")


def test_turns_that_could_not_be_read_again_are_called_stale(app, lab, proxy):
    prompt = app.open(proxy, agent="solo").chat(lab.script({"text": "An answer"}))
    app.button("New chat").last.click()
    fault = proxy.spoil("GET /sessions/.*/runs", "refuse", times=ALWAYS)
    app.row(prompt).get_by_role("link").click()
    expect(app.page.get_by_role("main")).to_contain_text("may be out of date")
    fault.release()
    app.button("Try again").click()
    expect(app.page.get_by_role("main")).not_to_contain_text("may be out of date")


def test_inspect_says_that_it_could_not_read(app, lab, proxy):
    app.open(proxy, agent="solo").chat(lab.script({"text": "An answer"}))
    fault = proxy.spoil("GET .*/runs", "refuse", times=ALWAYS)
    app.button("Inspect").click()
    expect(app.dialog()).to_contain_text("HTTP 503")
    fault.release()
    app.dialog().get_by_role("button", name="Try again").click()
    expect(app.dialog()).to_contain_text("Solo's role")
