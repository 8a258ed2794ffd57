import re

import pytest
from playwright.sync_api import expect
from servers import delegate

FITS = "document.scrollingElement.scrollWidth <= innerWidth && ![...document.querySelectorAll('.card, .step, .artifact')].some(e => e.getBoundingClientRect().right > innerWidth)"  # noqa: E501


def test_results_and_timeline_are_the_same_live_and_after_a_reload(app, site):
    app.open(f"{site.origin}/demo", team="release-crew").chat("Is 2.4 ready to ship?")
    for _ in ("live", "stored"):
        expect(app.card("tracker")).to_contain_text(re.compile("MCP.*Error.*2 calls", re.S))
        timeline = app.tab("Timeline")
        expect(timeline).to_contain_text(re.compile("coordinate.*Run started.*Release crew → Reviewer", re.S))
        expect(timeline).to_contain_text(re.compile("Security → Licences.*Run completed", re.S))
        expect(timeline.get_by_role("group", name="Waterfall").locator(".bar")).to_have_count(12)

        results = app.tab("Results")
        expect(results).to_contain_text(re.compile("tokens.*Answer.*The model is overloaded", re.S))
        expect(results).to_contain_text("get_coverage: No coverage report was uploaded")
        results.get_by_role("button", name="MCP outputs").click()
        expect(results.get_by_role("article")).to_have_count(1)
        results.get_by_role("button", name="Open list_issues").click()
        expect(app.page.get_by_role("dialog")).to_contain_text("SHOP-211")
        app.page.keyboard.press("Escape")
        results.get_by_role("article").get_by_role("button", name="Reviewer").click()
        expect(app.card("Reviewer").get_by_role("group", name="Tool list_issues")).to_be_in_viewport()

        app.unfold("Tester")
        expect(results.get_by_role("region", name="Summary")).to_contain_text(re.compile("^Tester"))
        app.reload()


def test_eight_members_stream_side_by_side_and_a_card_cancels_the_run(app, lab):
    task = lab.script({"calls": [["echo", {"text": "kept"}]]}, {"text": "Working ⏸ on"})
    app.open(lab, team="crowd").send(lab.script({"calls": [delegate(f"m{n}", task) for n in range(1, 9)]}))
    for number in range(1, 9):
        expect(app.card(f"M{number}")).to_contain_text(re.compile("Running.*Working", re.S))
    assert app.are_side_by_side("M1", "M2")
    app.card("M3").get_by_role("button", name="Cancel whole run").click()
    for _ in range(8):
        lab.release(task)
    app.settles()
    expect(app.tab("Timeline")).to_contain_text("Run cancelled")
    expect(app.tab("Results").get_by_role("article", name="echo").first).to_contain_text("Incomplete")


def test_a_row_jumps_to_a_turn_that_is_not_mounted(app, lab):
    first = lab.script({"calls": [["echo", {"text": "https://example.com/source"}]]}, {"text": "One"})
    later = lab.script({"text": "Filler\n\n" * 30})
    app.open(lab, agent="solo").chat(first)
    for _ in range(6):
        app.chat(later)
    app.reload()
    app.shows("Filler")
    expect(app.card("Tool echo")).to_have_count(0)
    run = app.tab("Timeline").get_by_role("article", name=first)
    run.get_by_role("button", expanded=False).click()
    run.get_by_role("button", name="echo").last.click()
    expect(app.card("Tool echo")).to_be_in_viewport()
    expect(app.tab("Results")).to_contain_text(re.compile("Run 1 of 7.*Link.*example.com/source", re.S))


def test_leaving_a_chat_in_the_middle_of_a_jump(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["echo", {"text": "hi"}]]}, {"text": "One"}))
    producer = app.tab("Results").get_by_title("Go to its step").first
    # A jump ends in a timer, and a busy browser lets the next click go first.
    app.page.clock.install()
    app.page.clock.pause_at(app.page.evaluate("Date.now()") / 1000 + 60)
    producer.click()
    app.button("New chat").click()
    expect(app.transcript.get_by_role("article")).to_have_count(0)
    app.page.clock.resume()
    app.chat(lab.script({"text": "Still here"}))
    app.shows("Still here")


def test_the_side_columns_resize_collapse_and_remember_it(app, lab):
    details = app.open(lab, agent="solo").page.get_by_role("complementary", name="Run details")
    app.page.get_by_role("separator", name="Width of the run details").press("ArrowLeft")
    app.page.get_by_role("separator", name="Width of the sidebar").press("ArrowRight")
    expect(details).to_have_css("width", "376px")
    app.page.reload()
    expect(details).to_have_css("width", "376px")
    expect(app.page.get_by_role("complementary", name="Sidebar")).to_have_css("width", "288px")
    app.button("Run details").click()
    expect(details).to_have_count(0)
    app.page.reload()
    expect(app.message).to_be_visible()
    expect(details).to_have_count(0)


@pytest.mark.parametrize("width", [320, 390])
def test_a_phone_has_a_sheet_and_nothing_overflows(app, lab, width):
    app.page.set_viewport_size({"width": width, "height": 700})
    task = lab.script({"calls": [["echo", {"text": "x" * 300}]]}, {"text": "Member's answer"})
    app.open(lab, team="crew").chat(
        lab.script({"calls": [delegate("alpha", task), delegate("beta", task)]}, {"text": "End"})
    )
    for _ in ("live", "stored"):
        app.button("Process (2)").click()
        for tab, text in (
            ("Process", "Member's answer"),
            ("Results", "Members and steps"),
            ("Timeline", "Crew → Beta"),
        ):
            expect(app.tab(tab)).to_contain_text(text)
            assert app.page.evaluate(FITS)
        app.page.get_by_role("button", name="Crew → Beta").click()
        expect(app.page.get_by_role("dialog")).to_have_count(0)
        expect(app.card("Beta")).to_be_in_viewport()
        app.reload()


def test_the_demo_does_not_publish_a_report_that_was_rejected(app, site):
    app.open(workflow="weekly-report").chat("Write this week's report")
    # The server says nothing to this rejection, and no time limit may be what ends the wait.
    app.page.evaluate("{ const set = setTimeout; setTimeout = (act, ms) => (ms > 10000 ? 0 : set(act, ms)); 0 }")
    app.button("Reject").click()
    app.shows("Stopped")
    expect(app.transcript).not_to_contain_text("Published")
