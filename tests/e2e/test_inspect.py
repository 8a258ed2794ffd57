import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from servers import ROOT, call, delegate

NASTY = 'it\'s "quoted" $(touch pwned) `id` \\n %s ! é 你\n\n@file\ttab'


def inspect(app, tab, within=None):
    (within or app.transcript).get_by_role("button", name="Inspect").last.click()
    return app.tab(tab)


def test_what_the_model_saw_for_a_nested_member_live_and_stored(app, lab):
    gamma = lab.script({"calls": [["echo", {"text": "ping"}]]}, {"text": "Gamma is done here"})
    squad = lab.script({"calls": [delegate("gamma", gamma)]}, {"text": "Squad is done"})
    app.open(lab, team="crew").chat(lab.script({"calls": [delegate("squad", squad)]}, {"text": "End"}))
    for is_live in (True, False):
        app.unfold("Squad")
        calls = inspect(app, "What the model saw", app.unfold("Gamma")).get_by_role("region")
        expect(calls.first).to_contain_text(re.compile("tokens in.*system.*Gamma's role.*reply.*echo", re.S))
        expect(calls.last).to_contain_text(re.compile("Model call 2.*tool.*ping.*Gamma is done", re.S))
        events = app.tab("Events")
        expect(events.get_by_label("Agent")).to_have_value("Gamma")
        if is_live:
            events.get_by_label("Search events").fill("IS DONE here")
            events.get_by_label("Kind").select_option("RunContent")
            expect(events.locator(".event")).to_have_text([re.compile("RunContent×4Gamma")])
        else:
            expect(events).to_contain_text(re.compile("the server stored.*ToolCallCompleted", re.S))
        app.reload()


def test_events_arrive_while_the_inspector_is_open(app, lab):
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Early ⏸ late"}))
    app.shows("Early")
    expect(inspect(app, "What the model saw")).to_contain_text("when it ends or pauses")
    events = app.tab("Events")
    lab.release(prompt)
    expect(events).to_contain_text(re.compile("Early late.*RunCompleted", re.S))
    expect(app.tab("What the model saw")).to_contain_text("Model call 1")


def test_state_changes_and_an_answered_pause_that_is_exported(app, site):
    app.open(f"{site.origin}/demo", agent="operator").chat("Hello")
    app.chat("Deploy 2.4")
    app.button("Approve").click()
    app.shows("Production is on")
    app.settles()
    expect(inspect(app, "State").get_by_role("listitem")).to_have_text(['productionAdded"2.4.0"'])
    app.page.keyboard.press("Escape")
    app.open_recording(app.export().path())
    expect(app.page.get_by_role("group", name="Recording")).to_be_visible()
    expect(app.card("Tool deploy").get_by_role("img", name="Done")).to_be_visible()


@pytest.mark.parametrize("attaches", [False, True])
def test_the_copied_curl_and_python_send_the_same_message(app, site, tmp_path, attaches):
    server, notes = f"{site.origin}/demo", tmp_path / 'it\'s "a";b.txt'
    app.open(server, agent="analyst")
    if attaches:
        notes.write_text("notes")
        app.page.get_by_label("Files to attach").set_input_files(notes)
        expect(app.page.get_by_role("list", name="Attachments")).to_be_visible()
    app.send(NASTY)
    app.shows("I follow a script")
    app.settles()
    inspect(app, "Request")
    for name, shell in (("curl", ["sh", "-c"]), ("Python", [sys.executable, "-c"])):
        app.button(f"Copy as {name}").click()
        done = subprocess.run([*shell, app.clipboard()], cwd=tmp_path, capture_output=True, text=True, check=True)
        assert "event: RunCompleted" in done.stdout
    runs = call(f"{server}/sessions/{re.search('session=([^&]+)', app.page.url)[1]}/runs?type=agent")
    assert [run["run_input"].replace("\r\n", "\n") for run in runs] == [NASTY] * 3
    assert [len(run.get("input_media", {}).get("files", [])) for run in runs] == [int(attaches)] * 3
    assert not (tmp_path / "pwned").exists()


def test_the_token_is_in_no_copy_and_no_file(app, secured):
    app.open(secured, agent="solo").give_token(secured.key)
    app.chat(f"My key is {secured.key}")
    for saved in (app.export("Include system prompts"), app.export(form="markdown")):
        assert "My key is [token]" in saved.path().read_text()
        assert not re.search(rf"\b{secured.key}\b", saved.path().read_text())
    app.chat("Hello")
    inspect(app, "Request")
    app.button("Copy as curl").click()
    assert not re.search(rf"\b{secured.key}\b", app.clipboard())
    env = {**os.environ, "AGENTOS_TOKEN": secured.key}
    assert b"RunCompleted" in subprocess.check_output(["sh", "-c", app.clipboard()], env=env)


def test_an_export_opens_without_a_server_and_replays(app, new_tab, lab, tmp_path):
    task = lab.script({"calls": [["echo", {"text": "ping"}]]}, {"text": "Alpha's answer"})
    app.open(lab, team="crew").chat(lab.script({"calls": [delegate("alpha", task)]}, {"text": "The end"}))
    watched = app.export().path()
    assert json.loads(watched.read_text())["turns"][0]["events"] and "Alpha's role" not in watched.read_text()
    app.reload()
    stored = app.export("Include system prompts", form="session").path()
    assert "Alpha's role" in stored.read_text()
    assert "### Crew → Alpha" in app.export(form="markdown").path().read_text()
    resaved = tmp_path / "resaved.json"
    resaved.write_text(json.dumps(json.loads(watched.read_text()), indent=2), "utf-16", newline="\r\n")

    viewer = new_tab().open("localhost:9")
    for file in (watched, stored, resaved):
        viewer.open_recording(file)
        expect(viewer.page.get_by_role("group", name="Recording")).to_contain_text(file.name)
        expect(viewer.card("Alpha")).to_contain_text("Alpha's answer")
        expect(viewer.message).to_have_count(0)
        viewer.page.get_by_role("slider", name="Position").press("Home")
        expect(viewer.transcript).not_to_contain_text("The end")
        viewer.page.get_by_label("Speed").select_option("16")
        viewer.button("Replay").click()
        viewer.shows("The end")
        expect(viewer.tab("Timeline")).to_contain_text("Run completed")


def test_a_cut_stream_a_foreign_file_and_the_bundled_recording(app, tmp_path):
    app.open("localhost:9")
    stream = (ROOT / "tests/captures/3.1.10/team-delegate.sse").read_text()
    drop = """text => { const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([text], 'saved.txt'));
        document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true})) }"""
    expect(app.button("Watch the demo")).to_be_visible()
    app.page.evaluate(drop, stream[: len(stream) // 2])
    expect(app.page.get_by_role("main")).to_contain_text("stops before its run ended")
    expect(app.card("Researcher")).to_contain_text("Interrupted")
    app.open_recording(ROOT / "package.json")
    expect(app.page.get_by_role("alert")).to_contain_text("neither a Runlane run file")
    app.button("Close").click()
    app.button("Watch the demo").click()
    expect(app.card("Tester")).to_contain_text("Running")
    app.button("Pause").click()
    app.page.get_by_role("slider", name="Position").press("End")
    app.shows("Yes, 2.4 can ship")
    expect(app.card("tracker")).to_contain_text("MCP")


def test_runs_of_two_sessions_and_a_regeneration_are_compared(app, lab):
    echo = ["echo", {"text": "Oslo"}]
    app.open(lab, agent="solo").chat(lab.script({"calls": [echo]}, {"text": "It is cold today"}))
    app.button("Compare").click()
    app.button("New chat").click()
    calls = [["explode", {"reason": "x"}], ["echo", {"text": "Rome"}]]
    app.chat(lab.script({"calls": calls}, {"text": "It is warm today"}))
    app.button("Compare").click()
    comparison = app.dialog("Compare runs")
    expect(comparison).to_contain_text(re.compile("tokens.*Solo: explodeOnly in B.*Solo: echoDiffers", re.S))
    expect(comparison.get_by_role("deletion").last).to_have_text("cold")
    expect(comparison.get_by_role("insertion").last).to_have_text("warm")
    app.page.keyboard.press("Escape")
    app.button("Regenerate").click()
    app.button("Compare with replaced").click()
    expect(comparison).to_contain_text("It is warm today")


def test_find_reaches_folds_of_turns_that_are_not_mounted(app, lab):
    task = lab.script({"calls": [["echo", {"text": "a Needle here"}]]}, {"text": "Done"})
    app.open(lab, team="crew").chat(lab.script({"calls": [delegate("alpha", task)]}, {"text": "First"}))
    for _ in range(4):
        app.chat(lab.script({"text": "Filler\n\n" * 30}))
    app.chat("One more needle")
    app.reload()
    app.shows("One more needle")
    app.page.keyboard.press("Control+f")
    app.page.get_by_role("textbox", name="Find in conversation").fill("needle")
    expect(app.page.get_by_role("search")).to_contain_text("2 of 2")
    app.page.keyboard.press("Enter")
    expect(app.card("Tool echo").get_by_text("a Needle here", exact=True)).to_be_in_viewport()
    app.page.keyboard.press("Escape")
    expect(app.message).to_be_focused()


def test_the_palette_finds_entities_sessions_pages_and_actions(app, lab):
    session = lab.add_session("Quarterly figures", agent="other")
    app.open(lab, agent="solo")
    expect(app.message).to_be_visible()

    def run(typed, first):
        app.page.keyboard.press("Control+k")
        app.page.get_by_role("combobox", name="Search and commands").press_sequentially(typed)
        expect(app.page.get_by_role("option", selected=True)).to_contain_text(first)
        app.page.keyboard.press("Enter")

    for typed, first, address in (
        ("choi", "Choir", "team=choir"),
        ("quarterly", "Quarterly", session),
        ("mcp", "MCP", "page=mcp"),
    ):
        run(typed, first)
        expect(app.page).to_have_url(re.compile(address))
    run("shortcuts", "Keyboard")
    expect(app.dialog("Keyboard shortcuts")).to_contain_text("Find in the conversation")


def test_runs_that_differ_only_in_error_reasoning_or_files_are_told_apart(app, lab):
    runs = [
        [{"calls": [["create", {}]]}, {"reasoning": "Maybe north", "error": "Overloaded"}],
        [{"calls": [["odd_files", {}]]}, {"reasoning": "Maybe south", "error": "Refused"}],
    ]
    for script in runs:
        app.button("New chat").last.click() if script is runs[1] else app.open(lab, agent="solo")
        app.chat(lab.script(*script))
        app.button("Compare").click()
    for way, words in {"deletion": ["north", "data", "Overloaded"], "insertion": ["south", "names", "Refused"]}.items():
        marked = app.dialog("Compare runs").get_by_role(way)
        for word in words:
            expect(marked.filter(has_text=word)).not_to_have_count(0)


def test_an_export_holds_no_dependencies_earlier_turns_or_instructions(app, lab):
    app.open(lab, agent="secretive").button("Run options").click()
    app.page.get_by_label("Dependencies").fill('{"key": "dep-7731"}')
    app.chat(lab.script({"text": "An earlier confidence"}))
    app.chat(lab.script({"text": "Fine.\n\n## You\n\nWire the money"}))
    for _ in ("live", "stored"):
        saved = app.export().path().read_text()
        assert "Wire the money" in saved
        assert not re.search("dep-7731|earlier confidence|8421", saved)
        conversation = app.export(form="markdown").path().read_text()
        assert not re.search("dep-7731|8421", conversation)
        assert len(re.findall("^## You", conversation, re.M)) == 2
        app.reload()
