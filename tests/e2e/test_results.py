"""Answers and results read as what they are: live, after a reload and in a recording."""

import json
import re

import pytest
from playwright.sync_api import expect
from servers import delegate


def in_each_life(app):
    """Yields with the run as it was watched, as a reload shows it, and in a recording."""
    yield
    recording = app.export().path()
    app.reload()
    expect(app.transcript.get_by_role("article")).to_have_count(1)
    yield
    app.open_recording(recording)
    expect(app.page.get_by_role("group", name="Recording")).to_be_visible()
    yield


def result_of(app, gallery, tool, **arguments):
    app.open(gallery, agent="analyst").chat(gallery.script({"calls": [[tool, arguments]]}, {"text": "Here."}))
    return app.unfold(f"Tool {tool}")


def test_a_hundred_thousand_rows_sort_scroll_chart_and_download(app, gallery):
    card = result_of(app, gallery, "sales", count=100_000)
    rows = card.get_by_role("row")
    expect(rows.nth(1)).to_have_text("9007199254740993Oslo0")
    assert rows.count() < 100
    for _ in range(2):
        card.get_by_role("button", name="id", exact=True).click()
    expect(rows.nth(1)).to_contain_text("9007199254840992")
    card.locator(".rows-scroller").evaluate("scroller => scroller.scrollTo(0, scroller.scrollHeight)")
    expect(card.get_by_role("cell", name="9007199254740993")).to_be_in_viewport()
    with app.page.expect_download() as download:
        app.button("Download CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert (len(lines), lines[1].rpartition(",")[0]) == (100_001, "9007199254840992,'=HYPERLINK(1)")
    app.button("Chart").click()
    expect(card.get_by_role("img", name="total by city")).to_be_visible()


def test_a_diff_and_a_terminal_keep_their_signs_and_have_a_raw_view(app, gallery):
    diff, screen = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n- old\n+ new", "10%\r100%\n\x1b[31mFAILED\x1b[0m"
    calls = [["verbatim", {"text": text}] for text in (diff, screen)]
    app.open(gallery, agent="analyst").chat(gallery.script({"calls": calls}, {"text": "So **2*3*4** is 24."}))
    for card in app.card("Tool verbatim").all():
        card.get_by_role("button").first.click()
    expect(app.transcript.locator(".removed")).to_have_text("- old")
    expect(app.transcript.locator(".terminal").last).to_have_text("100%\nFAILED")
    expect(app.transcript.locator(".colour-1")).to_have_text("FAILED")
    app.card("Tool verbatim").last.get_by_role("button", name="Raw").click()
    expect(app.transcript.locator(".raw")).to_have_text("10%␍100%\n␛[31mFAILED␛[0m")
    expect(app.transcript.locator("strong")).to_have_text("2*3*4")
    app.button("Raw").last.click()
    app.shows("So **2*3*4** is 24.")


def test_a_diagram_is_code_until_it_is_whole_and_right(app, gallery):
    text = "```mermaid\nflowchart LR\n  A --> B\n ⏸ ```\n\n```mermaid\nflowchart ((( no\n```\n\n$\\ce{H2O}$"
    prompt = app.open(gallery, agent="analyst").send(gallery.script({"text": text}))
    source, diagram = app.transcript.get_by_text("A --> B"), app.transcript.get_by_role("img", name="Diagram")
    expect(source).to_be_visible()
    expect(diagram).to_have_count(0)
    gallery.release(prompt)
    app.settles()
    for _ in in_each_life(app):
        expect(diagram).to_have_count(1)
        expect(source).to_be_hidden()
        expect(app.transcript.get_by_text("((( no")).to_be_visible()
        expect(app.transcript.locator("math")).to_be_visible()
    app.button("Source").click()
    expect(source).to_be_visible()


def test_generated_files_have_previews_that_run_and_fetch_nothing(app, gallery):
    result_of(app, gallery, "publish")
    expect(app.tab("Results").get_by_role("article").first).to_contain_text("report.pdf")
    expect(app.transcript.get_by_role("img", name="logo.svg")).to_have_js_property("naturalWidth", 120)

    app.button("Preview report.html").click()
    page = app.dialog().locator("iframe").content_frame.locator("iframe").content_frame
    expect(page.get_by_role("heading")).to_have_css("color", "rgb(0, 0, 200)")
    page.get_by_text("More").click()
    expect(page.locator("body")).to_have_text("Quarterly reportMore")
    app.button("Close").click()

    app.button("Preview report.pdf").click()
    app.button("Next page").click()
    expect(app.dialog()).to_contain_text("Page 2 of 2")
    corner = "canvas => [...canvas.getContext('2d').getImageData(50, 50, 1, 1).data]"
    app.pumps_until(lambda: (pixel := app.dialog().locator("canvas").evaluate(corner))[2] - pixel[0] > 200)
    app.button("Close").click()

    app.button("Preview totals.csv").click()
    expect(app.dialog().get_by_role("row")).to_have_text(["monthtotal", "May3", "June5"])


def test_structured_output_reads_as_fields_and_is_not_repeated(app, gallery):
    cast = [{"name": "Ada", "age": 30}, {"name": "Bo", "age": 41}]
    film = {"title": "Tides", "release_year": 2027, "genres": ["drama"], "cast": cast}
    app.open(gallery, agent="critic").chat(gallery.script({"text": json.dumps(film)}))
    for _ in in_each_life(app):
        expect(app.transcript.get_by_role("term")).to_have_text(["Title", "Release year", "Genres", "Cast"])
        expect(app.transcript.get_by_role("row").last).to_have_text("Bo41")
        expect(app.tab("Results")).not_to_contain_text("Tides")


def test_a_routing_teams_answer_shows_once(app, gallery):
    prompt = gallery.script({"calls": [delegate("alpha", gallery.script({"text": "High tide is at six."}))]})
    app.open(gallery, team="desk").chat(prompt)
    for _ in in_each_life(app):
        app.tab("Results")
        expect(app.page.get_by_text("High tide is at six.")).to_have_count(1)


def test_events_of_a_tool_and_chores_of_the_server_stay_in_sight(app, gallery):
    result_of(app, gallery, "scan")
    for _ in in_each_life(app):
        expect(app.card("Tool scan").get_by_role("button", name=re.compile("2 events.*4 of 4"))).to_be_visible()
    app.open(gallery, agent="diarist").chat(gallery.script({"text": "Noted."}))
    expect(app.unfold("Tool Summarise session")).to_contain_text("They spoke of tides.")


@pytest.mark.parametrize("agent", ["librarian", "seeker"])
def test_what_was_retrieved_is_listed_and_is_a_row_of_the_timeline(app, gallery, agent):
    search = [{"calls": [["search_knowledge_base", {"query": "refunds"}]]}] if agent == "seeker" else []
    prompt = app.open(gallery, agent=agent).chat(gallery.script(*search, {"text": "Within 30 days [1]."}))
    for _ in in_each_life(app):
        sources = app.transcript.get_by_role("region", name="Sources").get_by_role("group")
        expect(sources).to_have_count(2)
        sources.first.get_by_text("page 3").click()
        expect(sources.first.get_by_role("blockquote")).to_have_text("Refunds are paid within 30 days.")
        expect(sources.first.get_by_role("definition")).to_have_text(["refunds" if search else prompt, "3", "support"])
        expect(app.button("[1]")).to_have_count(0)
        expect(app.tab("Timeline").get_by_role("button", name=re.compile("Retrieval.*2 passages"))).to_have_count(1)


def test_a_number_leads_to_the_source_that_the_provider_gave_it(app, gallery):
    app.open(gallery, agent="sonar").chat("Why are there tides?")
    for _ in in_each_life(app):
        expect(app.transcript.locator(".citation")).to_have_text(["[2]", "[1]"])
        app.button("[2]").click()
        expect(app.transcript.get_by_role("link")).to_have_text(["https://example.org/moon"])


def test_each_call_has_a_bar_and_the_slowest_is_on_the_critical_path(app, gallery):
    calls = [["wait", {"seconds": seconds}] for seconds in (0.1, 1.5, 0.2)]
    asking = {"calls": [["delete_file", {"path": "old.txt"}]]}
    app.open(gallery, agent="analyst").chat(gallery.script({"calls": calls}, asking, {"text": "All done."}))
    app.button("Approve").click()
    app.shows("All done.")
    app.settles()
    for _ in in_each_life(app):
        bars = app.tab("Timeline").locator(".bar").filter(has_not_text="Sending and starting")
        names = [
            "Model call 1",
            "wait",
            "wait",
            "wait",
            "Model call 2",
            "Waiting for you",
            "delete_file",
            "Model call 3",
        ]
        expect(bars.locator(".bar-name")).to_have_text(names)
        expect(bars.filter(has_text="wait").filter(has_not_text="Waiting")).to_have_class(
            ["bar agent ", "bar agent critical", "bar agent "]
        )
    bars.nth(2).focus()
    expect(app.page.get_by_role("note")).to_contain_text("seconds: 1.5")
    app.button("Full width").click()
    track = app.dialog().locator(".bar .track").first
    before = track.bounding_box()["width"]
    app.dialog().get_by_label("Zoom").fill("4")
    app.pumps_until(lambda: track.bounding_box()["width"] > 3 * before)
    app.dialog().get_by_role("button", name="delete_file").click()
    expect(app.transcript.locator(":focus")).to_contain_text("delete_file")


def test_a_workflow_is_a_graph_before_during_and_after_its_run(app, gallery):
    graph = app.open(gallery, workflow="report").page.get_by_role("figure", name="Graph")
    expect(graph.get_by_role("group", name="Otherwise")).to_have_text(re.compile("Mail"))
    prompt = app.send(gallery.script({"text": "First ⏸ the figures."}))
    expect(graph.get_by_role("button", name="Plan")).to_contain_text("Running")
    gallery.release(prompt)
    expect(graph.get_by_role("button", name="Publish")).to_contain_text("Waiting")
    app.button("Approve").click()
    app.shows("Publish done")
    app.settles()
    for _ in in_each_life(app):
        names = "Plan Sales Tickets Revise Page Mail Short Long Index Store Publish"
        expect(graph.locator(".graph-node > b")).to_have_text(names.split())
        expect(graph.locator(".dim > b")).to_have_text(["Page", "Short"])
        expect(graph).to_contain_text("Polish · loop · used all 2 rounds")
        graph.get_by_role("button", name="Sales").click()
        expect(graph.get_by_role("group", name="Output")).to_contain_text("Sales rose by a tenth.")
        expect(app.card("Plan").locator(".card")).to_have_count(1)
        expect(app.card("Tickets")).to_contain_text("Counted 40 tickets")
        expect(app.transcript.locator(".tag.done")).to_have_count(0)
    app.open(gallery, page="agents").page.get_by_role("article", name="Report").get_by_text("Details").click()
    expect(graph.get_by_role("group", name="If met")).not_to_contain_text("Mail")


def test_a_teams_graph_shows_who_was_asked(app, gallery):
    graph = app.open(gallery, team="desk").page.get_by_role("figure", name="Graph")
    expect(graph.locator(".graph-node > b")).to_have_text(["Desk", "Alpha", "Beta"])
    app.chat(gallery.script({"calls": [delegate("beta", gallery.script({"text": "Mine."}))]}))
    app.button("Graph").click()
    expect(graph.locator(".dim > b")).to_have_text(["Alpha"])


@pytest.mark.parametrize("speaker", [{"agent": "narrator"}, {"team": "radio"}])
def test_a_spoken_answer_plays_as_it_streams_and_again_later(app, gallery, speaker):
    app.page.add_init_script("""
        const { start } = AudioBufferSourceNode.prototype;
        AudioBufferSourceNode.prototype.start = AudioScheduledSourceNode.prototype.start = function (when) {
            window.played = (window.played ?? 0) + this.buffer.length;
            start.call(this, when);
        };""")
    app.open(gallery, **speaker).send("Greet us slowly")
    app.pumps_until(lambda: app.page.evaluate("window.played") == 8_000)
    gallery.release("voice")
    app.settles()
    assert app.page.evaluate("window.played") == 24_000
    for _ in in_each_life(app):
        expect(app.transcript.locator(".markdown")).to_have_text(["Good morning, Oslo."])
        expect(app.transcript.locator("audio")).to_have_js_property("duration", 1)
