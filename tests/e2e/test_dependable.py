import json
import re

import jwt
import pytest
from conftest import serve
from playwright.sync_api import expect
from servers import Lab

SECRET = "a test's secret, long enough for HS256"


@pytest.fixture(scope="module")
def scoped(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("scoped"), origins, JWT_VERIFICATION_KEY=SECRET))


def test_maths_footnotes_tasks_and_alerts_render_and_maths_loads_on_demand(app, lab):
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.open(lab, agent="solo").chat(
        lab.script({"text": "It costs $5, or $10.[^1]\n\n- [x] Paid\n\n> [!TIP]\n> Wait\n\n[^1]: Net"})
    )
    expect(app.transcript.get_by_role("checkbox", name="Done")).to_be_checked()
    app.shows(re.compile(r"\$5, or \$10\.1.*TipWait.*1Net", re.S))
    assert not [url for url in requests if "temml" in url]
    app.chat(
        lab.script({"text": r"\(x^2\) and $$\frac{\color{red}a}{b}$$ but $\nonsense{$ $\href{javascript:a}{b}$ $\bad$"})
    )
    expect(app.transcript.locator("math msup, math mfrac")).to_have_count(2)
    app.shows(r"\bad")
    expect(app.transcript.locator("[href]")).to_have_count(0)


def test_an_approval_shows_all_and_spells_out_what_would_hide(app, lab):
    path = "safe\u202etxt.exe\u200b\u3164" + "x" * 3000 + "END"
    app.open(lab, agent="solo").chat(lab.script({"calls": [["delete_file", {"path": path}]]}))
    form = app.page.get_by_role("form", name="Input needed")
    expect(form).to_contain_text("safe⟨U+202E⟩txt.exe⟨U+200B⟩⟨U+3164⟩" + "x" * 3000 + "END")


def test_a_message_and_small_results_are_shown_as_what_they_are(app, lab):
    calls = [["echo", {"text": text}] for text in ("", "0", "false", "null")]
    typed = f"  # *{lab.script({'calls': calls}, {'text': 'End'})}*"
    app.open(lab, agent="solo").chat(typed)
    assert app.transcript.locator(".bubble").inner_text() == typed
    for at, shown in enumerate(("Empty text", "0", "false", "null")):
        card = app.card("Tool echo").nth(at)
        card.get_by_role("button").first.click()
        expect(card.locator(".tool-section > .fold-body").last).to_have_text(shown)


def test_long_blocks_keep_their_order_and_can_be_found(app, lab):
    table = "|n|\n|-|\n" + "".join(f"|row-{n}|\n" for n in range(260))
    text = f"{table}\n" + "".join(f"1. item-{n}\n" for n in range(260))
    app.open(lab, agent="solo").chat(lab.script({"text": text, "seconds_per_word": 0}))
    for _ in ("live", "stored"):
        app.shows("item-259")
        assert app.transcript.locator("td, li").all_text_contents() == re.findall(r"\w+-\d+", text)
        assert app.transcript.locator("li[value]").evaluate_all("all => all.map(li => li.value)") == [
            101,
            151,
            201,
            251,
        ]
        app.page.keyboard.press("Control+f")
        app.page.keyboard.type("row-170")
        expect(app.transcript.get_by_text("row-170", exact=True).first).to_be_in_viewport()
        app.reload()


def test_a_run_that_history_does_not_list_yet_stays(app, lab):
    prompt = app.open(lab, agent="solo").chat(lab.script({"text": "Fresh answer"}))
    app.page.route(re.compile("/sessions/.*/runs"), lambda route: route.fulfill(response=route.fetch(), json=[]))
    app.button("New chat").click()
    with app.page.expect_response(re.compile("/sessions/.*/runs")):
        app.row(prompt).get_by_role("link").click()
    app.shows("Fresh answer")


def test_a_trap_is_told_and_the_draft_is_kept(app, lab):
    app.open(lab, agent="solo").message.fill("Half a thought")
    app.page.evaluate("dispatchEvent(new ErrorEvent('error', {error: new WebAssembly.RuntimeError('unreachable')}))")
    expect(app.page.get_by_role("alert")).to_contain_text("stopped working")
    app.button("Reload").click()
    expect(app.message).to_have_value("Half a thought")


def test_a_worker_that_cannot_load_loses_no_message(app, context, lab):
    context.route("**/pump.js", lambda route: route.abort())
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Through"}))
    expect(app.page.get_by_role("alert")).to_contain_text("Not sent")
    expect(app.message).to_have_value(prompt)
    context.unroute("**/pump.js")
    app.chat(prompt)
    app.shows("Through")


def test_input_past_a_limit_is_refused_and_the_app_goes_on(app, lab, tmp_path):
    app.open(lab, agent="solo").send("word " * 220_000)
    expect(app.page.get_by_role("alert")).to_contain_text("over 1 MB")
    with (huge := tmp_path / "huge.json").open("wb") as file:
        file.truncate(129 << 20)
    app.open_recording(huge)
    expect(app.page.get_by_role("alert")).to_contain_text("larger than 128 MB")
    app.button("Close").click()
    app.chat(lab.script({"text": "Still here"}))
    app.shows("Still here")


def test_a_deployment_sets_the_title(app):
    app.page.route("**/config.json", lambda route: route.fulfill(body="\ufeff" + json.dumps({"title": "<Acme>"})))
    expect(app.open().page).to_have_title("<Acme>")
    expect(app.page.get_by_role("heading", level=1)).to_have_text("<Acme>")


def test_a_queue_that_waits_for_a_pause_is_told(app, lab):
    queue = {"durable": True, "queue_per_session": True}
    app.page.route(f"{lab.url}/config", lambda route: route.fulfill(response=route.fetch(), json={"queue": queue}))
    app.open(lab, agent="solo").chat(lab.script({"calls": [["delete_file", {"path": "queued"}]]}))
    app.send("Never mind")
    expect(app.page.get_by_role("alert")).to_contain_text("Answer the paused run first")


def test_narrow_scopes_leave_each_page_working_or_naming_what_is_missing(app, scoped):
    def token(*scopes):
        return jwt.encode({"sub": "ada", "scopes": scopes}, jwt.Key.load(SECRET, "HS256"), "HS256")

    page, main = app.page, app.page.get_by_role("main")
    app.open(scoped, agent="solo").give_token(token("agents:read"))
    expect(page.get_by_role("navigation", name="Agents, teams")).to_contain_text("teams:read")
    expect(app.sessions).to_contain_text("sessions:read")
    app.send("Hello")
    expect(main.get_by_role("alert")).to_contain_text("agents:run")
    for name in ("mcp", "agents"):
        app.open(scoped, page=name)
        expect(main).to_contain_text("registry:read")
    app.button("New agent").click()
    for label, text in (("Name", "Mine"), ("Model", "Runlane:scripted")):
        app.dialog().get_by_label(label, exact=True).fill(text)
    app.button("Save").click()
    expect(app.dialog()).to_contain_text("components:write")

    page.evaluate("sessionStorage.clear()")
    app.open(scoped, agent="solo").give_token(token("agents:read", "agents:run"))
    app.chat(scoped.script({"text": "Allowed"}))
    app.shows("Allowed")
    app.button("Inspect").click()
    expect(app.dialog()).to_contain_text("sessions:read")
    app.reload()
    expect(app.transcript).to_contain_text("sessions:read")
