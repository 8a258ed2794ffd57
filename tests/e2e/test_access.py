"""Runlane for every user: by keyboard, by screen reader, zoomed, and without motion."""

import pytest
from playwright.sync_api import expect
from servers import ROOT

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
VIOLATIONS = """async () => (await axe.run({preload: false})).violations.flatMap(({id, nodes}) =>
    nodes.slice(0, 3).map(node => `${id}: ${node.target} ${node.failureSummary.slice(0, 250)}`))"""


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (1440, "dark"), (390, "light"), (390, "dark")])
def test_axe_finds_nothing_on_any_page_or_dialog(app, site, width, scheme):
    page, server, found = app.page, f"{site.origin}/demo", {}
    page.add_init_script(AXE)
    page.set_viewport_size({"width": width, "height": 860})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")

    def audit(shown):
        expect(shown).to_be_visible()
        for violation in page.evaluate(VIOLATIONS):
            found.setdefault(violation, str(shown)[-60:])

    def audit_dialog(opener, *tabs):
        opener.click()
        audit(app.dialog())
        for tab in tabs:
            audit(app.tab(tab))
        app.button("Close").click()

    audit(app.open("localhost:9").page.get_by_role("alert"))
    audit(app.open(server).page.get_by_text("Who do you want"))
    app.open(server, site.token, page="agents")
    for name in ("New team", "Add remote agent", "Details", "Search and commands"):
        audit_dialog(app.button(name).first)
    audit(app.button("New team"))
    audit(app.open(server, page="mcp").button("Test"))
    for name in ("Add server", "Call a tool", "Disable"):
        audit_dialog(app.button(name))

    audit(app.open(server, agent="operator").button("Deploy 2.4 to production"))
    app.chat("Plan the launch")
    app.button("Run options").click()
    audit(app.button("Submit"))
    app.open(server, agent="analyst").chat("markdown")
    app.button("Compare").click()
    app.chat("Draw a chart")
    app.unfold("Tool run_sql")
    page.keyboard.press("Control+f")
    page.keyboard.type("revenue")
    audit(page.get_by_role("search"))
    audit_dialog(app.button("Compare").last)
    audit_dialog(app.button("Inspect").last, "Events", "State", "Request")
    audit_dialog(app.button("Export run").last)

    app.open_recording(ROOT / "static/demo.runlane.json")
    audit(app.unfold("Tester"))
    if width > 1100:
        audit(app.tab("Timeline"))
        app.tab("Results").get_by_role("button", name="All", exact=True).click()
        audit(page.get_by_role("button", name="Open list_issues"))
        audit_dialog(page.get_by_role("button", name="Open list_issues"))
    else:
        audit_dialog(app.button("Process (4)"), "Results", "Timeline")
        app.button("Menu").click()
        audit(app.sessions)
    assert not found, "\n".join(f"{violation} at {where}" for violation, where in found.items())


def tab_to(app, target, key="Tab"):
    expect(target).to_be_visible()
    for _ in range(150):
        if target.evaluate("element => element === document.activeElement"):
            return expect(target).to_have_css("outline-style", "solid")
        app.page.keyboard.press(key)
    raise AssertionError(f"{target} cannot be reached")


def test_a_journey_by_keyboard_alone_and_what_a_screen_reader_hears(app, lab):
    keys, heard = app.open(lab).page.keyboard, app.page.locator("main > [aria-live]")
    prompt = lab.script({"text": "Wait ⏸ ", "calls": [["delete_file", {"path": "by-keyboard"}]]}, {"text": "Gone"})
    tab_to(app, app.page.get_by_role("main").get_by_role("link", name="Solo agent"))
    keys.press("Enter")
    expect(app.message).to_be_focused()
    keys.type(f"{prompt}\n")
    expect(heard).to_have_text("Run started")
    app.shows("Wait")
    assert not app.transcript.get_by_text("Wait").evaluate("e => !!e.closest('[aria-live], [role=status], [role=log]')")
    lab.release(prompt)
    expect(heard).to_have_text("Run needs your input")
    tab_to(app, app.button("Approve"), "Shift+Tab")
    keys.press("Enter")
    expect(heard).to_have_text("Run completed")

    for opener in (app.button("Export run"), app.button("Inspect")):
        tab_to(app, opener, "Shift+Tab")
        keys.press("Enter")
        expect(app.dialog()).to_be_visible()
        for _ in range(12):
            keys.press("Tab")
            assert app.page.evaluate(
                "!!document.activeElement.closest('dialog') || document.activeElement === document.body"
            )
        tab_to(app, app.button("Close"))
        keys.press("Enter")
        expect(opener).to_be_focused()


def test_nothing_moves_with_reduced_motion_and_nothing_overflows_at_200_percent(app, lab):
    app.page.set_viewport_size({"width": 640, "height": 360})
    app.page.emulate_media(reduced_motion="reduce")
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "⏸ Done"}))
    expect(app.transcript.locator(".spinner")).to_have_css("mask-image", "none")
    assert not app.page.evaluate("document.getAnimations().length")
    lab.release(prompt)
    expect(app.transcript.get_by_text("Done")).to_be_in_viewport()
    for name in ("Send", "Menu", "Search and commands"):
        expect(app.button(name)).to_be_in_viewport(ratio=1)
