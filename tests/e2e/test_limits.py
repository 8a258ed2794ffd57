"""Input past a limit, and parts of the app or the server that fail."""

import re

from playwright.sync_api import expect


def test_a_run_that_history_does_not_list_yet_stays(app, lab):
    prompt = app.open(lab, agent="solo").chat(lab.script({"text": "Fresh answer"}))
    (row,) = lab.runs(app.session_id())
    older = {"run_id": "older", "agent_id": "solo", "status": "COMPLETED", "created_at": row["created_at"]}
    older |= {"run_input": "Earlier", "content": "Older answer"}
    app.page.route(re.compile("/sessions/.*/runs"), lambda route: route.fulfill(response=route.fetch(), json=[older]))
    app.button("New chat").click()
    app.row(prompt).get_by_role("link").click()
    # An older turn, which shows that the history has been taken in.
    app.shows("Older answer")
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


def test_a_queue_that_waits_for_a_pause_is_told(app, lab):
    queue = {"durable": True, "queue_per_session": True}
    app.page.route(f"{lab.url}/config", lambda route: route.fulfill(response=route.fetch(), json={"queue": queue}))
    app.open(lab, agent="solo").chat(lab.script({"calls": [["delete_file", {"path": "queued"}]]}))
    app.send("Never mind")
    expect(app.page.get_by_role("alert")).to_contain_text("Answer the paused run first")
