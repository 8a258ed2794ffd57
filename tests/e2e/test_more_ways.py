"""Attachments, media, run options, regenerating and forking."""

import json
import re
import time
import uuid

from playwright.sync_api import expect
from servers import Lab, delegate

GIVE_FILE = """(target, [type, name]) => {
  const data = new DataTransfer();
  data.items.add(new File(['text'], name));
  const Event = type === 'drop' ? DragEvent : ClipboardEvent;
  target.dispatchEvent(new Event(type, {dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true}));
}"""


def file(name, mime, content):
    return {"name": name, "mimeType": mime, "buffer": content}


def test_files_are_attached_by_button_drop_and_paste_and_bad_ones_are_named(app, lab, tmp_path):
    tag = uuid.uuid4().hex
    prompt = lab.script({"calls": [["context", {}]]}, {"text": "Got them"})
    app.open(lab, agent="solo").message.fill(prompt)
    with app.page.expect_file_chooser() as chooser:
        app.button("Attach files").click()
    chooser.value.set_files(
        [file(f"{tag}.ts", "video/mp2t", b"let a = 1"), file("tool.exe", "application/x-msdownload", b"MZ\0")]
    )
    expect(app.page.get_by_role("alert")).to_contain_text("tool.exe is of a type")
    (huge := tmp_path / "huge.txt").write_bytes(b"a" * (26 << 20))
    app.page.get_by_label("Files to attach").set_input_files(huge)
    expect(app.page.get_by_role("alert")).to_contain_text("huge.txt is larger than 25 MB")
    app.transcript.evaluate(GIVE_FILE, ["drop", "dropped.rs"])
    app.message.evaluate(GIVE_FILE, ["paste", "pasted.md"])
    app.button("Remove pasted.md").click()
    expect(app.message).to_have_value(prompt)
    app.chat(prompt)
    assert f"['{tag}.ts text/plain', 'dropped.rs text/plain']" in lab.effects(tag)[0]
    app.reload()
    expect(app.button("Download dropped.rs")).to_be_visible()


def test_media_from_a_tool_shows_and_downloads_live_and_from_history(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["create", {}]]}, {"text": "Made"}))
    for _ in ("live", "stored"):
        expect(app.transcript.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 1)
        expect(app.transcript.get_by_role("button", name="Load from other.example")).to_be_visible()
        with app.page.expect_download() as download:
            app.transcript.get_by_role("button", name="Download data.csv").click()
        assert download.value.path().read_text() == "x,y\n1,2\n"
        app.reload()


def test_run_options_are_checked_and_reach_the_run(app, lab):
    user = uuid.uuid4().hex
    app.open(lab, agent="solo").button("Run options").click()
    app.page.get_by_label("User id").fill(user)
    app.page.get_by_label("Dependencies").fill('{"region": "eu"}')
    app.page.get_by_label("Session state").fill("{plan: pro}")
    prompt = app.send(lab.script({"calls": [["context", {}]]}, {"text": "Noted"}))
    expect(app.page.get_by_role("alert")).to_contain_text("Session state. Not a JSON object")
    expect(app.message).to_have_value(prompt)
    app.page.get_by_label("Session state").fill('{"plan": "pro"}')
    app.chat(prompt)
    assert lab.effects(user) == [f"{user} pro {{'region': 'eu'}} []"]


def test_regenerate_keeps_the_tool_results_rerun_does_not_and_fork_copies(app, lab):
    before = len(lab.effects(""))
    prompt = app.open(lab, agent="solo").chat(lab.script({"calls": [["context", {}]]}, {"text": "An answer"}))
    app.button("Regenerate").click()
    expect(app.button("Compare with replaced")).to_be_visible()
    app.settles()
    expect(app.card("Tool context")).to_have_count(1)
    expect(app.transcript.get_by_text("An answer")).to_have_count(1)
    assert len(lab.effects("")) == before + 1
    app.button("Rerun with tools").click()
    expect(app.transcript.get_by_text("An answer")).to_have_count(2)
    app.settles()
    assert len(lab.effects("")) == before + 2
    original = app.page.url
    app.button("Fork session").click()
    expect(app.row(f"{prompt} (fork)")).to_contain_text("Active")
    assert app.page.url != original
    expect(app.transcript.get_by_text("An answer")).to_have_count(2)


def test_agno_2_says_what_it_cannot_do(app, lab2):
    app.open(lab2, agent="solo").chat(lab2.script({"text": "An answer"}))
    app.shows("Regenerate and fork need Agno 3")


def test_a_forked_team_session_shows_each_member_once(app, lab):
    task = lab.script({"text": "From Alpha"})
    calls = [delegate("alpha", task)]
    prompt = app.open(lab, team="crew").chat(lab.script({"calls": calls}, {"text": "From the leader"}))
    app.button("Fork session").click()
    expect(app.row(f"{prompt} (fork)")).to_contain_text("Active")
    expect(app.card("Alpha")).to_contain_text("From Alpha")
    expect(app.transcript.get_by_text("From the leader")).to_have_count(1)


def test_what_a_post_hook_redacts_is_replaced(app, lab):
    app.open(lab, agent="censor").chat(lab.script({"text": "The password is hunter2, I think"}))
    for _ in ("live", "stored"):
        app.shows("The password is [redacted], I think")
        expect(app.page.get_by_role("main")).not_to_contain_text("hunter2")
        app.reload()


def test_a_regeneration_that_is_stopped_leaves_the_old_answer(app, lab):
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Good ⏸ answer"}))
    lab.release(prompt)
    app.button("Regenerate").click()
    expect(app.transcript).not_to_contain_text("Good answer")
    app.shows("Good")
    app.button("Stop").click()
    lab.release(prompt)
    for _ in ("live", "stored"):
        app.shows(re.compile("Good answer.*Stopped.*Retry", re.S))
        app.reload()


def test_an_input_schema_gives_a_template(app, lab):
    app.open(lab, agent="typed").button("Start from a template").click()
    expect(app.message).to_have_value('{"city":"","stops":[]}')


def test_an_error_that_a_tool_returns_gets_no_tick(app, lab):
    calls = [["echo", {"text": '{"error": "Division by zero"}'}]]
    app.open(lab, agent="solo").chat(lab.script({"calls": calls}, {"text": "End"}))
    expect(app.card("Tool echo").get_by_role("img", name="Reported an error")).to_be_visible()


def test_downloads_are_what_their_names_say(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["odd_files", {}]]}, {"text": "Made"}))

    def download(name):
        with app.page.expect_download() as started:
            app.page.get_by_role("button", name=re.compile(f"^Download {name}")).first.click()
        return started.value

    for _ in ("live", "stored"):
        assert download("names.csv").path().read_bytes() == "name\ncafé\n".encode("cp1252")
        assert download("image").suggested_filename.endswith(".png")
        app.tab("Results")
        result = download("odd_files")
        assert result.suggested_filename.endswith(".json")
        assert json.loads(result.path().read_text()) == {"ok": True, "missing": None}
        app.reload()


def test_a_failed_attempt_is_no_part_of_the_answer(app, origins, tmp_path):
    lab = Lab(tmp_path, origins, program="matrix_os.py")
    try:
        failing = {"text": "Wire it to account 11", "error": "Dropped out"}
        app.open(lab, agent="agent-fallback").chat(lab.script({"text": "Do not wire the money.", "first": failing}))
        expect(app.transcript.locator(".markdown")).to_have_text("Do not wire the money.")
        expect(app.transcript.locator(".badge")).to_contain_text("backup")
        app.button("Failed attempt").click()
        app.shows("Wire it to account 11")
    finally:
        lab.stop()


def test_a_wrong_clock_does_not_lengthen_a_run(app, lab):
    app.page.clock.install(time=time.time() + 600)
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Begun ⏸ ended", "calls": [["stamp", {}]]}, {}))
    app.shows("Begun")
    app.reload()
    app.shows("Begun")
    lab.release(prompt)
    app.button("Approve").click()
    expect(app.transcript.locator(".badge")).to_have_text(re.compile(r"^(<1|[\d.]+) m?s ·"))


def test_a_member_whose_task_is_blocked_is_not_called_done(app, lab):
    first = ["create_task", {"title": "First", "assignee": "alpha"}]
    second = ["create_task", {"title": "Second", "assignee": "beta", "depends_on": ["$TASK"]}]
    too_early = ["execute_task", {"task_id": "$LAST_TASK", "member_id": "beta"}]
    done = ["mark_all_complete", {"summary": "Given up"}]
    app.open(lab, team="board").chat(lab.script(*({"calls": [call]} for call in (first, second, too_early, done)), {}))
    for _ in ("live", "stored"):
        expect(app.card("Beta")).to_contain_text(re.compile("Error.*blocked", re.S))
        app.reload()
