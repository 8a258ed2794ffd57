"""The rail, the address and the keyboard's way through the frame."""

import re

from pages import go, listing, press
from playwright.sync_api import expect


def test_the_rail_leads_to_each_page_and_the_sidebar_is_only_beside_the_chat(app, lab):
    rail = app.open(lab, agent="solo").page.get_by_role("navigation", name="Pages")
    expect(rail.get_by_role("link")).to_have_text(["Chat", "Agents", "MCP"])
    go(app, "MCP")
    expect(rail.get_by_role("link", name="MCP")).to_have_attribute("aria-current", "page")
    expect(app.page).to_have_title("MCP · Runlane")
    expect(app.sessions).to_have_count(0)

    app.page.set_viewport_size({"width": 390, "height": 800})
    expect(rail).to_be_hidden()
    app.button("Menu").click()
    go(app, "Chat")
    expect(rail).to_be_hidden()
    expect(app.message).to_have_attribute("placeholder", "Message Solo")


def test_a_search_and_an_open_card_survive_a_reload_back_and_a_shared_link(app, new_tab, lab):
    search = app.open(lab, page="agents").page.get_by_role("searchbox", name="Search agents")
    search.fill("sol & é=%")
    expect(app.page).to_have_url(re.compile("search=sol"))
    app.page.reload()
    expect(search).to_have_value("sol & é=%")
    search.fill("solo")
    press(listing(app, "Solo"), "Details")
    expect(app.page).to_have_url(re.compile("search=solo&open=agent:solo"))
    shared = new_tab()
    shared.page.goto(app.page.url)
    expect(shared.dialog("Solo")).to_be_visible()
    app.page.go_back()
    expect(app.dialog()).to_have_count(0)
    expect(search).to_have_value("solo")
    go(app, "MCP")
    expect(app.page.get_by_role("searchbox", name="Search tools")).to_have_value("")


def test_the_address_follows_a_link_after_forward_and_after_a_longer_jump(app, lab):
    app.open(lab, agent="solo")
    for page in ("Agents", "MCP"):
        go(app, page)
    for jump, arrival, link in ((-2, "Chat", "MCP"), (-1, "Chat", None), (1, "MCP", "Chat")):
        app.page.evaluate(f"history.go({jump})")
        expect(app.page.locator(".rail [aria-current]")).to_have_text(arrival)
        if link:
            go(app, link)
            expect(app.page).to_have_url(re.compile("page=mcp$" if link == "MCP" else "agent=solo$"))


def test_an_address_that_is_mangled_still_opens(app, lab):
    app.page.goto(f"{app.origin}/index.html?server={lab.url}&page=agents&search=%&search=%E9&open=%ZZ&x")
    expect(listing(app, "Solo")).to_be_visible()
    app.page.goto(f"{app.origin}/?server={lab.url}&agent=solo&page=none#%")
    expect(app.message).to_be_visible()


def test_the_picker_keeps_every_kind_in_sight_and_puts_recent_ones_first(app, lab):
    picker = app.open(lab).page.get_by_role("navigation", name="Agents, teams")
    for kind in ("Agents", "Teams", "Workflows"):
        expect(picker.get_by_role("heading", name=kind)).to_be_in_viewport()
    expect(picker.get_by_role("link", name=re.compile("^Board"))).to_have_count(0)
    app.choose("Board")
    app.open(lab, agent="solo")
    expect(picker.get_by_role("link", name=re.compile("^Board"))).to_be_in_viewport()
    picker.get_by_role("searchbox").fill("no such name")
    expect(picker).to_contain_text("Nothing has that")


def test_the_first_tab_stop_skips_to_the_message_box(app, lab):
    expect(app.open(lab, agent="solo").message).to_be_focused()
    skip = app.page.locator("a, button, input").first
    skip.focus()
    expect(skip).to_have_text("Skip to the message box")
    app.page.keyboard.press("Enter")
    expect(app.message).to_be_focused()


def test_the_focus_stays_near_a_control_that_goes_away(app, lab):
    app.open(lab, agent="solo").button("All").focus()
    app.page.keyboard.press("Enter")
    expect(app.button("All")).to_have_count(0)
    expect(app.sessions.locator(":focus")).to_have_count(1)


def test_a_server_that_hangs_does_not_hold_up_the_next(app, lab, lab2):
    held = []
    app.page.route(f"{lab.url}/registry*", lambda route: held.append(route))
    expect(app.open(lab, page="agents").page.get_by_role("main")).to_contain_text("Asking the server")
    app.page.evaluate(
        "query => { history.pushState(null, '', query); dispatchEvent(new PopStateEvent('popstate')) }",
        f"?server={lab2.url}&page=agents",
    )
    expect(listing(app, "Solo")).to_be_visible()
    assert not [route for route in held if route.request.failure]


def test_the_filter_of_sessions_outlasts_a_link_and_a_reload_and_leaves_the_drawer_open(app, lab):
    prompt = app.open(lab, agent="solo", tracker="x").chat(lab.script({"text": "Hello"}))
    app.button("New chat").last.click()
    app.page.set_viewport_size({"width": 390, "height": 800})
    app.button("Menu").click()
    app.page.get_by_label("Filter sessions").fill(prompt)
    expect(app.page).to_have_url(re.compile(f"agent=solo&filter={prompt}$"))
    app.row(prompt).get_by_role("link").click()
    app.shows("Hello")
    app.reload()
    app.button("Menu").click()
    expect(app.page.get_by_label("Filter sessions")).to_have_value(prompt)
    expect(app.sessions.get_by_role("listitem")).to_have_count(1)
