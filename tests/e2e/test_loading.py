"""What the first screen downloads, and what happens when the rest does not come."""

import gzip
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from servers import ROOT, until

FIRST_SCREEN_BYTES = 480_000
LATER_CODE = re.compile(r"(split|chunk)_\w+\.wasm")


def test_a_new_chat_stays_within_its_budget_until_the_user_acts(app, lab):
    fetched = []

    def note(request):
        if request.url.startswith(f"{app.origin}/"):
            fetched.append(urlsplit(request.url).path[1:] or "index.html")

    app.page.on("request", note)
    # The page's clock crawls, since a server that is slow to answer brings up the connect screen and its code.
    app.page.clock.install(time=0)
    app.page.clock.pause_at(1)
    app.open(lab, agent="solo")
    until(lambda: app.page.clock.run_for(1) or app.message.is_visible())
    app.page.clock.resume()
    first = set(fetched)
    assert not [path for path in first if LATER_CODE.search(path) or "vendor" in path]
    assert sum(len(gzip.compress((ROOT / "dist" / path).read_bytes(), 6)) for path in first) < FIRST_SCREEN_BYTES

    app.chat(lab.script({"text": "```py\nimport this\n```"}))
    expect(app.transcript.locator(".hljs-keyword")).to_have_text("import")
    assert [path.split("/")[-1] for path in fetched if "grammars" in path] == ["python.js"]


def test_grammars_come_for_embedded_and_unnamed_languages(app, lab):
    page, query = "<style>a { color: red }</style>", "SELECT name FROM users WHERE id IS NOT NULL ORDER BY name;"
    app.open(lab, agent="solo").chat(lab.script({"text": f"```HTML\n{page}\n```\n\n```\n{query}\n```"}))
    expect(app.transcript.locator(".hljs-attribute")).to_have_text("color")
    expect(app.transcript.locator(".language")).to_have_text(["HTML", ""])
    expect(app.transcript.locator(".code").last.locator(".hljs-keyword").first).to_have_text("SELECT")


@pytest.mark.logs("Failed to fetch")
def test_a_message_whose_code_does_not_come_is_given_back_and_can_be_sent_again(app, lab):
    app.page.route(LATER_CODE, lambda route: route.abort())
    text = app.open(lab, agent="solo").send(lab.script({"text": "It came"}))
    expect(app.page.get_by_text("Not sent. Part of Runlane could not be loaded.")).to_be_visible()
    expect(app.message).to_have_value(text)
    app.page.unroute(LATER_CODE)
    app.message.press("Enter")
    app.shows("It came")
    expect(app.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.logs("Failed to fetch")
def test_a_page_whose_code_does_not_come_says_so_and_can_be_tried_again(app, lab):
    app.page.route(LATER_CODE, lambda route: route.abort())
    alert = app.open(lab, agent="solo", page="agents").page.get_by_role("alert")
    expect(alert).to_contain_text("Part of Runlane could not be loaded")
    expect(app.page.get_by_role("main").locator(".spinner")).to_have_count(0)
    app.page.unroute(LATER_CODE)
    alert.get_by_role("button", name="Try again").click()
    expect(app.page.get_by_role("article", name="Solo")).to_be_visible()
    expect(alert).to_have_count(0)


def test_the_palette_keeps_what_is_typed_before_its_code_comes(app, lab):
    held = []
    app.page.route(LATER_CODE, lambda route: held.append(route))
    expect(app.open(lab, agent="solo").message).to_be_focused()
    app.page.keyboard.press("Control+k")
    app.page.keyboard.type("dark th")
    for route in held:
        route.continue_()
    app.page.unroute(LATER_CODE)
    expect(app.page.get_by_role("option")).to_have_text([re.compile("Dark theme")])
    app.page.keyboard.type("eme")
    expect(app.page.get_by_role("combobox")).to_have_value("dark theme")
    expect(app.message).to_have_value("")
